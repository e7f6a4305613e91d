package stdlib

import (
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua"
)

// A collectorTuning has the values that a script has set, only to give them back.
type collectorTuning map[string]int

// collectGarbage counts memory and clears weak tables. Go's collector belongs to the whole process, so a script may not steer it.
func (tuning collectorTuning) collectGarbage(c call) int {
	switch option := c.TextOr(1, "collect"); option {
	case "count":
		return c.ReturnNumber(float64(c.MemoryInUse()) / 1024)
	case "step":
		return c.Return(lua.True)
	case "setpause", "setstepmul":
		previous := tuning[option]
		tuning[strings.Clone(option)] = c.IntOr(2, 0) // the option may be lent to this run
		return integer(c, previous)
	case "collect":
		c.Collect()
	case "stop", "restart":
	default:
		c.BadArg(1, "invalid option '"+option+"'")
	}
	return integer(c, 0)
}
