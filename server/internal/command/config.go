package command

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/glob"
)

func init() {
	const flags = admin | noScript | anyState
	register("admin", []row{
		{"config|get", -3, flags, noKeys, base, configGet},
		{"config|set", -4, flags, noKeys, base, configSet},
		{"config|resetstat", 2, flags, noKeys, base, configResetStat},
	})
}

func (h *Hub) setting(p *parameter) string {
	if p.get != nil {
		return p.get(h)
	}
	if value, ok := h.settings[p.names[0]]; ok {
		return value
	}
	return p.initial
}

func configGet(c *call) error {
	var found []string
	for c.more() {
		if pattern := strings.ToLower(c.next()); parameterNamed[pattern] != nil {
			found = append(found, c.last()) // as it was typed
		} else {
			for name := range parameterNamed {
				if glob.Match(pattern, name) {
					found = append(found, name)
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	found = slices.CompactFunc(found, strings.EqualFold)
	c.w.Map(len(found))
	for _, name := range found {
		c.textEntry(name, c.hub.setting(parameterNamed[strings.ToLower(name)]))
	}
	return nil
}

// configSet checks every value before it applies any.
func configSet(c *call) error {
	if c.left()%2 != 0 {
		return errSyntax
	}
	values := map[*parameter]string{}
	for _, pair := range c.paired(cloned(c.rest())) {
		p := parameterNamed[strings.ToLower(pair.Name)]
		if p == nil {
			return failf("ERR Unknown option or number of arguments for CONFIG SET - '%s'", pair.Name)
		}
		value, err := p.parse(pair.Value)
		if err == nil {
			err = c.hub.settingInVersion(p, value)
		}
		if _, repeated := values[p]; repeated {
			err = failure("duplicate parameter")
		}
		if err != nil {
			return c.hub.badSetting(pair, err)
		}
		values[p] = value
	}
	if c.hub.settings == nil {
		c.hub.settings = map[string]string{}
	}
	for p, value := range values {
		if c.hub.settings[p.names[0]] = value; p.apply != nil {
			p.apply(c, value)
		}
	}
	return c.ok(nil)
}

func configResetStat(c *call) error {
	c.tx.ResetStats()
	c.hub.counts = counts{}
	c.hub.registry.accepted.Store(0)
	c.hub.registry.rejected.Store(0)
	return c.ok(nil)
}
