package linearizability

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
	"github.com/sellby-dev/sellby/server/resp"
)

var rounds = flag.Uint64("rounds", 3, "how many histories to check for each sweep and clock")

const (
	start      = 1_800_000_000_000
	clients    = 5
	operations = 200 // of each client
)

func TestConcurrentClientsAreLinearizable(t *testing.T) {
	for _, sweep := range []engine.Sweep{engine.SweepSampled, engine.SweepOrdered, engine.SweepRedis, engine.SweepOff} {
		for _, frozen := range []bool{true, false} {
			t.Run(fmt.Sprintf("%v/frozen=%v", sweep, frozen), func(t *testing.T) {
				for seed := range *rounds {
					history := record(t, engine.Config{Sweep: sweep, Frozen: frozen, Start: time.UnixMilli(start), Seed: seed})
					require.True(t, porcupine.CheckOperations(model, history), "%v", history)
				}
			})
		}
	}
}

// record runs clients side by side, half of them in memory and half over loopback.
func record(t *testing.T, config engine.Config) []porcupine.Operation {
	e := engine.New(config)
	defer e.Close()
	s, err := server.New(e, server.Config{})
	require.NoError(t, err)
	defer s.Close()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { _ = s.Serve(l) }() // a failure shows in the clients

	var (
		group     errgroup.Group
		order     atomic.Int64
		histories [clients][]porcupine.Operation
	)
	for id := range clients {
		dial := []func(string, string) (net.Conn, error){
			net.Dial, func(network, addr string) (net.Conn, error) { return s.Dial(t.Context(), network, addr) },
		}[id%2]
		conn, err := dial("tcp", l.Addr().String())
		require.NoError(t, err)
		defer conn.Close()
		c := client{conn, resp.NewReader(conn), rand.New(rand.NewPCG(config.Seed, uint64(id))), config.Frozen}
		group.Go(func() error {
			for range operations {
				call := order.Add(1)
				commands, replies, err := c.operate()
				if err != nil {
					return err
				}
				histories[id] = append(histories[id],
					porcupine.Operation{ClientId: id, Input: commands, Output: replies, Call: call, Return: order.Add(1)})
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())
	require.NoError(t, e.Check())
	return slices.Concat(histories[:]...)
}

type client struct {
	net.Conn
	replies *resp.Reader
	rng     *rand.Rand
	frozen  bool
}

const script = `local replies = {}
for i, line in ipairs(ARGV) do
	local words = {}
	for word in line:gmatch('%S+') do words[#words + 1] = word end
	replies[i] = redis.call(unpack(words))
end
return replies`

// operate makes a clock jump, a command, a transaction or a script.
func (c client) operate() (commands []command, replies []int64, err error) {
	if !c.frozen {
		commands = append(commands, command{line: now}) // the model cannot know the time otherwise
	}
	for range 1 + c.rng.IntN(3) {
		commands = append(commands, randomCommand(c.rng))
	}
	var results []resp.Reply
	switch kind := c.rng.IntN(10); {
	case kind == 0 && c.frozen:
		commands = []command{{line: setTime, n: start + c.rng.Int64N(40)}}
		results, err = c.ask(commands[0].words())
	case kind <= 1:
		commands = []command{{line: advance, n: c.rng.Int64N(10)}}
		results, err = c.ask(commands[0].words())
	case kind <= 5 && c.frozen:
		commands = commands[:1]
		results, err = c.ask(commands[0].words())
	case kind%2 == 0:
		requests := [][]string{{"MULTI"}}
		for _, command := range commands {
			requests = append(requests, command.words())
		}
		results, err = elements(c.ask(append(requests, []string{"EXEC"})...))
	default:
		request := []string{"EVAL", script, "0"}
		for _, command := range commands {
			request = append(request, strings.Join(command.words(), " "))
		}
		results, err = elements(c.ask(request))
	}
	for _, r := range results {
		replies = append(replies, number(r))
	}
	return commands, replies, err
}

func (c client) ask(requests ...[]string) ([]resp.Reply, error) {
	var w resp.Writer
	for _, words := range requests {
		w.Bulks(words...)
	}
	_, err := c.Write(w.Buf)
	replies := make([]resp.Reply, len(requests))
	for i := 0; i < len(replies) && err == nil; i++ {
		replies[i], err = c.replies.Read()
		if replies[i].Kind == resp.Error {
			err = fmt.Errorf("%q: %s", requests[i], replies[i].Text)
		}
	}
	return replies, err
}

// elements unwraps the last reply.
func elements(replies []resp.Reply, err error) ([]resp.Reply, error) {
	return replies[len(replies)-1].Items, err
}

// number reads a reply as the model has it.
func number(r resp.Reply) int64 {
	switch {
	case r.IsNull():
		return null
	case r.Kind == resp.Status:
		return 1
	case len(r.Items) == 1:
		return number(r.Items[0])
	case len(r.Items) == 2: // of TIME
		return number(r.Items[0])*1000 + number(r.Items[1])/1000
	}
	n, err := strconv.ParseInt(r.Text, 10, 64)
	if err != nil {
		return forever // which no command gives
	}
	return n
}
