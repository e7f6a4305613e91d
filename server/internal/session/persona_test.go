package session

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

// posingAs returns a function that sends a line to a server with a persona.
func posingAs(t *testing.T, config Config) func(line string) string {
	p := newTestHub(t, engine.Config{Frozen: true}, config).connect(t)
	return func(line string) string { return strings.TrimSpace(p.ask(strings.Fields(line)...)) }
}

// Rule 22.
func TestOlderVersionsRefuseWithAnError(t *testing.T) {
	for _, c := range []struct {
		line        string
		last, first spec.Version // to refuse it, and to take it
		refusal     string
	}{
		{"EXPIRE h 100 NX", 62, 70, "-ERR wrong number of arguments for 'expire' command"},
		{"PEXPIRE h 100 XX", 62, 70, "-ERR wrong number of arguments for 'pexpire' command"},
		{"EXPIREAT h 4000000000 GT", 62, 70, "-ERR wrong number of arguments for 'expireat' command"},
		{"PEXPIREAT h 4000000000000 LT", 62, 70, "-ERR wrong number of arguments for 'pexpireat' command"},
		{"HEXPIRE h 100 FIELDS 1 f", 72, 74, "-ERR unknown command 'HEXPIRE'"},
		{"HGETEX h EX 100 FIELDS 1 f", 74, 80, "-ERR unknown command 'HGETEX'"},
		{"SET k v IFNE w", 80, 88, "-ERR syntax error"},
		{"CLIENT SETINFO lib-name n", 70, 72, "-ERR unknown subcommand 'SETINFO'"},
		{"COMMAND LIST", 62, 70, "-ERR Unknown subcommand or wrong number of arguments for 'LIST'"},
		{"CONFIG SET notify-keyspace-events Kn", 62, 70, "-ERR Invalid argument 'Kn'"},
		{"CONFIG SET notify-keyspace-events Sh", 80, 88, "Use 'Ag$lshzxeKEtmdn'."},
	} {
		t.Run(c.line, func(t *testing.T) {
			older, newer := posingAs(t, Config{Version: c.last}), posingAs(t, Config{Version: c.first})
			older("HSET h f v")
			newer("HSET h f v")
			assert.Contains(t, older(c.line), c.refusal)
			assert.Equal(t, ":-1", older("TTL h"))
			assert.NotRegexp(t, "^-", newer(c.line))
		})
	}
}

func TestVersionIsReported(t *testing.T) {
	for _, text := range []string{"7", "7.0", "v7.0.15"} {
		version, err := spec.ParseVersion(text)
		require.NoError(t, err)
		say := posingAs(t, Config{Version: version})
		assert.Contains(t, say("INFO server"), "redis_version:7.0.0\r\n")
		assert.Contains(t, say("HELLO"), "version\r\n$5\r\n7.0.0\r\n")
	}
	_, err := spec.ParseVersion("5.0")
	assert.ErrorContains(t, err, "want one of 6.2, 7.0, 7.2, 7.4, 8.0, 8.8")
}

// Rule 17.
func TestReplicaRefusesReadsThatRenew(t *testing.T) {
	say := posingAs(t, Config{})
	say("HSETEX h PX 500 FIELDS 1 f v")
	require.Equal(t, "+OK", say("REPLICAOF 127.0.0.1 0"))
	assert.Contains(t, say("ROLE"), "slave")
	assert.Contains(t, say("INFO replication"), "role:slave")
	for _, line := range []string{"HGETEX h PX 900 FIELDS 1 f", "HGETEX h FIELDS 1 f", "GETEX k", "DEL h"} {
		assert.Equal(t, "-"+string(errReadOnly), say(line), line)
	}
	assert.Equal(t, "*1\r\n:500", say("HPTTL h FIELDS 1 f"))

	require.Equal(t, "+OK", say("REPLICAOF NO ONE"))
	assert.Equal(t, "*1\r\n$1\r\nv", say("HGETEX h PX 900 FIELDS 1 f"))
}

// Rule 23.
func TestClusterWantsOneSlot(t *testing.T) {
	say := posingAs(t, Config{Settings: asCluster})
	assert.Equal(t, ":12182", say("CLUSTER KEYSLOT foo"))
	assert.Equal(t, ":12182", say("CLUSTER KEYSLOT a{foo}b"))
	assert.Equal(t, "+OK", say("MSET {user}a 1 {user}b 2"))
	assert.Equal(t, "$-1", say("EVAL return 2 {user}a {user}b"))
	for _, line := range []string{"MSET a 1 b 2", "EVAL return 2 a b", "ZUNIONSTORE a 1 b"} {
		assert.Equal(t, "-"+string(errCrossSlot), say(line), line)
	}
	assert.Contains(t, say("EVAL redis.call('MSET','a',1,'b',2) 0"), "same slot")

	for _, line := range []string{"MULTI", "SET a 1", "SET b 2"} {
		say(line)
	}
	assert.Equal(t, "-"+string(errCrossSlot), say("EXEC"))
	assert.Equal(t, ":2", say("DBSIZE"))
}

func TestStandaloneRefusesCluster(t *testing.T) {
	assert.Equal(t, "-ERR This instance has cluster support disabled", posingAs(t, Config{})("CLUSTER SHARDS"))
}
