package command

import "github.com/sellby-dev/sellby/engine"

func init() {
	reading, storing := noKeys.counted(1, 1), oneKey.counted(2, 1)
	register("sorted-set", []row{
		{"zunion", -3, readonly, reading, base, combining((*engine.DB).ZUnion, weighted)},
		{"zinter", -3, readonly, reading, base, combining((*engine.DB).ZInter, weighted)},
		{"zdiff", -3, readonly, reading, base, combining(zdiff, unweighted)},
		{"zunionstore", -4, write | denyOOM, storing, base, storingCombined((*engine.DB).ZUnionStore, weighted)},
		{"zinterstore", -4, write | denyOOM, storing, base, storingCombined((*engine.DB).ZInterStore, weighted)},
		{"zdiffstore", -4, write | denyOOM, storing, base, storingCombined(zdiffstore, unweighted)},
		{"zintercard", -3, readonly, reading, v7_0, zintercard},
	})
}

// An algebraSyntax says which options a command of the ZUNION kind has.
type algebraSyntax uint8

const (
	weighted algebraSyntax = iota
	unweighted
	countOnly
)

// An algebra is the arguments of a command of the ZUNION kind.
type algebra struct {
	engine.Weighting
	keys       []string
	withScores bool
	limit      int
}

var aggregates = map[string]engine.Aggregate{
	"SUM": engine.AggregateSum, "MIN": engine.AggregateMin, "MAX": engine.AggregateMax, "COUNT": engine.AggregateCount,
}

// algebra reads all the arguments from the number of keys on.
func (c *call) algebra(syntax algebraSyntax) (a algebra, err error) {
	n := c.int()
	if n < 1 {
		c.fail(failf("ERR at least 1 input key is needed for '%s' command", c.cmd.name))
	}
	a.keys = c.take(n, errSyntax)
	for c.more() {
		switch option := c.option(); {
		case option == "WEIGHTS" && syntax == weighted && c.left() >= n:
			a.Weights = make([]float64, n)
			for i := range a.Weights {
				a.Weights[i] = c.floatOr(engine.ErrInvalidWeight)
			}
		case option == "AGGREGATE" && syntax == weighted:
			var known bool
			if a.Aggregate, known = aggregates[c.option()]; !known {
				c.fail(errSyntax)
			}
		case option == "WITHSCORES" && syntax != countOnly && c.cmd.is(readonly):
			a.withScores = true
		case option == "LIMIT" && syntax == countOnly:
			a.limit = c.intFrom(0, engine.ErrNegativeLimit)
		default:
			c.fail(errSyntax)
		}
	}
	if c.err != nil { // Redis checks the keys' types before the options
		for _, key := range a.keys {
			if t := c.db.Type(key); t != engine.TypeNone && t != engine.TypeSet && t != engine.TypeSortedSet {
				return a, engine.ErrWrongType
			}
		}
	}
	return a, c.err
}

func combining(combine func(*engine.DB, engine.Weighting, ...string) ([]engine.Scored, error), syntax algebraSyntax) func(*call) error {
	return func(c *call) error {
		a, err := c.algebra(syntax)
		if err != nil {
			return err
		}
		members, err := combine(c.db, a.Weighting, a.keys...)
		return c.members(members, a.withScores, err)
	}
}

func storingCombined(store func(*engine.DB, string, engine.Weighting, ...string) (int, error), syntax algebraSyntax) func(*call) error {
	return func(c *call) error {
		target := c.next()
		a, err := c.algebra(syntax)
		if err != nil {
			return err
		}
		return c.count(store(c.db, target, a.Weighting, a.keys...))
	}
}

func zdiff(db *engine.DB, _ engine.Weighting, keys ...string) ([]engine.Scored, error) {
	return db.ZDiff(keys...)
}

func zdiffstore(db *engine.DB, target string, _ engine.Weighting, keys ...string) (int, error) {
	return db.ZDiffStore(target, keys...)
}

func zintercard(c *call) error {
	a, err := c.algebra(countOnly)
	if err != nil {
		return err
	}
	return c.count(c.db.ZInterCard(a.limit, a.keys...))
}
