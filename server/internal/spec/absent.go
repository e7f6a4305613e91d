package spec

import (
	"slices"
	"strings"
)

// absent lists the commands of the latest Redis that have no row. A test holds it to Redis's list.
var absent = strings.Fields(`
	arcount ardel ardelrange arget argetrange argrep arinfo arinsert arlastitems arlen armget armset arnext arop arring arscan arseek
	arset bgrewriteaof cluster|addslots cluster|addslotsrange cluster|bumpepoch cluster|count-failure-reports cluster|delslots
	cluster|delslotsrange cluster|failover cluster|flushslots cluster|forget cluster|links cluster|meet cluster|migration
	cluster|replicas cluster|replicate cluster|reset cluster|saveconfig cluster|set-config-epoch cluster|setslot cluster|slaves
	cluster|slot-stats cluster|syncslots command|docs config|rewrite failover hotkeys hotkeys|get hotkeys|help hotkeys|reset
	hotkeys|start hotkeys|stop latency|doctor latency|graph lolwut memory|doctor memory|malloc-stats migrate module|load module|loadex
	module|unload pfdebug pfselftest psync replconf restore-asking script|debug sync trimslots vadd vcard vdim vemb vgetattr vinfo
	vismember vlinks vrandmember vrange vrem vsetattr vsim xidmprecord
`)

// Absent reports whether a name in lower case is that of a command that only Redis has. A real server's ACL rules may name one.
func Absent(name string) bool { return slices.Contains(absent, name) }
