package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/acl"
	"github.com/sellby-dev/sellby/server/internal/config"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

// Set applies a line of a redis.conf: a name in any letter case, and the words after it. The value goes to Settings,
// Process or UserRules, in its canonical form. As in Redis it replaces any earlier one, except that save points
// add up. It is judged by RedisVersion, so set that first. An error does not repeat what may be a password.
func (c *Config) Set(name string, words ...string) error {
	version, err := spec.ParseVersion(c.RedisVersion)
	if err != nil {
		return err
	}
	if strings.EqualFold(name, "user") {
		return c.declareUser(words, version)
	}
	setting, err := config.Find(name)
	if err != nil {
		return err
	}
	value, err := setting.FromLine(words, version)
	if err != nil {
		return err
	}
	name, values := setting.Names[0], &c.Settings
	if setting.OfProcess {
		values = &c.Process
	}
	if name == "save" && value != "" {
		value = strings.TrimSpace(c.Settings[name] + " " + value)
	}
	if *values == nil {
		*values = map[string]string{}
	}
	(*values)[name] = value
	return nil
}

func (c *Config) declareUser(words []string, version spec.Version) error {
	if len(words) == 0 {
		return errors.New("user needs a name, and then its rules")
	}
	if slices.ContainsFunc(c.UserRules, func(earlier []string) bool { return len(earlier) > 0 && earlier[0] == words[0] }) {
		return errors.New("this user is declared twice: give all its rules at once")
	}
	if err := acl.CheckDeclaration(words[0], words[1:], acl.Dialect{Version: version}); err != nil {
		return err
	}
	c.UserRules = append(c.UserRules, slices.Clone(words))
	return nil
}

// ForEngine checks both Configs, and adds to an engine's the one setting that only a new engine can take: "databases".
func (c Config) ForEngine(e engine.Config) (engine.Config, error) {
	if err := e.Validate(); err != nil {
		return e, err
	}
	settings, _, err := c.values(e)
	e.Databases = settings.Databases
	return e, err
}

// values returns the settings that a server starts with on such an engine.
func (c Config) values(e engine.Config) (config.Values, spec.Version, error) {
	v := config.Defaults()
	version, err := spec.ParseVersion(c.RedisVersion)
	if err != nil {
		return v, version, err
	}
	v.Password, v.Protected, v.Cluster = c.Password, !c.Unprotected, c.Cluster
	v.Limit, v.Databases = frontend.LimitOf(e), cmp.Or(e.Databases, engine.Databases)
	if !version.Has(spec.ACLSelectors) {
		v.Admin.NewUserChannels = "allchannels"
	}
	for _, name := range slices.Sorted(maps.Keys(c.Settings)) {
		if s := config.Lookup(name); s != nil && s.OfProcess {
			return v, version, fmt.Errorf("the setting %s works only with sellby serve", s.Names[0])
		}
		if err := v.SetNamed(name, c.Settings[name], version); err != nil {
			return v, version, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Process)) {
		if err := v.SetNamed(name, c.Process[name], version); err != nil {
			return v, version, err
		}
	}
	_, v.AddressGiven = c.Process["port"]
	err = c.completePersistence(&v.Persistence)
	return v, version, err
}
