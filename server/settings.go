package server

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/config"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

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
