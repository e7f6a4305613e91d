package session

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sellby-dev/sellby/engine"
)

// These replies hold ids, addresses or figures, which a conformance case cannot fix.

func TestMonitorShowsCommandsAsText(t *testing.T) {
	h := frozenHub(t)
	monitor, client := h.connect(t), h.connect(t)
	monitor.ask("MONITOR")
	client.ask("SELECT", "2")
	client.ask("EVAL", "redis.call('GET', ARGV[1])", "0", "a\r\n\x1b")
	assert.Equal(t, []string{
		"+OK",
		`+1000.000000 [2 127.0.0.1:0] "SELECT" "2"`,
		`+1000.000000 [2 127.0.0.1:0] "EVAL" "redis.call('GET', ARGV[1])" "0" "a\r\n\x1b"`,
		`+1000.000000 [2 lua] "GET" "a\r\n\x1b"`,
		"",
	}, strings.Split(string(monitor.output), "\r\n"))
}

func TestTrackingRedirectsExpiryToASubscriber(t *testing.T) {
	h := frozenHub(t)
	listener, reader := h.connect(t), h.connect(t)
	assert.Equal(t, ":1\r\n", listener.ask("CLIENT", "ID"))
	listener.ask("SUBSCRIBE", "__redis__:invalidate")
	reader.ask("SET", "k", "v", "PX", "100")
	reader.ask("CLIENT", "TRACKING", "ON", "REDIRECT", "1")
	assert.Equal(t, ":1\r\n", reader.ask("CLIENT", "GETREDIR"))
	reader.ask("GET", "k")
	listener.feed(nil)

	reader.ask("SELLBY", "ADVANCE", "100")
	assert.Equal(t, "*3\r\n$7\r\nmessage\r\n$20\r\n__redis__:invalidate\r\n*1\r\n$1\r\nk\r\n", string(listener.output))
}

func TestClientListDescribesClients(t *testing.T) {
	h := frozenHub(t)
	subscriber, client := h.connect(t), h.connect(t)
	subscriber.ask("SUBSCRIBE", "a", "b")
	client.ask("CLIENT", "SETNAME", "me")
	client.ask("SELECT", "3")
	assert.Regexp(t, `^\$\d+\r\nid=2 .* name=me .* flags=N db=3 sub=0 .*\n\r\n$`, client.ask("CLIENT", "INFO"))
	assert.Regexp(t, `^\$\d+\r\nid=1 .* flags=P db=0 sub=2 .*\n\r\n$`, client.ask("CLIENT", "LIST", "TYPE", "pubsub"))
	assert.Equal(t, ":1\r\n", client.ask("CLIENT", "KILL", "ID", "1"))
	assert.Equal(t, ":0\r\n", client.ask("PUBLISH", "a", "anyone?"))
}

func TestClientKillTakesOnlyThoseThatMeetEveryFilter(t *testing.T) {
	for filters, killed := range map[string]int{
		"USER app": 1, "USER default": 2, "USER default TYPE pubsub": 1, "USER app TYPE pubsub": 0, "TYPE normal SKIPME no": 3,
		"LADDR 127.0.0.1:0": 3, "LADDR 127.0.0.1:1": 0, "ADDR 127.0.0.1:0 ID 2": 1, "ADDR 127.0.0.1:1": 0, "MAXAGE 3600": 0,
	} {
		h := newTestHub(t, engine.Config{}, Config{Settings: withPassword, Users: map[string]string{"app": "secret"}})
		logIn := func(user string) *testPeer {
			p := h.connect(t)
			p.ask("AUTH", user, "secret")
			return p
		}
		logIn("app")
		logIn("default")
		logIn("default").ask("SUBSCRIBE", "news")
		assert.Equal(t, fmt.Sprintf(":%d\r\n", killed), logIn("default").ask(strings.Fields("CLIENT KILL "+filters)...), filters)
	}
}

func TestInfoCountsExpiry(t *testing.T) {
	p := frozenHub(t).connect(t)
	for _, line := range []string{
		"MSETEX 2 a 1 b 2 PX 100", "SET c 3 PX 1100", "SET d 4 PX 3100",
		"HSETEX h PX 100 FIELDS 3 a 1 b 2 c 3", "HSETEX h PX 9000 FIELDS 1 d 4", "SELLBY ADVANCE 100", "MGET a c d",
	} {
		p.ask(strings.Fields(line)...)
	}
	assert.Subset(t, strings.Split(p.ask("INFO"), "\r\n"), []string{
		"expired_keys:2", "expired_subkeys:3", "keyspace_hits:2", "keyspace_misses:1", "db0:keys=3,expires=2,avg_ttl=2000,subexpiry=1",
	})
	p.ask("CONFIG", "RESETSTAT")
	assert.Contains(t, p.ask("INFO", "STATS"), "\r\nexpired_keys:0\r\n")
}

func TestWhyNamesTheCommandsAndTheClients(t *testing.T) {
	h := frozenHub(t)
	setter, deleter := h.connect(t), h.connect(t)
	setter.ask("SETEX", "k", "60", "secret")
	deleter.ask("GETDEL", "k")
	deleter.ask("SELLBY", "ADVANCE", "3s")
	var words []string
	for line := range strings.SplitSeq(deleter.ask("SELLBY", "WHY", "k"), "\r\n") {
		if line != "" && line[0] != '$' {
			words = append(words, line)
		}
	}
	assert.Equal(t, "[*18 cause deleted summary deleted 3s ago by GETDEL from client 2; its TTL was set by SETEX from client 1 "+
		"scope key time :1000000 command GETDEL client :2 deadline :1060000 ttl-command SETEX ttl-client :1]", fmt.Sprint(words))
}

func TestMemoryUsageGrowsWithTheValue(t *testing.T) {
	p := frozenHub(t).connect(t)
	for _, add := range []string{"APPEND k %s", "HSET k %s v", "RPUSH k %s", "SADD k %s", "ZADD k 1 %s", "XADD k * f %s"} {
		p.ask("DEL", "k")
		for i := range 1000 {
			p.ask(strings.Fields(fmt.Sprintf(add, fmt.Sprintf("member%094d", i)))...)
		}
		var size int
		_, err := fmt.Sscanf(p.ask("MEMORY", "USAGE", "k"), ":%d", &size)
		assert.NoError(t, err)
		assert.InDelta(t, 175_000, size, 75_000, add)
	}
}
