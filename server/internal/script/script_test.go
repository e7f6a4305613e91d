package script_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/sellby-dev/sellby/server/internal/script"
	"github.com/sellby-dev/sellby/server/resp"
)

// echoHost answers ECHO, and refuses any other command in a reply.
type echoHost struct{ w resp.Writer }

func (h *echoHost) Call(words []string, _ bool) ([]byte, error) {
	h.w.Buf = h.w.Buf[:0]
	if words[0] == "ECHO" {
		h.w.Bulk(words[1])
	} else {
		h.w.Error("ERR no such command")
	}
	return h.w.Buf, nil
}

func (*echoHost) Check([]string) (known, wellFormed, permitted bool) { return true, true, true }
func (*echoHost) Poll() error                                        { return nil }

func newConfig() script.Config {
	return script.Config{Host: new(echoHost), Logger: slog.Default(), Major: 8, Minor: 8}
}

func newCache() *script.Cache { return script.NewCache(newConfig()) }

func BenchmarkRun(b *testing.B) {
	for _, s := range []struct{ name, source string }{
		{"empty", `return 1`},
		{"compare", `if redis.call("ECHO", ARGV[1]) == ARGV[1] then return redis.call("ECHO", KEYS[1], ARGV[2]) end`},
		{"calls", `for i = 1, 100 do redis.call("ECHO", KEYS[1]) end`},
		{"caught", `return pcall(redis.call, "INCR", KEYS[1]) and 1 or 0`},
		{"arithmetic", `local n = 0 for i = 1, 1000 do n = n + i % 7 end return n`},
		{"strings", `local t = {} for i = 1, 100 do t[i] = string.format("%d:%s", i, "x" .. i) end return #table.concat(t)`},
		{"cjson", `return cjson.decode(cjson.encode({id = 7, name = ARGV[1], tags = {1, 2, 3}})).id`},
		{"cmsgpack", `return cmsgpack.unpack(cmsgpack.pack({id = 7, name = ARGV[1], tags = {1, 2, 3}})).id`},
	} {
		b.Run(s.name, func(b *testing.B) {
			p, err := newCache().Load(s.source, true)
			if err != nil {
				b.Fatal(err)
			}
			var w resp.Writer
			keys, args := []string{"key"}, []string{strings.Repeat("v", 32), "3600000"}
			for b.ReportAllocs(); b.Loop(); w.Buf = w.Buf[:0] {
				if err := p.Run(&w, keys, args); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
