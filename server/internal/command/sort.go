package command

import (
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"sort":    sortCommand,
		"sort_ro": sortCommand,
	})
}

func sortCommand(c *Call) error {
	key, options, target := c.Next(), engine.SortOptions{Canonical: c.InScript}, engine.Value{}
	for c.More() {
		switch option := c.Option(); {
		case option == "ASC" || option == "DESC":
			options.Descending = option == "DESC"
		case option == "ALPHA":
			options.Alpha = true
		case option == "LIMIT" && c.Left() >= 2:
			options.Offset, options.Count, options.Limited = c.Int(), c.Int(), true
		case option == "STORE" && c.Cmd.Is(spec.Write):
			target = engine.Value{Text: c.Next(), Exists: true}
		case option == "BY":
			options.By = c.Next()
			if strings.Contains(options.By, "*") {
				c.checkPatternSlot("BY", options.By, key)
				c.checkPatternAccess("BY")
			} else {
				options.Unsorted = true
			}
		case option == "GET":
			options.Get = append(options.Get, c.Next())
			if c.Last() != "#" {
				c.checkPatternSlot("GET", c.Last(), key)
			}
			c.checkPatternAccess("GET")
		default:
			c.Fail(errSyntax)
		}
	}
	if err := c.Done(); err != nil {
		return err
	}
	if target.Exists {
		return c.Count(c.DB.SortStore(target.Text, key, options))
	}
	return c.values(c.DB.Sort(key, options))
}

func (c *Call) checkPatternAccess(option string) {
	if !c.MayReadAnyKey(c.Cmd, c.Words) {
		c.Fail(spec.Errorf("ERR %s option of SORT denied due to insufficient ACL permissions.", option))
	}
}

// checkPatternSlot fails in a cluster unless all that a pattern can name is in the key's slot.
func (c *Call) checkPatternSlot(option, pattern, key string) {
	if !c.Cluster {
		return
	}
	hashed := pattern // up to the end of its hash tag, if it has one
	if before, tag, ok := spec.HashTag(pattern); ok {
		hashed = before + tag
	}
	switch {
	case !c.Version.Has(spec.SortPatternsInCluster):
		c.Fail(spec.Errorf("ERR %s option of SORT denied in Cluster mode.", option))
	case strings.ContainsAny(hashed, `*?[\`) || spec.SlotOf(pattern) != spec.SlotOf(key):
		c.Fail(spec.Errorf("ERR %s option of SORT denied in Cluster mode when keys formed by the pattern may be in different slots.", option))
	}
}
