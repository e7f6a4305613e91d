package lab

import (
	"context"
	"strconv"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/wire"
)

// An info is the reply to INFO, read as figures.
type info wire.Info

func parseInfo(text string) info { return info(wire.ParseInfo(text)) }

func (i info) software() string { return wire.Info(i).Software() }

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
