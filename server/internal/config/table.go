package config

import (
	"math"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

var table = slices.Concat(generalSettings, adminSettings, memorySettings, persistenceSettings, processSettings, lackingSettings, tuningSettings)

var generalSettings = []*Setting{
	{
		Names: []string{"notify-keyspace-events"}, parse: anyText, check: checkEvents,
		load:  func(v *Values) string { return v.Events.String() },
		store: func(v *Values, s string) { v.Events = pubsub.ParseEvents(s) },
	},
	flag("protected-mode", func(v *Values) *bool { return &v.Protected }),
	integer("maxclients", integerIn(1, math.MaxUint32), func(v *Values) *int { return &v.MaxClients }),
	integer("busy-reply-threshold lua-time-limit", anySize, func(v *Values) *int { return &v.BusyMillis }),
	integer("tcp-keepalive", anyCount, func(v *Values) *int { return &v.KeepAliveSeconds }),

	integer("hash-max-listpack-entries hash-max-ziplist-entries", anySize, func(v *Values) *int { return &v.Encodings.HashEntries }),
	integer("hash-max-listpack-value hash-max-ziplist-value", memory, func(v *Values) *int { return &v.Encodings.HashValue }),
	integer("list-max-listpack-size list-max-ziplist-size", integerIn(math.MinInt32, math.MaxInt32), func(v *Values) *int { return &v.Encodings.ListSize }),
	integer("set-max-intset-entries", anySize, func(v *Values) *int { return &v.Encodings.SetIntEntries }),
	integer("set-max-listpack-entries", anySize, func(v *Values) *int { return &v.Encodings.SetEntries }),
	integer("set-max-listpack-value", anySize, func(v *Values) *int { return &v.Encodings.SetValue }),
	integer("zset-max-listpack-entries zset-max-ziplist-entries", anySize, func(v *Values) *int { return &v.Encodings.SortedSetEntries }),
	integer("zset-max-listpack-value zset-max-ziplist-value", memory, func(v *Values) *int { return &v.Encodings.SortedSetValue }),
	integer("stream-node-max-entries", anySize, func(v *Values) *int { return &v.Encodings.StreamNodeEntries }),
	integer("stream-node-max-bytes", memory, func(v *Values) *int { return &v.Encodings.StreamNodeBytes }),
	integer("hll-sparse-max-bytes", memory, func(v *Values) *int { return &v.Encodings.SparseHyperLogLogBytes }),

	fixed(flag("cluster-enabled", func(v *Values) *bool { return &v.Cluster })),
	fixed(integer("databases", integerIn(1, engine.MaxDatabases), func(v *Values) *int { return &v.Databases })),

	hzSetting,
	effortSetting,
}

func checkEvents(s string, version spec.Version) error {
	if known := version.EventLetters(); strings.Trim(s, known) != "" {
		return spec.Errorf("Invalid event class character. Use '%s'.", known)
	}
	return nil
}
