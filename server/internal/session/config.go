package session

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/glob"
	"github.com/sellby-dev/sellby/server/internal/config"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]handler{"config|get": configGet, "config|set": configSet, "config|resetstat": configResetStat})
}

func configGet(c *call) error {
	var found []string
	for c.More() {
		pattern := strings.ToLower(c.Next())
		if config.Lookup(pattern) != nil {
			found = append(found, c.Last()) // as it was typed
			continue
		}
		for name := range config.Names() {
			if glob.Match(pattern, name) {
				found = append(found, name)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	found = slices.CompactFunc(found, strings.EqualFold)
	settings := &c.hub.settings
	if !settings.AddressGiven { // so it is known only once the server listens
		addr := c.hub.addr()
		settings.Bind, settings.Port = addr.IP.String(), addr.Port
	}
	c.W.Map(len(found))
	for _, name := range found {
		c.TextEntry(name, settings.Get(config.Lookup(name)))
	}
	return nil
}

// configSet changes a copy, so that one bad value changes nothing.
func configSet(c *call) error {
	if c.Left()%2 != 0 {
		return errSyntax
	}
	values := c.hub.settings
	var changed []*config.Setting
	for _, pair := range c.Paired(cloned(c.Rest())) {
		var err error
		switch setting := config.Lookup(pair.Name); {
		case setting == nil:
			return spec.Errorf("ERR Unknown option or number of arguments for CONFIG SET - '%s'", pair.Name)
		case slices.Contains(changed, setting):
			err = failure("duplicate parameter")
		case setting.Fixed:
			err = failure("can't set immutable config")
		default:
			changed = append(changed, setting)
			err = values.Set(setting, pair.Value, c.Version)
		}
		if err == nil && values.Persistence.SavePoints != "" && !c.hub.canSave() {
			err = errNoFile
		}
		if err != nil {
			return c.badSetting(pair, err)
		}
	}
	c.hub.applySettings(values)
	if slices.Contains(changed, config.PasswordSetting) {
		c.hub.guardDefaultUser()
	}
	return c.OK(nil)
}

func (c *call) badSetting(setting engine.Pair, reason error) error {
	if !c.Version.Has(spec.ConfigErrorReasons) {
		return spec.Errorf("ERR Invalid argument '%s' for CONFIG SET '%s'", setting.Value, setting.Name)
	}
	return spec.Errorf("ERR CONFIG SET failed (possibly related to argument '%s') - %v", setting.Name, reason)
}

// applySettings passes on to the engine those that it acts on. The others are read where they are needed.
func (h *Hub) applySettings(values config.Values) {
	if values.Encodings != h.settings.Encodings {
		h.tx.SetEncodings(values.Encodings)
	}
	h.applyLimit(values.Limit)
	h.tx.SetSweepSettings(values.Sweep())
	h.settings = values
	h.timesAll = h.needsAllTimes()
	h.watchIdleClients()
	if values.Events != 0 {
		h.tx.Observe(h)
	}
}

func configResetStat(c *call) error {
	c.Tx.ResetStats()
	c.hub.counts = newCounts()
	return c.OK(nil)
}
