// Package script runs Lua as Redis does: the scripts of EVAL, the libraries of
// FUNCTION, and the redis table through which they reach a [Host].
package script

import (
	"fmt"
	"log/slog"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sellby-dev/sellby/server/internal/script/codec"
	"github.com/sellby-dev/sellby/server/internal/script/lua51"
	"github.com/sellby-dev/sellby/server/internal/script/stdlib"
	"github.com/sellby-dev/sellby/server/resp"
)

// A Host is the server that scripts run in. Its errors are replies, code included.
type Host interface {
	// Call runs a command and lends its reply, or refuses to. The words are lent too.
	Call(words []string, resp3 bool) (reply []byte, refusal error)
	// Check reports whether a command exists, and whether it takes that many words.
	Check(words []string) (known, wellFormed bool)
	// Poll is called a few times a millisecond while a script runs. An error stops the script.
	Poll() error
}

// Config is what scripts are run with.
type Config struct {
	Host         Host
	Logger       *slog.Logger
	Major, Minor int // of the version of Redis
}

// A Program is a script or a function.
type Program struct {
	// Name is a script's SHA-1, or the name of a function.
	Name           string
	Description    string
	HasDescription bool
	Flags          Flags
	// IsFunction is set if the program takes its keys and arguments as parameters, and may keep them.
	IsFunction bool

	runtime *runtime
	body    *lua.LFunction
}

// A runtime is a Lua machine with Redis's libraries.
type runtime struct {
	Config
	vm         *lua51.VM
	resp3      bool        // as redis.setresp has left it
	keys, args lua51.Table // KEYS and ARGV
	words      []string    // of the latest redis.call
	out        *resp.Writer
	reply      func(call) // writes a result to out
}

func newRuntime(config Config) *runtime {
	r := &runtime{Config: config, vm: lua51.New()}
	r.vm.Poll = config.Host.Poll
	r.reply = func(c call) { r.write(r.out, c.Arg(1), 0) }
	stdlib.Open(r.vm)
	codec.Open(r.vm)
	r.vm.Globals.Set("redis", r.redisLibrary())
	return r
}

// Run writes the program's reply, or returns the error that is its reply. The words are lent.
func (p *Program) Run(w *resp.Writer, keys, args []string) error {
	r, start := p.runtime, len(w.Buf)
	r.resp3, r.out = false, w
	var thrown *lua51.Error
	if p.IsFunction {
		thrown = r.vm.Run(p.body, r.reply, fill(new(lua51.Table), keys, strings.Clone), fill(new(lua51.Table), args, strings.Clone))
	} else { // a script has nowhere to keep a value beyond its run
		lent := func(s string) string { return s }
		fill(&r.keys, keys, lent)
		fill(&r.args, args, lent)
		thrown = r.vm.Run(p.body, r.reply)
	}
	r.out = nil
	r.keys.Reset(0)
	r.args.Reset(0)
	if thrown == nil {
		return nil
	}
	w.Buf = w.Buf[:start]
	if thrown.Source == "" {
		return refusal(message(thrown))
	}
	return refusal(fmt.Sprintf("%s script: %s, on %s:%d.", message(thrown), p.Name, thrown.Source, thrown.Line))
}

func fill(t *lua51.Table, words []string, keep func(string) string) *lua51.Table {
	t.Reset(len(words))
	for i, word := range words {
		t.SetAt(i+1, lua.LString(keep(word)))
	}
	return t
}

// message words what was thrown as an error reply.
func message(thrown *lua51.Error) string {
	if thrown.Stop != nil {
		return thrown.Stop.Error()
	}
	v, code := thrown.Value, "ERR "
	if t, ok := v.(*lua51.Table); ok {
		if v, code = t.Field("err"), ""; !lua.LVCanConvToString(v) {
			return "ERR unknown error"
		}
	}
	if s, ok := lua51.ToString(v); ok {
		return code + cString(s)
	}
	return code + v.String()
}

// cString is what is left of s where Redis passes it on without its length.
func cString(s string) string {
	s, _, _ = strings.Cut(s, "\x00")
	return s
}
