package config

import (
	"fmt"
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

var memorySettings = []*Setting{
	integer("maxmemory", memory, func(v *Values) *int { return &v.Limit.MaxMemory }),
	{
		Names: []string{"maxmemory-policy"}, check: checkPolicy,
		parse: oneOf("volatile-lru volatile-lfu volatile-random volatile-ttl volatile-lrm " +
			"allkeys-lru allkeys-lfu allkeys-random allkeys-lrm noeviction"),
		load: func(v *Values) string { return engine.Eviction(v.Limit.Eviction).String() },
		store: func(v *Values, s string) {
			policy, _ := engine.ParseEviction(s)
			v.Limit.Eviction = frontend.Eviction(policy)
		},
	},
	integer("maxmemory-samples", integerIn(1, 64), func(v *Values) *int { return &v.Limit.Samples }),
	integer("lfu-log-factor", anyCount, func(v *Values) *int { return &v.Limit.LogFactor }),
	integer("lfu-decay-time", anyCount, func(v *Values) *int { return &v.Limit.DecayMinutes }),
	inert("maxmemory-eviction-tenacity", "10", integerIn(0, 100)),
	only("maxmemory-clients", "0", memory, "does not evict clients"),
}

func checkPolicy(name string, version spec.Version) error {
	if strings.HasSuffix(name, "-lrm") && !version.Has(spec.LRMEviction) {
		return fmt.Errorf("there is no policy %s in Redis %v", name, version)
	}
	return nil
}
