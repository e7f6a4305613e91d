// Package script runs Lua as Redis does: the scripts of EVAL, the libraries of
// FUNCTION, and the redis table through which they reach a [Host].
package script

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/lua/libc"
	"github.com/sellby-dev/sellby/server/internal/script/codec"
	"github.com/sellby-dev/sellby/server/internal/script/stdlib"
	"github.com/sellby-dev/sellby/server/resp"
)

// A Host is the server that scripts run in. Its errors are replies, code included.
type Host interface {
	// Call runs a command and lends its reply, or refuses to. The words are lent too.
	Call(words []string, resp3 bool) (reply []byte, refusal error)
	// Check reports whether a command exists, whether it takes that many words, and whether the script's user may run it.
	Check(words []string) (known, wellFormed, permitted bool)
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

	runtime  *runtime
	body     *lua.Function
	library  *Library // of a function
	hasState bool     // so what it makes may outlive its run
}

// A runtime is a Lua machine with Redis's libraries.
type runtime struct {
	Config
	vm         *lua.VM
	strict     *lua.Table  // the metatable of tables that have no missing keys
	resp3      bool        // as redis.setresp has left it
	keys, args lua.Table   // KEYS and ARGV
	lent       []lua.Value // the memory for their elements
	words      []string    // of the latest redis.call
	out        *resp.Writer
	reply      func(call) // writes a result to out
}

func newRuntime(config Config) *runtime {
	r := &runtime{Config: config, vm: lua.New()}
	r.vm.Poll = config.Host.Poll
	r.reply = func(c call) { r.write(r.out, c.Arg(1), 0) }
	stdlib.Open(r.vm)
	codec.Open(r.vm)
	r.vm.Globals.SetField("redis", r.redisLibrary().Value())
	r.strict = lua.NewLibrary(lua.Natives{"__index": missingGlobal})
	r.protect(r.vm.Globals)
	return r
}

// protect makes t read-only, and reading a key that it lacks an error.
func (r *runtime) protect(t *lua.Table) *lua.Table {
	t.Meta, t.ReadOnly = r.strict, true
	return t
}

func missingGlobal(c call) int {
	if !c.Arg(2).IsText() {
		c.Fail("Second argument to luaProtectedTableError must be a string or number")
	}
	c.Fail("Script attempted to access nonexistent global variable '%s'", c.Arg(2))
	return 0
}

// Run writes the program's reply, or returns the error that is its reply. The words are lent.
func (p *Program) Run(w *resp.Writer, keys, args []string) error {
	r, start := p.runtime, len(w.Buf)
	r.resp3, r.out = false, w
	if !p.hasState {
		r.vm.UseArena()
	}
	var thrown *lua.Error
	if p.IsFunction {
		r.vm.Roots = p.library.bodies
		thrown = r.vm.Run(p.body, r.reply, copiedList(keys), copiedList(args))
		r.vm.Roots = nil
	} else {
		thrown = r.runScript(p.body, keys, args)
	}
	r.out = nil
	if thrown == nil {
		return nil
	}
	w.Buf = w.Buf[:start]
	if thrown.Source == "" {
		return refusal(message(thrown))
	}
	return refusal(fmt.Sprintf("%s script: %s, on %s:%d.", message(thrown), p.Name, thrown.Source, thrown.Line))
}

// runScript lends a script its words as KEYS and ARGV, since it has nowhere to keep them beyond its run.
func (r *runtime) runScript(body *lua.Function, keys, args []string) *lua.Error {
	const keptValues = 256
	values := r.lent
	for _, key := range keys {
		values = append(values, lua.String(key))
	}
	for _, arg := range args {
		values = append(values, lua.String(arg))
	}
	r.keys.Reset(values[:len(keys)])
	r.args.Reset(values[len(keys):])
	thrown := r.vm.Run(body, r.reply)
	r.keys.Reset(nil)
	r.args.Reset(nil)
	clear(values)
	if cap(values) <= keptValues {
		r.lent = values[:0]
	}
	return thrown
}

func copiedList(words []string) lua.Value {
	values := make([]lua.Value, len(words))
	for i, word := range words {
		values[i] = lua.String(strings.Clone(word))
	}
	t := new(lua.Table)
	t.Reset(values)
	return t.Value()
}

// message words what was thrown as an error reply.
func message(thrown *lua.Error) string {
	if errors.Is(thrown.Stop, lua.ErrMemory) {
		return "ERR " + thrown.Stop.Error()
	} else if thrown.Stop != nil {
		return thrown.Stop.Error()
	}
	v, code := thrown.Value, "ERR "
	if t := v.Table(); t != nil {
		v, code = t.Field("err"), ""
		if !v.IsText() {
			return "ERR unknown error"
		}
	}
	return code + libc.String(v.String())
}
