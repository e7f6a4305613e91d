package command

import (
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	// The keys that patterns name are not known beforehand, so SORT_RO too has movable keys.
	storing, reading := oneKey, oneKey
	storing.find, reading.find = appendSortTarget, func(dst, _ []string) []string { return dst }
	register("keyspace", []row{
		{"sort", -2, write | denyOOM, storing, base, sortCommand},
		{"sort_ro", -2, readonly, reading, v7_0, sortCommand},
	})
}

// appendSortTarget appends the key after the last STORE.
func appendSortTarget(dst, words []string) []string {
	sources := len(dst)
	for i := 2; i+1 < len(words); i++ {
		switch strings.ToUpper(words[i]) {
		case "LIMIT":
			i += 2
		case "BY", "GET":
			i++
		case "STORE":
			i++
			dst = append(dst[:sources], words[i])
		}
	}
	return dst
}

func sortCommand(c *call) error {
	key, options, target := c.next(), engine.SortOptions{Canonical: c.peer == nil}, engine.Value{}
	for c.more() {
		switch option := c.option(); {
		case option == "ASC" || option == "DESC":
			options.Descending = option == "DESC"
		case option == "ALPHA":
			options.Alpha = true
		case option == "LIMIT" && c.left() >= 2:
			options.Offset, options.Count, options.Limited = c.int(), c.int(), true
		case option == "STORE" && c.cmd.is(write):
			target = engine.Value{Text: c.next(), Exists: true}
		case option == "BY":
			if options.By = c.next(); strings.Contains(options.By, "*") {
				c.checkPatternSlot("BY", options.By, key)
			} else {
				options.Unsorted = true
			}
		case option == "GET":
			if options.Get = append(options.Get, c.next()); c.last() != "#" {
				c.checkPatternSlot("GET", c.last(), key)
			}
		default:
			c.fail(errSyntax)
		}
	}
	if err := c.done(); err != nil {
		return err
	}
	if target.Exists {
		return c.count(c.db.SortStore(target.Text, key, options))
	}
	return c.values(c.db.Sort(key, options))
}

// checkPatternSlot fails in a cluster unless all that a pattern can name is in the key's slot.
func (c *call) checkPatternSlot(option, pattern, key string) {
	if !c.hub.config.Cluster {
		return
	}
	hashed := pattern // up to the end of its hash tag, if it has one
	if before, tag, ok := hashTag(pattern); ok {
		hashed = before + tag
	}
	switch {
	case c.hub.version < v7_4:
		c.fail(failf("ERR %s option of SORT denied in Cluster mode.", option))
	case strings.ContainsAny(hashed, `*?[\`) || slotOf(pattern) != slotOf(key):
		c.fail(failf("ERR %s option of SORT denied in Cluster mode when keys formed by the pattern may be in different slots.", option))
	}
}
