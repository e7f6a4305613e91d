package command

import (
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

// laterOptions lists, by command, the options that came after the command itself.
var laterOptions = map[string]map[string]Version{
	"set":         {"IFEQ": v8_4, "IFNE": v8_4, "IFDEQ": v8_4, "IFDNE": v8_4},
	"bitcount":    {"BYTE": v7_0, "BIT": v7_0},
	"bitpos":      {"BYTE": v7_0, "BIT": v7_0},
	"bitop":       {"DIFF": v8_2, "DIFF1": v8_2, "ANDOR": v8_2, "ONE": v8_2},
	"zunion":      {"COUNT": v8_8},
	"zunionstore": {"COUNT": v8_8},
	"zinter":      {"COUNT": v8_8},
	"zinterstore": {"COUNT": v8_8},
	"scan":        {"NOVALUES": v7_4},
	"sscan":       {"NOVALUES": v7_4},
	"zscan":       {"NOVALUES": v7_4},
	"hscan":       {"NOVALUES": v7_4},
	"client|kill": {"MAXAGE": v7_4},
	"shutdown":    {"NOW": v7_0, "FORCE": v7_0, "ABORT": v7_0},

	"xadd":          {"KEEPREF": v8_2, "DELREF": v8_2, "ACKED": v8_2, "IDMP": v8_6, "IDMPAUTO": v8_6},
	"xtrim":         {"KEEPREF": v8_2, "DELREF": v8_2, "ACKED": v8_2},
	"xsetid":        {"ENTRIESADDED": v7_0, "MAXDELETEDID": v7_0},
	"xread":         {"CLAIM": v8_4},
	"xreadgroup":    {"CLAIM": v8_4},
	"xgroup|create": {"ENTRIESREAD": v7_0},
	"xgroup|setid":  {"ENTRIESREAD": v7_0},
}

// narrowerArities lists the commands that took a fixed number of words before a version.
var narrowerArities = map[string]struct {
	words  int
	before Version
}{
	"expire":     {3, v7_0},
	"pexpire":    {3, v7_0},
	"expireat":   {3, v7_0},
	"pexpireat":  {3, v7_0},
	"xsetid":     {3, v7_0},
	"zrank":      {3, v7_2},
	"zrevrank":   {3, v7_2},
	"config|get": {3, v7_0},
	"config|set": {4, v7_0},
}

func (h *Hub) hasOption(cmd *command, option string) bool {
	return laterOptions[cmd.name][option] <= h.version
}

func (h *Hub) acceptsInVersion(cmd *command, words int) bool {
	old := narrowerArities[cmd.name]
	return h.version >= old.before || words == old.words
}

// eventLetters has the letters of notify-keyspace-events in the versions that lack some.
var eventLetters = map[Version]string{
	base: "Ag$lshzxeKEtmd",
	v7_0: "Ag$lshzxeKEtmdn", v7_2: "Ag$lshzxeKEtmdn", v7_4: "Ag$lshzxeKEtmdn", v8_0: "Ag$lshzxeKEtmdn",
}

// settingInVersion refuses a valid value of a parameter that only a later version takes.
func (h *Hub) settingInVersion(p *parameter, value string) error {
	known, older := eventLetters[h.version]
	if older && p.names[0] == "notify-keyspace-events" && strings.Trim(value, known) != "" {
		return failf("Invalid event class character. Use '%s'.", known)
	}
	return nil
}

func (h *Hub) badSetting(setting engine.Pair, reason error) error {
	if h.version == base {
		return failf("ERR Invalid argument '%s' for CONFIG SET '%s'", setting.Value, setting.Name)
	}
	return failf("ERR CONFIG SET failed (possibly related to argument '%s') - %v", setting.Name, reason)
}

// malformed is the reply to an unknown subcommand or a wrong number of words, which Redis 6.2 does not tell apart.
func (h *Hub) malformed(cmd *command, words []string) error {
	unknown := cmd.subcommands != nil && len(words) > 1
	switch {
	case h.version == base && (unknown || cmd.nameWords > 1):
		return h.badSubcommand(cmd, words[1])
	case unknown:
		return failf("ERR unknown subcommand '%.128s'. Try %s HELP.", words[1], strings.ToUpper(cmd.name))
	}
	return cmd.arityError()
}

func (h *Hub) badSubcommand(cmd *command, name string) error {
	unknown := "unknown"
	if h.version == base {
		unknown = "Unknown"
	}
	return failf("ERR %s subcommand or wrong number of arguments for '%.128s'. Try %s HELP.",
		unknown, name, strings.ToUpper(cmd.container()))
}
