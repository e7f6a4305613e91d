package command

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
)

// A parameter is a setting of CONFIG. One with neither get nor apply is only stored.
type parameter struct {
	names   []string // its own, then any older ones
	initial string
	parse   parser
	get     func(*Hub) string
	apply   func(c *call, value string)
}

// A parser checks a value and returns its canonical form.
type parser func(string) (string, error)

var parameters = []parameter{
	{
		names: []string{"notify-keyspace-events"},
		parse: func(s string) (string, error) {
			_, err := pubsub.ParseEvents(s)
			return s, err
		},
		get: func(h *Hub) string { return h.events.String() },
		apply: func(c *call, s string) {
			c.hub.events, _ = pubsub.ParseEvents(s)
			c.tx.Observe(c.hub)
		},
	},
	{
		names: []string{"requirepass"}, parse: func(s string) (string, error) { return s, nil },
		get:   func(h *Hub) string { return h.access.Load().password },
		apply: func(c *call, s string) { c.hub.changeAccess(func(a *access) { a.password = s }) },
	},
	{
		names: []string{"protected-mode"}, parse: yesOrNo,
		get:   func(h *Hub) string { return yesNo(h.access.Load().protected) },
		apply: func(c *call, s string) { c.hub.changeAccess(func(a *access) { a.protected = s == "yes" }) },
	},
	{
		names: []string{"maxclients"}, initial: strconv.Itoa(defaultMaxClients), parse: integerIn(1, math.MaxUint32),
		apply: func(c *call, s string) { c.hub.maxClients.Store(c.parseInt(s, nil)) },
	},
	{
		names: []string{"busy-reply-threshold", "lua-time-limit"}, parse: integerIn(0, math.MaxInt64),
		initial: strconv.FormatInt(defaultBusyThreshold.Milliseconds(), 10),
		apply: func(c *call, s string) {
			c.hub.gate.threshold = math.MaxInt64 // zero turns it off
			if millis := c.parseInt(s, nil); 0 < millis && millis < math.MaxInt32 {
				c.hub.gate.threshold = time.Duration(millis) * time.Millisecond
			}
		},
	},

	{
		names: []string{"tcp-keepalive"}, initial: "300", parse: anyCount,
		apply: func(c *call, s string) { c.hub.keepAlive.Store(c.parseInt(s, nil)) },
	},

	// Fixed when the server starts.
	{names: []string{"port"}, parse: immutable, get: func(h *Hub) string { return strconv.Itoa(h.addr().Port) }},
	{names: []string{"bind"}, parse: immutable, get: func(h *Hub) string { return h.addr().IP.String() }},
	{names: []string{"cluster-enabled"}, parse: immutable, get: func(h *Hub) string { return yesNo(h.config.Cluster) }},
	stored("databases", "16", immutable),

	// Any other value would promise behaviour that is not there.
	only("appendonly", "no", yesOrNo, "keeps nothing on disk"),
	only("save", "", func(s string) (string, error) { return s, nil }, "keeps nothing on disk"),
	only("maxmemory", "0", memory, "does not evict"),
	only("timeout", "0", anyCount, "does not close idle connections"),
	only("proto-max-bulk-len", "536870912", memory, "has fixed limits"),
	only("client-query-buffer-limit", "1073741824", memory, "has fixed limits"),
	only("tracking-table-max-keys", "1000000", anyCount, "has fixed limits"),
	only("replica-read-only slave-read-only", "yes", yesOrNo, "has no writable replicas"),

	// These tune only Redis's internals, or features that are off here.
	stored("hz", "10", anyCount),
	stored("dynamic-hz", "yes", yesOrNo),
	stored("active-expire-effort", "1", integerIn(1, 10)),
	stored("activerehashing", "yes", yesOrNo),
	stored("loglevel", "notice", oneOf("debug verbose notice warning nothing")),
	stored("appendfsync", "everysec", oneOf("everysec always no")),
	stored("stop-writes-on-bgsave-error", "yes", yesOrNo),
	stored("maxmemory-samples", "5", integerIn(1, 64)),
	stored("maxmemory-policy", "noeviction", oneOf("volatile-lru volatile-lfu volatile-random volatile-ttl volatile-lrm "+
		"allkeys-lru allkeys-lfu allkeys-random allkeys-lrm noeviction")),
	stored("slowlog-log-slower-than", "10000", integerIn(-1, math.MaxInt64)),
	stored("slowlog-max-len", "128", anySize),
	stored("latency-monitor-threshold", "0", anySize),
	stored("lazyfree-lazy-eviction", "no", yesOrNo),
	stored("lazyfree-lazy-expire", "no", yesOrNo),
	stored("lazyfree-lazy-server-del", "no", yesOrNo),
	stored("lazyfree-lazy-user-del", "no", yesOrNo),
	stored("lazyfree-lazy-user-flush", "no", yesOrNo),
	encoding("hash-max-listpack-entries hash-max-ziplist-entries", anySize, func(e *engine.Encodings) *int { return &e.HashEntries }),
	encoding("hash-max-listpack-value hash-max-ziplist-value", memory, func(e *engine.Encodings) *int { return &e.HashValue }),
	encoding("list-max-listpack-size list-max-ziplist-size", integerIn(math.MinInt32, math.MaxInt32), func(e *engine.Encodings) *int { return &e.ListSize }),
	stored("list-compress-depth", "0", anyCount),
	encoding("set-max-intset-entries", anySize, func(e *engine.Encodings) *int { return &e.SetIntEntries }),
	encoding("set-max-listpack-entries", anySize, func(e *engine.Encodings) *int { return &e.SetEntries }),
	encoding("set-max-listpack-value", anySize, func(e *engine.Encodings) *int { return &e.SetValue }),
	encoding("zset-max-listpack-entries zset-max-ziplist-entries", anySize, func(e *engine.Encodings) *int { return &e.SortedSetEntries }),
	encoding("zset-max-listpack-value zset-max-ziplist-value", memory, func(e *engine.Encodings) *int { return &e.SortedSetValue }),
	encoding("stream-node-max-entries", anySize, func(e *engine.Encodings) *int { return &e.StreamNodeEntries }),
	encoding("stream-node-max-bytes", memory, func(e *engine.Encodings) *int { return &e.StreamNodeBytes }),
	encoding("hll-sparse-max-bytes", memory, func(e *engine.Encodings) *int { return &e.SparseHyperLogLogBytes }),
}

