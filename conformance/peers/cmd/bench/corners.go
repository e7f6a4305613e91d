//go:build linux

package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// corners tries every family of commands on inputs of unusual size, and puts the worst ratios first.
func (b *bench) corners() {
	programs := b.programs[:2]
	results := b.compare(programs, slices.Concat(smallInputs(), manyArguments(), largestPacked(), largeValues(), largeCollections(b.million()/10), manyClients(), scripts())...)
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(lead(a.cpu), lead(b.cpu)) })
	printCosts("Corners", programs, results)
}

// over returns a group whose data is a template sent for each number below n.
func over(name string, n int, s shape, data string, requests ...string) group {
	return group{name: name, among: n, shape: s, data: []fill{{n, data}}, loads: loads(requests...)}
}

func smallInputs() []group {
	small := func(kind string, requests ...string) group {
		g := collection(kind, "<key/10>", 10_000, requests...)
		g.name = kind + " of 10"
		return g
	}
	return []group{
		over("short strings", 10_000, deep, setKey, "PING", "TIME", "MGET <key> <key/2> <key/3> <key/4>", "MSET a<i> <32B> b<i> <32B>",
			"INCR n<i>", "INCRBYFLOAT f<i> 0.1", "SET x<i> <32B>; DEL x<i>", "COPY <key> c<i> REPLACE",
			"SCAN 0 COUNT 100", "RANDOMKEY", "OBJECT ENCODING <key>", "LCS <key> <key/2>", "PUBLISH nobody <32B>",
			"MULTI of two: MULTI; INCR n<i>; PEXPIRE n<i> 3600000; EXEC", "WATCH and MULTI: WATCH <key>; MULTI; "+setKey+"; EXEC",
			"CONFIG GET maxmemory", "CLIENT INFO", "INFO", "COMMAND COUNT"),
		over("short strings", 10_000, alone, setKey, "RENAME <key> x; RENAME x <key>"),
		small("hash", "HGET K m<i>", "HGETALL K", "HSET K m<i> <32B>"),
		small("list", "LRANGE K 0 -1", "LPUSH K m<i>; RPOP K", "SORT K ALPHA"),
		small("set", "SISMEMBER K m<i>", "SMEMBERS K", "SUNION K <key/20>"),
		small("zset", "ZRANGE K 0 -1 WITHSCORES", "ZINCRBY K 0.5 m<i>", "ZUNIONSTORE out 2 K <key/20>"),
		small("stream", "XRANGE K - +"),
		small("hll", "PFADD K m<i>", "PFCOUNT K"),
		small("geo", "GEOADD K 13.<random> 52.<random> m<i>", "GEOSEARCH K FROMMEMBER m<i> BYRADIUS 500 km ASC WITHDIST"),
	}
}

// repeated repeats words, with the number of the repetition in place of #.
func repeated(n int, words string) (all string) {
	for i := range n {
		all += " " + strings.ReplaceAll(words, "#", strconv.Itoa(i))
	}
	return all
}

func manyArguments() []group {
	return []group{over("many arguments", 1000, shape{4, 4}, setKey,
		"MGET of 100: MGET"+repeated(100, "<key>"), "MSET of 100: MSET"+repeated(100, "a#<i/100> <32B>"),
		"MULTI of 100: MULTI;"+repeated(100, "INCR n#;")+" EXEC", "RPUSH and LPOP of 100: RPUSH l"+repeated(100, "m#")+"; LPOP l 100",
		"DEL and PFADD of 100: DEL p; PFADD p"+repeated(100, "m#"), "DEL and HSET of 1,000: DEL h; HSET h"+repeated(1000, "f# v"),
		"DEL and SADD of 1,000: DEL s; SADD s"+repeated(1000, "m#"), "DEL and ZADD of 1,000: DEL z; ZADD z"+repeated(1000, "#.5 m#"))}
}

// twinned is a collection of n members in one key, with a copy in the key twin.
func twinned(kind string, n int, s shape, requests ...string) group {
	g := collection(kind, "k", n, requests...)
	g.name, g.shape = kind+" of "+count(n), s
	g.data = append(g.data, fill{1, "COPY k twin"})
	g.loads = append(g.loads, load{"COPY", "COPY k copy REPLACE"})
	return g
}

// largestPacked has collections that are about as large as their compact forms allow.
func largestPacked() []group {
	s := shape{4, 16}
	integers := over("sets of 500 and 300 integers", 500, s, "SADD a <i>", "SINTER a b", "SDIFF a b", "SUNION a b", "SUNIONSTORE out a b")
	integers.data = append(integers.data, fill{300, "SADD b 1<i>"})
	return []group{
		integers,
		twinned("hash", 500, s, "HGET K m<i>", "HRANDFIELD K 50", "OBJECT ENCODING K"),
		twinned("set", 120, s, "SINTER K twin", "SRANDMEMBER K 20"),
		twinned("zset", 120, s, "ZADD K <random>.5 m<i>", "ZRANDMEMBER K 20", "ZSCAN K 0"),
		twinned("hll", 500, s, "PFADD K m<i>", "PFCOUNT K twin"),
	}
}

