package conformance

import (
	"errors"
	"net"
	"time"

	"github.com/sellby-dev/sellby/conformance/internal/transcript"
	"github.com/sellby-dev/sellby/server/resp"
)

// patience bounds every wait, so that a hang is a failure.
const patience = 10 * time.Second

// A client is a connection whose replies are read as they come, so that one can tell whether any is waiting.
type client struct {
	conn    net.Conn
	replies chan resp.Reply
	sent    [][]string // the commands not yet answered
	sorter  transcript.Sorter
}

func newClient(conn net.Conn) *client {
	c := &client{conn: conn, replies: make(chan resp.Reply, 64)}
	go func() {
		defer close(c.replies)
		for reader := resp.NewReader(conn); ; {
			reply, err := reader.Read()
			if err != nil {
				return
			}
			c.replies <- reply
		}
	}()
	return c
}

func (c *client) close() {
	_ = c.conn.Close()
	for range c.replies {
	}
}

func (c *client) send(commands ...[]string) {
	var w resp.Writer
	for _, words := range commands {
		w.Bulks(words...)
	}
	c.sent = append(c.sent, commands...)
	_, _ = c.conn.Write(w.Buf) // a failure shows in the reply
}

var (
	errClosed = errors.New("the connection was closed")
	errSilent = errors.New("no reply came")
)

// read returns the next reply or push. A failure is given as an error reply, which no expected one equals by chance.
func (c *client) read() resp.Reply {
	failure := errSilent
	select {
	case reply, open := <-c.replies:
		failure = errClosed
		if open {
			if len(c.sent) > 0 {
				c.sorter.Sort(c.sent[0], reply)
				c.sent = c.sent[1:]
			}
			return reply
		}
	case <-time.After(patience):
		_ = c.conn.Close()
	}
	return resp.Reply{Token: resp.Token{Kind: resp.Error, Text: "(" + failure.Error() + ")"}}
}

// pipeline sends commands together and returns their replies.
func (c *client) pipeline(commands ...[]string) []resp.Reply {
	c.send(commands...)
	replies := make([]resp.Reply, len(commands))
	for i := range replies {
		replies[i] = c.read()
	}
	return replies
}

func (c *client) do(words ...string) resp.Reply { return c.pipeline(words)[0] }

func texts(r resp.Reply) []string {
	all := make([]string, len(r.Items))
	for i, item := range r.Items {
		all[i] = item.Text
	}
	return all
}
