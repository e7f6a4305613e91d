package lab

import (
	"context"
	"strconv"
	"strings"
)

// An info is the reply to INFO, with each heading as a name that has no value. It is empty if the server refused.
type info map[string]string

func parseInfo(text string) info {
	parsed := info{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		parsed[name] = value
	}
	return parsed
}

func (i info) software() string {
	for _, kind := range [][2]string{{"sellby", "sellby_sweep"}, {"Valkey", "valkey_version"}, {"Redis", "redis_version"}} {
		if detail := i[kind[1]]; detail != "" {
			return kind[0] + " " + detail
		}
	}
	return ""
}

// figure returns the first of the named figures that the server exposes.
func (i info) figure(names ...string) Figure {
	for _, name := range names {
		if n, err := strconv.ParseFloat(i[name], 64); err == nil {
			return Figure(n)
		}
	}
	return NotAvailable
}

func (i info) cpuMillis() Figure {
	return 1000 * (i.figure("used_cpu_user") + i.figure("used_cpu_sys"))
}

func (i info) expiredFields() Figure { return i.figure("expired_subkeys", "expired_fields") }

func (i info) memory() Memory { return Memory{i.figure("used_memory_rss"), i.figure("used_memory")} }

func (s *server) section(ctx context.Context, name string) info {
	return parseInfo(s.Info(ctx, name).Val())
}
