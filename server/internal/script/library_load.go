package script

import (
	"slices"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/server/internal/lua"
)

// maxLoadTime is how long a library's own code may run.
const maxLoadTime = 500 * time.Millisecond

const errName = "Library names can only contain letters, numbers, or underscores(_) and must be at least one character long"

func isName(s string) bool {
	return s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

func libraryName(source string) (name, code string, err error) {
	if !strings.HasPrefix(source, "#!") {
		return "", "", refusal("ERR Missing library metadata")
	}
	words, code, ok := cutShebang(source)
	if !ok {
		return "", "", refusal("ERR Invalid library metadata")
	}
	for i, option := range words[1:] {
		key, value, found := strings.Cut(option, "=")
		if !found || !strings.EqualFold(key, "name") {
			return "", "", refusal("ERR Invalid metadata value given: " + option)
		}
		if i > 0 {
			return "", "", refusal("ERR Invalid metadata value, name argument was given multiple times")
		}
		name = value
	}
	switch engine := words[0][len("#!"):]; {
	case len(words) == 1:
		err = refusal("ERR Library name was not given")
	case !isName(name):
		err = refusal("ERR " + errName)
	case !strings.EqualFold(engine, "lua"):
		err = refusal("ERR Engine '" + engine + "' not found")
	}
	return name, code, err
}

func (l *Libraries) start() {
	l.runtime = newRuntime(l.config)
	redis := l.runtime.sharedLibrary()
	redis.Add(lua.Natives{"register_function": l.register})
	l.loadingGlobals = l.runtime.protect(new(lua.Table))
	l.loadingGlobals.SetField("redis", l.runtime.protect(redis).Value())
}

// evaluate runs a library's code. Its globals are next to none until that has ended.
func (l *Libraries) evaluate(library *Library, code string) error {
	if l.runtime == nil {
		l.start()
	}
	vm, globals := l.runtime.vm, l.runtime.vm.Globals
	body, err := vm.Compile("@user_function", code)
	if err != nil {
		return refusal("ERR Error compiling function: " + err.Error())
	}
	var running Stopwatch
	l.loading, vm.Globals = library, l.loadingGlobals
	vm.Poll = func() error {
		if running.Poll() > maxLoadTime {
			return refusal("ERR FUNCTION LOAD timeout")
		}
		return nil
	}
	defer func() { l.loading, vm.Globals, vm.Poll = nil, globals, l.config.Host.Poll }()
	if thrown := vm.Run(body, func(call) {}); thrown != nil {
		return refusal("ERR Error registering functions: " + message(thrown))
	}
	if len(library.Functions) == 0 {
		return refusal("ERR No functions registered")
	}
	return nil
}

func (l *Libraries) register(c call) int {
	require(c, l.loading != nil, "redis.register_function can only be called on FUNCTION LOAD command")
	require(c, c.Top() == 1 || c.Top() == 2, "wrong number of arguments to redis.register_function")
	f := &Program{runtime: l.runtime, library: l.loading, IsFunction: true}
	if c.Top() == 1 {
		f.readNamedArguments(c)
	} else {
		f.Name = textOf(c, c.Arg(1), "first argument to")
		f.body = callbackOf(c, c.Arg(2), "second argument to")
	}
	require(c, isName(f.Name), errName)
	taken := slices.ContainsFunc(l.loading.Functions, func(other *Program) bool { return strings.EqualFold(other.Name, f.Name) })
	require(c, !taken, "Function already exists in the library")
	c.Spend(1000 + len(l.loading.Functions))
	f.hasState = f.body.HasState()
	l.loading.Functions = append(l.loading.Functions, f)
	l.loading.bodies = append(l.loading.bodies, f.body.Value())
	return 0
}

func textOf(c call, v lua.Value, argument string) string {
	s, ok := v.ToText()
	require(c, ok, argument+" redis.register_function must be a string")
	return s
}

func callbackOf(c call, v lua.Value, argument string) *lua.Function {
	f := v.Function()
	require(c, f != nil, argument+" redis.register_function must be a function")
	return f
}

func (p *Program) readNamedArguments(c call) {
	t := c.Arg(1).Table()
	require(c, t != nil, "calling redis.register_function with a single argument is only applicable to Lua table (representing named arguments).")
	named := false
	for key, v := range t.All() {
		name, ok := key.ToText()
		require(c, ok, "named argument key given to redis.register_function is not a string")
		switch strings.ToLower(name) {
		case "function_name":
			p.Name, named = textOf(c, v, "function_name argument given to"), true
		case "description":
			p.Description, p.HasDescription = textOf(c, v, "description argument given to"), true
		case "callback":
			p.body = callbackOf(c, v, "callback argument given to")
		case "flags":
			flags := v.Table()
			require(c, flags != nil, "flags argument to redis.register_function must be a table representing function flags")
			for i := 1; !flags.At(i).IsNil(); i++ {
				flag, _ := flags.At(i).ToText()
				require(c, p.Flags.add(strings.ToLower(flag)), "unknown flag given")
			}
		default:
			require(c, false, "unknown argument given to redis.register_function")
		}
	}
	require(c, named, "redis.register_function must get a function name argument")
	require(c, p.body != nil, "redis.register_function must get a callback argument")
}