var parameterNamed = func() map[string]*parameter {
	named := map[string]*parameter{}
	for i := range parameters {
		for _, name := range parameters[i].names {
			named[name] = &parameters[i]
		}
	}
	return named
}()

func stored(names, initial string, parse parser) parameter {
	return parameter{names: strings.Fields(names), initial: initial, parse: parse}
}

// encoding declares a parameter that sets one of the engine's sizes.
func encoding(names string, parse parser, field func(*engine.Encodings) *int) parameter {
	p := stored(names, strconv.Itoa(*field(&engine.DefaultEncodings)), parse)
	p.apply = func(c *call, s string) {
		*field(&c.hub.encodings), _ = strconv.Atoi(s) // the largest int stands for anything larger
		c.tx.SetEncodings(c.hub.encodings)
	}
	return p
}

// only declares a parameter that takes just one value.
func only(names, value string, parse parser, reason string) parameter {
	return stored(names, value, func(s string) (string, error) {
		s, err := parse(s)
		if err == nil && s != value {
			err = failf("sellby %s, so the value must be %q", reason, value)
		}
		return s, err
	})
}

var anyCount, anySize = integerIn(0, math.MaxInt32), integerIn(0, math.MaxInt64)

func immutable(string) (string, error) { return "", failure("can't set immutable config") }

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

func yesOrNo(s string) (string, error) {
	if s = strings.ToLower(s); s != "yes" && s != "no" {
		return "", failure("argument must be 'yes' or 'no'")
	}
	return s, nil
}

func oneOf(list string) parser {
	return func(s string) (string, error) {
		choices := strings.Fields(list)
		if s = strings.ToLower(s); !slices.Contains(choices, s) {
			return "", failf("argument(s) must be one of the following: %s", strings.Join(choices, ", "))
		}
		return s, nil
	}
}

func integerIn(low, high int64) parser {
	return func(s string) (string, error) {
		switch n, ok := number.ParseInt(s); {
		case !ok:
			return "", failure("argument couldn't be parsed into an integer")
		case n < low || n > high:
			return "", failf("argument must be between %d and %d inclusive", low, high)
		}
		return s, nil
	}
}

func memory(s string) (string, error) {
	units := map[string]uint64{"": 1, "b": 1, "k": 1e3, "kb": 1 << 10, "m": 1e6, "mb": 1 << 20, "g": 1e9, "gb": 1 << 30}
	digits := strings.TrimRight(s, "bkmgBKMG")
	n, err := strconv.ParseUint(digits, 10, 64)
	unit := units[strings.ToLower(s[len(digits):])]
	if err != nil || unit == 0 || n > math.MaxUint64/unit {
		return "", failure("argument must be a memory value")
	}
	return strconv.FormatUint(n*unit, 10), nil
}
