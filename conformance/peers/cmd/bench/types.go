//go:build linux

package main

import (
	"regexp"
	"strconv"
	"strings"
)

// collections has a template that adds member <i> to a collection K of each type.
var collections = map[string]string{
	"list":   "RPUSH K m<i>",
	"set":    "SADD K m<i>",
	"zset":   "ZADD K <i> m<i>",
	"lex":    "ZADD K 0 <key>",
	"hash":   "HSETEX K PX 3600000 FIELDS 1 m<i> <32B>",
	"stream": "XADD K 1<i> field <32B>",
	"bitmap": "SETBIT K <i> 1",
	"hll":    "PFADD K m<i>",
	"geo":    "GEOADD K <i%100>.<i/100>1 <i%79>.<i%997> m<i>",
}

// collection returns a group on n members of a kind, in the keys that a template names.
// Requests are named by their commands, and K in them stands for the key.
func collection(kind, key string, n int, requests ...string) group {
	named := strings.NewReplacer(" K ", " "+key+" ", " K;", " "+key+";")
	expand := func(template string) string { return named.Replace(template + " ") }
	g := group{name: kind, among: n, shape: deep, data: []fill{{n, expand(collections[kind])}}}
	for _, l := range loads(requests...) {
		g.loads = append(g.loads, load{l.name, expand(l.template)})
	}
	return g
}

var commandName = regexp.MustCompile(`^[A-Z]+( [A-Z]{2,})?`)

// loads names requests by their commands, unless they begin with a name and ": ".
func loads(requests ...string) (list []load) {
	for _, request := range requests {
		name, template, named := strings.Cut(request, ": ")
		if !named {
			var commands []string
			for command := range strings.SplitSeq(request, "; ") {
				commands = append(commands, commandName.FindString(command))
			}
			name, template = strings.Join(commands, " and "), request
		}
		list = append(list, load{name, template})
	}
	return list
}

func (b *bench) types() {
	for _, size := range []struct {
		name, key string
		n, each   int
	}{
		{"ten members", "<key/10>", 100_000, 10},
		{count(b.million()) + " members", "big", b.million(), b.million()},
	} {
		// SADD is paired, since alone it would soon meet only members that are there.
		groups := []group{
			collection("list", size.key, size.n, "LPUSH K <32B>"),
			collection("set", size.key, size.n, "SADD K new<i>; SREM K new<i>"),
			collection("zset", size.key, size.n, "ZADD K <random> m<i>", "ZRANK K m<i>"),
			collection("stream", size.key, size.n, "XADD MAXLEN: XADD K MAXLEN "+strconv.Itoa(size.each)+" * field <32B>"),
		}
		for i := range groups {
			groups[i].name = size.name
		}
		printCosts("Collections of "+size.name, b.programs, b.compare(b.programs, groups...))
	}
}

// sublinear has the requests whose cost Redis documents as less than linear in the size of the collection.
// Each leaves the size as it was, so XDEL names an entry that is not there. SPOP is the exception:
// the names that replace its members come round again, which shrinks a set of a thousand to about a quarter.
func sublinear(n int) []group {
	read := collection("stream", "k", n, "XREADGROUP GROUP all me COUNT 1 STREAMS K 1<i>", "XPENDING K all",
		"XPENDING range: XPENDING K all 1<i> + 1", "XCLAIM K all me 0 1<i>", "XAUTOCLAIM K all me 0 1<i> COUNT 1",
		"XINFO GROUPS K", "XACK K all 1<i>; XCLAIM K all me 0 1<i> FORCE")
	read.name = "pending " + read.name
	read.data = append(read.data, fill{1, "XGROUP CREATE k all 0"}, fill{n / 1000, "XREADGROUP GROUP all me COUNT 1000 STREAMS k >"})
	renamed := collection("hash", "k", n, "RENAME K other; RENAME other K")
	renamed.shape = alone
	return []group{
		collection("list", "k", n, "LLEN K", "LINDEX K -1", "LRANGE K 0 9", "LSET K 0 m0", "LPOS K m0", "LMOVE K k LEFT RIGHT",
			"LPUSH K m<i>; RPOP K", "RPUSH K m<i>; LPOP K", "RPUSH K m<i>; LTRIM K 1 -1", "LPUSH K x; LREM K 1 x",
			"RPUSH K m<i>; LMPOP 1 K LEFT", "RPUSH K m<i>; BLPOP K 0"),
		collection("set", "k", n, "SCARD K", "SISMEMBER K m<i>", "SMISMEMBER K m<i> x", "SRANDMEMBER K", "SRANDMEMBER 10: SRANDMEMBER K 10",
			"SSCAN K 0", "SREM K m<i>; SADD K m<i>", "SMOVE K other m<i>; SMOVE other K m<i>", "SADD few m1; SINTER K few",
			"SADD few m1; SDIFF few K", "SPOP K; SADD K <random>.<i>"),
		collection("zset", "k", n, "ZCARD K", "ZSCORE K m<i>", "ZMSCORE K m<i> x", "ZRANK K m<i>", "ZREVRANK K m<i>", "ZCOUNT K <i> +inf",
			"ZRANGE K <i> <i>", "ZRANGEBYSCORE K <i> +inf LIMIT 0 10", "ZREVRANGEBYSCORE K <i> -inf LIMIT 0 10", "ZRANGESTORE out K <i> <i>",
			"ZRANDMEMBER K", "ZSCAN K 0", "ZREM K m<i>; ZADD K <i> m<i>", "ZREMRANGEBYSCORE K <i> <i>; ZADD K <i> m<i>",
			"ZADD K -1 x; ZREMRANGEBYRANK K 0 0", "ZADD K -1 x; ZPOPMIN K", "ZADD K inf x; ZMPOP 1 K MAX",
			"ZADD few 1 m1; ZINTER 2 K few", "ZADD K <random> m<i>", "ZINCRBY K 1 m<i>"),
		collection("lex", "k", n, "ZLEXCOUNT K [<key> +", "ZRANGEBYLEX K [<key> + LIMIT 0 10", "ZREMRANGEBYLEX K [<key> [<key>; ZADD K 0 <key>"),
		collection("hash", "k", n, "HLEN K", "HGET K m<i>", "HEXISTS K m<i>", "HPTTL K FIELDS 1 m<i>", "HPEXPIRE K 3600000 FIELDS 1 m<i>",
			"HGETEX K PX 3600000 FIELDS 1 m<i>", "HRANDFIELD K", "HSCAN K 0", "HINCRBY K counter 1", "HDEL K m<i>; HSET K m<i> <32B>",
			"MEMORY USAGE K"),
		renamed,
		collection("stream", "k", n, "XLEN K", "XRANGE K 1<i> + COUNT 10", "XREVRANGE K 1<i> - COUNT 10", "XREAD COUNT 1 STREAMS K 1<i>",
			"XINFO STREAM K", "XDEL K 1<i>-1", "XADD K * field <32B>; XTRIM K MAXLEN "+strconv.Itoa(n)),
		read,
		collection("bitmap", "k", n, "GETBIT K <i>", "SETBIT K <i> 1", "BITFIELD K GET u8 <i>", "GETRANGE K 0 9"),
		collection("geo", "k", n, "GEOPOS K m<i>", "GEODIST K m<i> m0", "GEOSEARCH K FROMMEMBER m<i> BYRADIUS 1 m"),
	}
}

func (b *bench) growth() {
	b.printGrowth("Growth with the size of a collection", 1000, b.million(), func(programs []program, n int) []result {
		return b.compare(programs, sublinear(n)...)
	})
}
