//go:build linux

package main

import (
	"crypto/sha1"
	"fmt"
)

// lua returns the fill that loads a script, and the command that calls it.
func lua(source, keysAndArguments string) (fill, string) {
	return fill{1, "SCRIPT LOAD '" + source + "'"}, fmt.Sprintf("EVALSHA %x %s", sha1.Sum([]byte(source)), keysAndArguments)
}

func (b *bench) lua() {
	printCosts("Lua", b.programs, b.compare(b.programs, lockRenewal(), computations()))
}

func lockRenewal() group {
	script, call := lua(`if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("PEXPIRE", KEYS[1], ARGV[2]) end
		return redis.error_reply("not the owner")`, "1 <key> <32B> 3600000")
	g := keys(100_000, deep, load{"Compare and PEXPIRE", call})
	g.data = append(g.data, script)
	return g
}

// computations are scripts of different kinds, each long enough for the interpreter to outweigh the request.
func computations() group {
	g := over("Lua", 1000, shape{4, 2}, setKey)
	for _, s := range []struct{ name, source string }{
		{"Loop of arithmetic", `local n = 0 for i = 1, 10000 do n = n + i % 7 * 2 - 1 end return n`},
		{"Recursive calls", `local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end return fib(16)`},
		{"Records", `local t, n = {}, 0 for i = 1, 500 do t[i] = {id = i, score = i * 2, name = "x"} end
			for _, r in ipairs(t) do r.score = r.score + r.id n = n + r.score end return n`},
		{"Sort", `local t = {} for i = 1, 300 do t[i] = i * 7919 % 1009 end table.sort(t, function(a, b) return a > b end) return t[1]`},
		{"Split and join", `local t = {} for i = 1, 100 do t[#t + 1] = string.format("%d:%s", i, "k" .. i) end
			local n = 0 for a, b in table.concat(t, ","):gmatch("(%d+):(%w+)") do n = n + tonumber(a) + #b:upper():sub(2) end return n`},
		{"JSON", `local t = {} for i = 1, 50 do t[i] = {id = i, name = ARGV[1], price = i + 0.25, tags = {"a", "b"}} end
			return #cjson.decode(cjson.encode(t))`},
		{"Caught errors", `local n = 0 for i = 1, 200 do if not pcall(function() error("no") end) then n = n + 1 end end return n`},
		{"Many commands", `for i = 1, 100 do redis.call("HSET", "h", "f" .. i, i) redis.call("GET", KEYS[1]) end return #redis.call("HGETALL", "h")`},
		{"Closures", `local function counter() local n = 0 return function() n = n + 1 return n end end
			local sum = 0 for i = 1, 500 do local c = counter() sum = sum + c() + c() end return sum`},
		{"Long keys", `local key = string.rep("k", 20000) local t = {[key] = 0} for i = 1, 2000 do t[key] = t[key] + 1 end return t[key]`},
	} {
		script, call := lua(s.source, "1 <key> <32B>")
		g.data, g.loads = append(g.data, script), append(g.loads, load{s.name, call})
	}
	return g
}
