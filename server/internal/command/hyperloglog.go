package command

func init() {
	handlers.Bind(map[string]Handler{
		"pfadd":   pfadd,
		"pfcount": pfcount,
		"pfmerge": pfmerge,
	})
}

func pfadd(c *Call) error   { return c.Flag(c.DB.PFAdd(c.Next(), c.Rest()...)) }
func pfcount(c *Call) error { return c.Integer(c.DB.PFCount(c.Rest()...)) }
func pfmerge(c *Call) error { return c.OK(c.DB.PFMerge(c.Next(), c.Rest()...)) }
