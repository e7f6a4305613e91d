package command

func init() {
	register("hyperloglog", []row{
		{"pfadd", -2, write | denyOOM | fast, oneKey, base, pfadd},
		{"pfcount", -2, readonly, allKeys, base, pfcount},
		{"pfmerge", -2, write | denyOOM, allKeys, base, pfmerge},
	})
}

func pfadd(c *call) error   { return c.flag(c.db.PFAdd(c.next(), c.rest()...)) }
func pfcount(c *call) error { return c.integer(c.db.PFCount(c.rest()...)) }
func pfmerge(c *call) error { return c.ok(c.db.PFMerge(c.next(), c.rest()...)) }
