package inspect

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
	"github.com/sellby-dev/sellby/server/resp"
)

const defaultReadTimeout = 3 * time.Second

// An exchange is one command with its outcome.
type exchange struct {
	words []string
	reply resp.Reply
	err   error     // an error reply too
	at    time.Time // when the outcome was known
}

func command(words ...string) *exchange { return &exchange{words: words} }

// A refusal is an error reply.
type refusal string

func (r refusal) Error() string { return string(r) }

func (x *exchange) finish(reply resp.Reply, err error) {
	if err == nil && reply.Kind == resp.Error {
		err = refusal(reply.Text)
	}
	x.reply, x.err, x.at = reply, err, time.Now()
}

func failAll(pipeline []*exchange, err error) {
	for _, x := range pipeline {
		x.finish(resp.Reply{}, err)
	}
}

// A node is one server. It is not a go-redis client, whose pipelines tell
// neither when each reply came nor which command met a broken connection.
type node struct {
	target  target.Target
	addr    string
	timeout time.Duration // for each reply; negative for none
	conn    net.Conn      // nil until it is needed, and after a failure
	replies *resp.Reader
}

func newNode(t target.Target, addr string) *node {
	return &node{target: t, addr: addr, timeout: cmp.Or(t.Options().ReadTimeout, defaultReadTimeout)}
}

// run gives each command of a pipeline its outcome. No command that failed is sent again.
func (n *node) run(ctx context.Context, pipeline []*exchange) {
	for len(pipeline) > 0 {
		if err := n.connect(ctx); err != nil {
			failAll(pipeline, err)
			return
		}
		answered, err := n.send(ctx, pipeline)
		if err == nil {
			return
		}
		n.close()
		// A broken connection fails one command, and the server never came to the rest. A time-out has hit them all.
		failed := answered + 1
		if errors.Is(err, os.ErrDeadlineExceeded) {
			failed = len(pipeline)
		}
		failAll(pipeline[answered:failed], err)
		pipeline = pipeline[failed:]
	}
}

func (n *node) connect(ctx context.Context) error {
	if n.conn != nil {
		return nil
	}
	conn, err := n.target.Dial(ctx, n.addr)
	if err != nil {
		return err
	}
	n.conn, n.replies = conn, resp.NewReader(conn)
	greeting := n.greeting()
	_, err = n.send(ctx, greeting)
	for _, x := range greeting {
		err = cmp.Or(err, x.err)
	}
	if err != nil {
		n.close()
	}
	return err
}

// greeting returns the commands that a new connection starts with.
func (n *node) greeting() (commands []*exchange) {
	o := n.target.Options()
	switch {
	case o.Username != "":
		commands = append(commands, command("AUTH", o.Username, o.Password))
	case o.Password != "":
		commands = append(commands, command("AUTH", o.Password))
	}
	if o.DB != 0 {
		commands = append(commands, command("SELECT", strconv.Itoa(o.DB)))
	}
	if o.ClientName != "" {
		commands = append(commands, command("CLIENT", "SETNAME", o.ClientName))
	}
	return commands
}

// send returns how many commands were answered before the connection failed.
func (n *node) send(ctx context.Context, pipeline []*exchange) (answered int, err error) {
	conn := n.conn
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()
	var w resp.Writer
	for _, x := range pipeline {
		w.Bulks(x.words...)
	}
	n.extendDeadline()
	_, writeErr := conn.Write(w.Buf) // a server may have replied before it hung up
	for i, x := range pipeline {
		n.extendDeadline()
		reply, err := n.replies.Read()
		if err != nil {
			return i, cmp.Or(writeErr, err)
		}
		x.finish(reply, nil)
	}
	return len(pipeline), nil
}

func (n *node) extendDeadline() {
	if n.timeout > 0 {
		_ = n.conn.SetDeadline(time.Now().Add(n.timeout))
	}
}

func (n *node) close() {
	if n.conn != nil {
		_ = n.conn.Close()
		n.conn = nil
	}
}