func largeValues() []group {
	return []group{
		over("1 KB values", 10_000, deep, "SET <key> <1KiB>", "SET <key> <1KiB>", "GET <key>", "HSET h<i/10> f<i%10> <1KiB>",
			"LPUSH list <1KiB>; RPOP list", "XADD stream MAXLEN 1000 * field <1KiB>", "LCS <key> <key/2> LEN"),
		over("1 MB values", 16, single, "SET <key> <1MiB>", "SET <key> <1MiB>", "GET <key>", "SETRANGE <key> <random> x", "DIGEST <key>",
			"COPY <key> copy REPLACE", "BITCOUNT <key>", "BITOP XOR out <key> <key/2>", "BITOP AND out <key> <key/2>", "BITOP ONE out <key> <key/2>",
			"RENAME <key> x; RENAME x <key>", "GET <key>; SETBIT <key> 0 1", "DEL x; SET x <1MiB>", "MULTI; SET <key> <1MiB>; EXEC",
			"LPUSH list <1MiB>; RPOP list"),
		over("1 MB elements", 16, single, "HSET hash f<i> <1MiB>; RPUSH list <1MiB>", "HSET hash f<i> <1MiB>", "HGET hash f<i>",
			"LINDEX list <i>", "LMOVE list list LEFT RIGHT"),
		over("1 MB of zeros", 1, single, "SETBIT bits 8388607 1", "BITPOS bits 1"),
		over("1 KB keys", 10_000, deep, "SET <1KiB><i> <32B>", "SET <1KiB><i> <32B> PX 3600000", "GET <1KiB><i>"),
		over("a growing string", 1, deep, "SET log <1MiB>", "APPEND log <32B>"),
	}
}

func largeCollections(n int) []group {
	whole := func(kind string, requests ...string) group { return twinned(kind, n, single, requests...) }
	return []group{
		over(count(n)+" keys", n, single, setKey, "KEYS *99", "KEYS all: KEYS *", "SCAN 0 MATCH *99 COUNT 10000"),
		whole("hash", "HGETALL K", "HRANDFIELD K 1000"),
		whole("list", "LRANGE K 0 -1", "LINDEX K <i>", "LPOS K m<i>", "LINSERT K BEFORE m<i> x; LREM K 1 x", "SORT K ALPHA LIMIT 0 10"),
		whole("set", "SMEMBERS K", "SINTER K twin", "SINTERCARD 2 K twin", "SUNIONSTORE out K twin", "SDIFF K twin"),
		whole("zset", "ZRANGE K 0 -1 WITHSCORES", "ZUNIONSTORE out 2 K twin", "ZINTERSTORE out 2 K twin", "ZINTERCARD 2 K twin", "ZDIFF 2 K twin"),
		whole("stream", "XRANGE K - +"),
		whole("hll", "PFADD K m<i>", "PFCOUNT K twin", "PFMERGE out K twin"),
		whole("geo", "GEOSEARCH K FROMMEMBER m<i> BYRADIUS 500 km ASC COUNT 10",
			"GEOSEARCH of a small box: GEOSEARCH K FROMLONLAT 50 40 BYBOX 100 100 km WITHCOORD"),
	}
}

func manyClients() []group {
	beside := func(name string, w crowd, s shape, requests ...string) group {
		g := over(name, 1000, s, setKey, requests...)
		g.crowd = w
		return g
	}
	notified := beside("keyspace events", crowd{1, "PSUBSCRIBE __key*", false}, alone, setKey)
	notified.data = append(notified.data, fill{1, "CONFIG SET notify-keyspace-events KEA"})
	return []group{
		beside("200 subscribers", crowd{200, "SUBSCRIBE news", false}, single, "PUBLISH news <32B>"),
		beside("1,000 patterns", crowd{1000, "PSUBSCRIBE news.<i>.*", false}, alone, "PUBLISH news.7.today <32B>"),
		beside("1,000 waiters", crowd{1000, "BLMOVE jobs done LEFT RIGHT 0", true}, single, "RPUSH jobs <32B>; BLPOP done 0", "CLIENT LIST"),
		beside("1,000 waiters elsewhere", crowd{1000, "BLPOP idle<i> 3600", true}, deep, "LPUSH list <32B>; RPOP list"),
		beside("a tracking client", crowd{1, "HELLO 3; CLIENT TRACKING ON BCAST", false}, alone, setKey),
		beside("a monitor", crowd{1, "MONITOR", false}, alone, "GET <key>"),
		notified,
	}
}

func scripts() []group {
	g := over("Lua", 1000, shape{4, 8}, setKey)
	for _, s := range []struct{ name, source string }{
		{"Empty script", `return 1`},
		{"100 GETs", `for i = 1, 100 do redis.call("GET", KEYS[1]) end`},
		{"Other types", `redis.call("HSET", "h", "f", 1) redis.call("ZADD", "z", 1.5, "m") redis.call("LPUSH", "l", 1) return redis.call("RPOP", "l")`},
		{"Caught error", `return pcall(redis.call, "INCR", KEYS[1]) and 1 or 0`},
		{"Arithmetic", `local n = 0 for i = 1, 1000 do n = n + i % 7 end return n`},
		{"Strings", `local t = {} for i = 1, 100 do t[i] = string.format("%d:%s", i, "x" .. i) end return #table.concat(t)`},
		{"Pattern", `return (string.gsub(ARGV[1], "%a", "x"))`},
		{"Power", `return 2 ^ 10.5`},
		{"cjson", `return cjson.decode(cjson.encode({id = 7, name = ARGV[1], tags = {1, 2, 3}})).id`},
		{"cmsgpack", `return cmsgpack.unpack(cmsgpack.pack({id = 7, name = ARGV[1], tags = {1, 2, 3}})).id`},
	} {
		script, call := lua(s.source, "1 <key> <32B>")
		g.data, g.loads = append(g.data, script), append(g.loads, load{s.name, call})
	}
	g.data = append(g.data, fill{1, "FUNCTION LOAD '#!lua name=l\n" + `redis.register_function("get", function(keys) return redis.call("GET", keys[1]) end)'`})
	g.loads = append(g.loads, load{"FCALL", "FCALL get 1 <key>"}, load{"A new script each time", "EVAL 'return <i>' 0"})
	return []group{g}
}
