package lab

import (
	"net"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/redcon"
)

const fitServer = "# Keyspace\nrole:master\ncluster_enabled:0\nused_memory:1000000\nmaxmemory:8388608\nevicted_keys:3\n"

func TestALoadMustFitUnderMaxmemory(t *testing.T) {
	assert.NoError(t, parseInfo(fitServer).checkFitness(10_000*itemBytes(32)))
	assert.ErrorContains(t, parseInfo(fitServer).checkFitness(100_000*itemBytes(32)), "its maxmemory is 8 MB")
	assert.ErrorContains(t, parseInfo(fitServer).checkFitness(10_000*itemBytes(1000)), "its maxmemory is 8 MB")
}

func TestAGuardThatCannotCheckRefuses(t *testing.T) {
	for line := range strings.Lines(fitServer) {
		assert.ErrorContains(t, parseInfo(strings.Replace(fitServer, line, "", 1)).checkFitness(100), "cannot tell", line)
	}
}

func TestARunInWhichKeysWereEvictedIsVoid(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer l.Close()
	go func() {
		_ = redcon.Serve(l, func(conn redcon.Conn, c redcon.Command) {
			if strings.EqualFold(string(c.Args[0]), "info") {
				conn.WriteBulkString(fitServer)
			} else {
				conn.WriteError("ERR unknown command")
			}
		}, nil, nil)
	}()
	s := &server{Client: redis.NewClient(&redis.Options{Addr: l.Addr().String()}), evicted: 3}
	defer s.Close()
	assert.NoError(t, s.checkNothingEvicted(t.Context()))
	s.evicted = 1
	assert.ErrorContains(t, s.checkNothingEvicted(t.Context()), "void, since the server evicted 2 keys")
}
