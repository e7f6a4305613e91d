package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
	"github.com/sellby-dev/sellby/server/resp"
)

// maxRedirections ends the search for a key whose nodes point at each other.
const maxRedirections = 5

// A cluster is the target and any node that it redirects to. As redis-cli -c does, it
// goes by the redirections alone, since a user who may only read cannot ask for the slots.
type cluster struct {
	target target.Target
	first  *node
	nodes  map[string]*node
}

func newCluster(t target.Target) *cluster {
	first := newNode(t, t.Options().Addr)
	return &cluster{t, first, map[string]*node{first.addr: first}}
}

func (c *cluster) close() {
	for _, n := range c.nodes {
		n.close()
	}
}

// nodeAt returns a node that another has named. An empty host is that other's.
func (c *cluster) nodeAt(host, port string, namedBy *node) *node {
	ownHost, _, _ := net.SplitHostPort(namedBy.addr)
	addr := net.JoinHostPort(cmp.Or(strings.Trim(host, "[]"), ownHost), port)
	if c.nodes[addr] == nil {
		c.nodes[addr] = newNode(c.target, addr)
	}
	return c.nodes[addr]
}

// run gives each command its outcome, from the node that has its key.
func (c *cluster) run(ctx context.Context, commands []*exchange) {
	pipelines := map[*node][]*exchange{c.first: commands}
	for range 1 + maxRedirections {
		redirected := map[*node][]*exchange{}
		for n, pipeline := range pipelines {
			n.run(ctx, pipeline)
			for _, x := range pipeline {
				owner, asking := c.redirection(x, n)
				if asking {
					redirected[owner] = append(redirected[owner], command("ASKING"))
				}
				if owner != nil {
					redirected[owner] = append(redirected[owner], x)
				}
			}
		}
		pipelines = redirected
	}
}

// redirection reads a reply such as "MOVED 7629 10.0.0.2:6379". The owner is nil for any other.
func (c *cluster) redirection(x *exchange, from *node) (owner *node, asking bool) {
	if x.reply.Kind != resp.Error {
		return nil, false
	}
	words := strings.Fields(x.reply.Text)
	if len(words) != 3 || words[0] != "MOVED" && words[0] != "ASK" {
		return nil, false
	}
	addr := words[2]
	colon := strings.LastIndex(addr, ":") // an IPv6 address has no brackets here
	if colon < 0 {
		return nil, false
	}
	return c.nodeAt(addr[:colon], addr[colon+1:], from), words[0] == "ASK"
}

// masters returns the nodes that hold all the keys between them.
func (c *cluster) masters(ctx context.Context) ([]*node, error) {
	hello, slots := command("HELLO", "2"), command("CLUSTER", "SLOTS")
	c.first.run(ctx, []*exchange{hello}) // which every user may send
	if hello.err != nil && !strings.HasPrefix(hello.err.Error(), "ERR unknown command") {
		return nil, hello.err
	}
	if hello.err == nil && entry(hello.reply, "mode") != "cluster" {
		return []*node{c.first}, nil
	}
	c.first.run(ctx, []*exchange{slots})
	if slots.err != nil && hello.err != nil && strings.HasPrefix(slots.err.Error(), "ERR") { // an old standalone server
		return []*node{c.first}, nil
	}
	if slots.err != nil {
		return nil, fmt.Errorf("finding the nodes of a cluster needs CLUSTER SLOTS: %w", slots.err)
	}
	var masters []*node
	for _, span := range slots.reply.Items {
		if len(span.Items) < 3 || len(span.Items[2].Items) < 2 {
			return nil, errors.New("the reply to CLUSTER SLOTS names no master")
		}
		address := span.Items[2].Items
		if n := c.nodeAt(address[0].Text, address[1].Text, c.first); !slices.Contains(masters, n) {
			masters = append(masters, n)
		}
	}
	return masters, nil
}

// entry returns the text under a name in a map, or "".
func entry(reply resp.Reply, name string) string {
	for i := 0; i+1 < len(reply.Items); i += 2 {
		if reply.Items[i].Text == name {
			return reply.Items[i+1].Text
		}
	}
	return ""
}

// scan returns the keys that match a pattern, on all masters, sorted.
func (c *cluster) scan(ctx context.Context, pattern string) (keys []string, err error) {
	masters, err := c.masters(ctx)
	for _, n := range masters {
		for cursor := "0"; ; {
			x := command("SCAN", cursor, "MATCH", pattern, "COUNT", "1000")
			n.run(ctx, []*exchange{x})
			if len(x.reply.Items) != 2 {
				return nil, cmp.Or(x.err, errors.New("the reply to SCAN has no cursor"))
			}
			for _, key := range x.reply.Items[1].Items {
				keys = append(keys, key.Text)
			}
			cursor = x.reply.Items[0].Text
			if cursor == "0" {
				break
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), err // SCAN may repeat a key
}
