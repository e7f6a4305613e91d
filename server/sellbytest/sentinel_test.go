package sellbytest_test

import (
	"net"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/sellby-dev/sellby/server/sellbytest"
)

func TestAFailoverNamesTheOtherAddress(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Sentinel("mymaster"))
	sentinel := redis.NewSentinelClient(&redis.Options{Addr: srv.SentinelAddr()})
	defer sentinel.Close()
	master := func() string {
		addr := sentinel.GetMasterAddrByName(ctx, "mymaster").Val()
		return net.JoinHostPort(addr[0], addr[1])
	}
	write := func(addr string) error {
		return connect(t, &redis.Options{Addr: addr, MaxRetries: -1}).Incr(ctx, "n").Err()
	}
	replica := sentinel.Replicas(ctx, "mymaster").Val()[0]["name"]
	assert.Equal(t, srv.Addr(), master())
	assert.ErrorContains(t, write(replica), "READONLY")
	assert.ErrorContains(t, write(srv.SentinelAddr()), "unknown command")
	assert.ErrorContains(t, connect(t, &redis.Options{Addr: srv.Addr()}).Do(ctx, "SENTINEL", "MASTERS").Err(), "unknown command")
	assert.ErrorIs(t, sentinel.GetMasterAddrByName(ctx, "other").Err(), redis.Nil)

	switches := sentinel.Subscribe(ctx, "+switch-master")
	defer switches.Close()
	_, err := switches.Receive(ctx)
	require.NoError(t, err)
	srv.Failover()
	message, err := switches.ReceiveMessage(ctx)
	require.NoError(t, err)
	assert.Equal(t, strings.ReplaceAll("mymaster "+srv.Addr()+" "+replica, ":", " "), message.Payload)

	srv.Restart()
	assert.Equal(t, replica, master())
	assert.NoError(t, write(replica))
	assert.ErrorContains(t, write(srv.Addr()), "READONLY")

	srv.Reset()
	assert.Equal(t, srv.Addr(), master())
	assert.NoError(t, write(srv.Addr()))
}

func TestClientsFollowFailoversUnderLoad(t *testing.T) {
	t.Parallel()
	const writers, writes = 4, 200
	srv := sellbytest.Start(t, sellbytest.Sentinel("mymaster"))
	rdb := redis.NewFailoverClient(&redis.FailoverOptions{MasterName: "mymaster", SentinelAddrs: []string{srv.SentinelAddr()}, MaxRetries: 20})
	defer rdb.Close()
	var group errgroup.Group
	for w := range writers {
		group.Go(func() error {
			for i := range writes {
				if i == writes/2 {
					srv.Failover()
				}
				if err := rdb.Set(ctx, strconv.Itoa(w*writes+i), 1, 0).Err(); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())
	assert.Equal(t, writers*writes, srv.Len())
}
