package command

import (
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"zunion":      combining((*frontend.DB).ZUnion, weighted),
		"zinter":      combining((*frontend.DB).ZInter, weighted),
		"zdiff":       combining(zdiff, unweighted),
		"zunionstore": storingCombined((*frontend.DB).ZUnionStore, weighted),
		"zinterstore": storingCombined((*frontend.DB).ZInterStore, weighted),
		"zdiffstore":  storingCombined(zdiffstore, unweighted),
		"zintercard":  zintercard,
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
func (c *Call) algebra(syntax algebraSyntax) (a algebra, err error) {
	n := c.Int()
	if n < 1 {
		c.Fail(spec.Errorf("ERR at least 1 input key is needed for '%s' command", c.Cmd.Name))
	}
	a.keys = c.Take(n, errSyntax)
	for c.More() {
		switch option := c.Option(); {
		case option == "WEIGHTS" && syntax == weighted && c.Left() >= n:
			a.Weights = make([]float64, n)
			for i := range a.Weights {
				a.Weights[i] = c.floatOr(engine.ErrInvalidWeight)
			}
		case option == "AGGREGATE" && syntax == weighted:
			var known bool
			a.Aggregate, known = aggregates[c.Option()]
			if !known {
				c.Fail(errSyntax)
			}
		case option == "WITHSCORES" && syntax != countOnly && c.Cmd.Is(spec.ReadOnly):
			a.withScores = true
		case option == "LIMIT" && syntax == countOnly:
			a.limit = c.IntFrom(0, engine.ErrNegativeLimit)
		default:
			c.Fail(errSyntax)
		}
	}
	if c.err != nil { // Redis checks the keys' types before the options
		for _, key := range a.keys {
			if t := c.DB.Type(key); t != engine.TypeNone && t != engine.TypeSet && t != engine.TypeSortedSet {
				return a, engine.ErrWrongType
			}
		}
	}
	return a, c.err
}

func combining(combine func(*frontend.DB, engine.Weighting, ...string) ([]engine.Scored, error), syntax algebraSyntax) func(*Call) error {
	return func(c *Call) error {
		a, err := c.algebra(syntax)
		if err != nil {
			return err
		}
		members, err := combine(c.DB, a.Weighting, a.keys...)
		return c.members(members, a.withScores, err)
	}
}

func storingCombined(store func(*frontend.DB, string, engine.Weighting, ...string) (int, error), syntax algebraSyntax) func(*Call) error {
	return func(c *Call) error {
		target := c.Next()
		a, err := c.algebra(syntax)
		if err != nil {
			return err
		}
		return c.Count(store(c.DB, target, a.Weighting, a.keys...))
	}
}

func zdiff(db *frontend.DB, _ engine.Weighting, keys ...string) ([]engine.Scored, error) {
	return db.ZDiff(keys...)
}

func zdiffstore(db *frontend.DB, target string, _ engine.Weighting, keys ...string) (int, error) {
	return db.ZDiffStore(target, keys...)
}

func zintercard(c *Call) error {
	a, err := c.algebra(countOnly)
	if err != nil {
		return err
	}
	return c.Count(c.DB.ZInterCard(a.limit, a.keys...))
}
