package script

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"strings"

	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/lua/libc"
	"github.com/sellby-dev/sellby/server/resp"
)

type call = lua.Call

func (r *runtime) redisLibrary() *lua.Table {
	nothing := func(call) int { return 0 }
	t := r.sharedLibrary()
	t.Add(lua.Natives{
		"call": r.call, "pcall": r.pcall, "setresp": r.setResp, "acl_check_cmd": r.checkCommand,
		"error_reply": errorReply, "status_reply": statusReply, "sha1hex": sha1Hex, "set_repl": setReplication,
		"replicate_commands": func(c call) int { return c.Return(lua.True) },
		"breakpoint":         func(c call) int { return c.Return(lua.False) },
		"debug":              nothing,
	})
	for i, name := range []string{"REPL_NONE", "REPL_AOF", "REPL_REPLICA", "REPL_ALL"} {
		t.SetField(name, lua.Int(i))
	}
	t.SetField("REPL_SLAVE", t.Field("REPL_REPLICA"))
	return t
}

// sharedLibrary returns the part of the redis table that a library also has while it is loaded.
func (r *runtime) sharedLibrary() *lua.Table {
	t := lua.NewLibrary(lua.Natives{"log": r.log})
	for i, name := range []string{"LOG_DEBUG", "LOG_VERBOSE", "LOG_NOTICE", "LOG_WARNING"} {
		t.SetField(name, lua.Int(i))
	}
	if r.Major >= 7 {
		t.SetField("REDIS_VERSION", lua.String(fmt.Sprintf("%d.%d.0", r.Major, r.Minor)))
		t.SetField("REDIS_VERSION_NUM", lua.Int(r.Major<<16|r.Minor<<8))
	}
	return t
}

func record(c call, field string, v lua.Value) lua.Value {
	t := c.NewTable(0, 1)
	t.SetField(field, v)
	return t.Value()
}

// errorTable makes sure that a message starts with a code.
func errorTable(c call, message string) lua.Value {
	if !strings.Contains(message, " ") {
		message = "ERR " + message
	}
	return record(c, "err", c.NewString(strings.TrimRight(message, "\r\n")))
}

func require(c call, ok bool, message string) {
	if !ok {
		c.Throw(errorTable(c, "ERR "+message))
	}
}

func (r *runtime) call(c call) int {
	v, failed := r.command(c)
	if failed {
		return c.Raise(v)
	}
	return c.Return(v)
}

func (r *runtime) pcall(c call) int {
	v, _ := r.command(c)
	return c.Return(v)
}

func (r *runtime) command(c call) (result lua.Value, failed bool) {
	if problem := r.readWords(c); problem != "" {
		return errorTable(c, "ERR "+problem), true
	}
	reply, err := r.Host.Call(r.words, r.resp3)
	clear(r.words)
	if err != nil {
		return errorTable(c, err.Error()), true
	}
	c.Spend(64)
	v, _ := read(c, reply)
	return v, resp.Kind(reply[0]) == resp.Error
}

// readWords takes the arguments as a command, or says why it cannot.
func (r *runtime) readWords(c call) (problem string) {
	r.words = r.words[:0]
	for _, v := range c.From(1) {
		word, isString := v.Text()
		if n, isNumber := v.Number(); isNumber {
			word = numberWord(n)
		} else if !isString {
			return "Lua redis lib command arguments must be strings or integers"
		}
		c.SpendBytes(len(word))
		r.words = append(r.words, word)
	}
	if len(r.words) == 0 {
		return "Please specify at least one argument for this redis lib call"
	}
	return ""
}

// numberWord keeps all the digits of a number, unlike tostring.
func numberWord(f float64) string {
	if f == 0 {
		return "0"
	} else if math.IsNaN(f) {
		return libc.FormatNumber(f, 1)
	}
	var digits [32]byte
	return string(number.AppendFloat(digits[:0], f))
}

func (r *runtime) checkCommand(c call) int {
	problem := r.readWords(c)
	require(c, problem == "", problem)
	known, wellFormed, permitted := r.Host.Check(r.words)
	require(c, known, "Invalid command passed to redis.acl_check_cmd()")
	require(c, wellFormed, "Wrong number of args for redis.acl_check_cmd()")
	return c.Return(lua.Bool(permitted))
}

const errReplyArguments = "ERR wrong number or type of arguments"

func errorReply(c call) int {
	if c.Top() != 1 || c.Arg(1).Kind() != lua.StringKind {
		return c.Return(errorTable(c, errReplyArguments))
	}
	return c.Return(errorTable(c, strings.TrimPrefix(libc.String(c.Text(1)), "-")))
}

func statusReply(c call) int {
	if c.Top() != 1 || c.Arg(1).Kind() != lua.StringKind {
		return c.Return(errorTable(c, errReplyArguments))
	}
	return c.Return(record(c, "ok", c.Arg(1)))
}

func sha1Hex(c call) int {
	require(c, c.Top() == 1, "wrong number of arguments")
	s, _ := c.Arg(1).ToText()
	c.SpendBytes(len(s))
	digest := digestOf(s)
	return c.ReturnString(string(digest[:]))
}

func firstInteger(c call) int64 {
	n, _ := c.ToNumber(c.Arg(1))
	return libc.Truncate(n)
}

func (r *runtime) setResp(c call) int {
	require(c, c.Top() == 1, "redis.setresp() requires one argument.")
	version := firstInteger(c)
	require(c, version == 2 || version == 3, "RESP version must be 2 or 3.")
	r.resp3 = version == 3
	return 0
}

func setReplication(c call) int {
	require(c, c.Top() == 1, "redis.set_repl() requires one argument.")
	require(c, firstInteger(c)&^3 == 0, "Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.")
	return 0
}

func (r *runtime) log(c call) int {
	require(c, c.Top() >= 2, "redis.log() requires two arguments or more.")
	_, isNumber := c.ToNumber(c.Arg(1))
	require(c, isNumber, "First argument must be a number (log level).")
	require(c, firstInteger(c)&^3 == 0, "Invalid log level.")
	const longest = 1024 // as in Redis
	var parts []string
	for _, v := range c.From(2) {
		if s, ok := v.ToText(); ok {
			parts = append(parts, strings.Clone(s[:min(len(s), longest)])) // which may be lent, and a logger may keep
		}
	}
	level := [...]slog.Level{slog.LevelDebug, slog.LevelDebug, slog.LevelInfo, slog.LevelWarn}[firstInteger(c)]
	r.Logger.Log(context.Background(), level, "a script logs", "message", strings.Join(parts, " "))
	return 0
}
