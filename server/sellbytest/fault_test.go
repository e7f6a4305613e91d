package sellbytest_test

import (
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/sellbytest"
)

func TestACountedFaultSparesTheHandshake(t *testing.T) {
	t.Parallel()
	srv, fault := sellbytest.Start(t, sellbytest.Password("p")), sellbytest.Fault{Times: 1, Error: "no"}
	srv.AddFault(fault)
	assert.Zero(t, srv.Fired(fault))
	rdb := connect(t, &redis.Options{Dialer: srv.Dial, Password: "p", DB: 2, ClientName: "app"})
	assert.EqualError(t, rdb.Ping(ctx).Err(), "ERR no")
	assert.NoError(t, rdb.Ping(ctx).Err())

	srv.AddFault(fault)
	assert.EqualError(t, rdb.ClientID(ctx).Err(), "ERR no", "the handshake is over")
	srv.Restart()
	assert.Equal(t, 2, srv.Fired(fault))
	assert.Contains(t, rdb.Info(ctx, "stats").Val(), "sellby_faults_fired:2\r\n")
}

func TestAFaultOnEvalMeetsAScriptOnceWhetherCachedOrNot(t *testing.T) {
	t.Parallel()
	srv, script := sellbytest.Start(t), redis.NewScript("return 1")
	rdb := connect(t, &redis.Options{Dialer: srv.Dial})
	for _, sent := range []string{"eval", "evalsha"} {
		srv.AddFault(sellbytest.Fault{Command: "EVAL", Times: 1, Error: "no"})
		result := script.Run(ctx, rdb, nil)
		assert.EqualError(t, result.Err(), "ERR no")
		assert.Equal(t, sent, result.Name())
		require.NoError(t, script.Run(ctx, rdb, nil).Err())
	}
}

func TestAFaultThatCouldNeverFireIsRefused(t *testing.T) {
	t.Parallel()
	rdb := connect(t, &redis.Options{Dialer: sellbytest.Start(t).Dial})
	for _, filter := range [][]any{{"COMMAND", "gte"}, {"COMMAND", "client lst"}, {"COMMAND", ""}, {"COMMAND", "ping", "KEY", "k"}} {
		assert.Error(t, rdb.Do(ctx, append([]any{"SELLBY", "FAULT", "DROP"}, filter...)...).Err(), filter)
	}
	assert.Empty(t, rdb.Do(ctx, "SELLBY", "FAULT", "LIST").Val())
}
