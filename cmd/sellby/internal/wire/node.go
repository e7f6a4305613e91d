// Package wire sends pipelines of commands to a server or the nodes of its cluster.
package wire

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

// An Exchange is one command with its outcome.
type Exchange struct {
	Words []string
	Reply resp.Reply
	Err   error     // an error reply too
	At    time.Time // when the outcome was known
}

// Command returns an exchange that is yet to be run.
func Command(words ...string) *Exchange { return &Exchange{Words: words} }

// A RefusalError is an error reply.
type RefusalError string

func (r RefusalError) Error() string { return string(r) }

func (x *Exchange) finish(reply resp.Reply, err error, at time.Time) {
	if err == nil && reply.Kind == resp.Error {
		err = RefusalError(reply.Text)
	}
	x.Reply, x.Err, x.At = reply, err, at
}

func failAll(pipeline []*Exchange, err error) {
	for _, x := range pipeline {
		x.finish(resp.Reply{}, err, time.Now())
	}
}

// A Node is one server. It is not a go-redis client, whose pipelines tell
// neither when each reply came nor which command met a broken connection.
type Node struct {
	target   target.Target
	addr     string
	timeout  time.Duration // for each read and write; negative for none
	conn     net.Conn      // nil until it is needed, and after a failure
	replies  *resp.Reader
	requests []byte    // the buffer of the last pipeline
	heard    time.Time // when bytes last came
}

func newNode(t target.Target, addr string) *Node {
	return &Node{target: t, addr: addr, timeout: cmp.Or(t.Options().ReadTimeout, defaultReadTimeout)}
}

// run gives each command of a pipeline its outcome. No command that failed is sent again.
func (n *Node) run(ctx context.Context, pipeline []*Exchange) {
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

// Addr returns the node's address.
func (n *Node) Addr() string { return n.addr }

// Ask runs a pipeline on one connection, and returns the failure of that connection. Refusals stay with their commands.
func (n *Node) Ask(ctx context.Context, pipeline ...*Exchange) error {
	err := n.connect(ctx)
	if err == nil {
		_, err = n.send(ctx, pipeline)
	}
	if err != nil {
		n.close()
	}
	return err
}

func (n *Node) connect(ctx context.Context) error {
	if n.conn != nil {
		return nil
	}
	conn, err := n.target.Dial(ctx, n.addr)
	if err != nil {
		return err
	}
	n.conn, n.replies = conn, resp.NewReader(n)
	greeting := n.greeting()
	_, err = n.send(ctx, greeting)
	for _, x := range greeting {
		err = cmp.Or(err, x.Err)
	}
	if err != nil {
		n.close()
	}
	return err
}

// greeting returns the commands that a new connection starts with.
func (n *Node) greeting() (commands []*Exchange) {
	o := n.target.Options()
	switch {
	case o.Username != "":
		commands = append(commands, Command("AUTH", o.Username, o.Password))
	case o.Password != "":
		commands = append(commands, Command("AUTH", o.Password))
	}
	if o.DB != 0 {
		commands = append(commands, Command("SELECT", strconv.Itoa(o.DB)))
	}
	if o.ClientName != "" {
		commands = append(commands, Command("CLIENT", "SETNAME", o.ClientName))
	}
	return commands
}

// send returns how many commands were answered before the connection failed.
func (n *Node) send(ctx context.Context, pipeline []*Exchange) (answered int, err error) {
	conn := n.conn
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()
	w := resp.Writer{Buf: n.requests[:0]}
	for _, x := range pipeline {
		w.Bulks(x.Words...)
	}
	n.requests = w.Buf
	n.extendDeadline()
	_, writeErr := conn.Write(w.Buf) // a server may have replied before it hung up
	for i, x := range pipeline {
		reply, err := n.replies.Read()
		if err != nil {
			return i, cmp.Or(writeErr, err)
		}
		x.finish(reply, nil, n.heard)
	}
	return len(pipeline), nil
}

// Read is the source of the node's replies.
func (n *Node) Read(p []byte) (int, error) {
	n.extendDeadline()
	size, err := n.conn.Read(p)
	n.heard = time.Now()
	return size, err
}

func (n *Node) extendDeadline() {
	if n.timeout > 0 {
		_ = n.conn.SetDeadline(time.Now().Add(n.timeout))
	}
}

func (n *Node) close() {
	if n.conn != nil {
		_ = n.conn.Close()
		n.conn = nil
	}
}
