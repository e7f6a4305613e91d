package wire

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

// A Cluster is the target and any node that it redirects to. As redis-cli -c does, it
// goes by the redirections alone, since a user who may only read cannot ask for the slots.
type Cluster struct {
	target target.Target
	first  *Node
	nodes  map[string]*Node
}

// NewCluster returns a cluster that connects when it is first asked. A standalone server is a cluster of one.
func NewCluster(t target.Target) *Cluster {
	first := newNode(t, t.Options().Addr)
	return &Cluster{t, first, map[string]*Node{first.addr: first}}
}

// Close closes the connections.
func (c *Cluster) Close() {
	for _, n := range c.nodes {
		n.close()
	}
}

// nodeAt returns a node that another has named. An empty host is that other's.
func (c *Cluster) nodeAt(host, port string, namedBy *Node) *Node {
	ownHost, _, _ := net.SplitHostPort(namedBy.addr)
	addr := net.JoinHostPort(cmp.Or(strings.Trim(host, "[]"), ownHost), port)
	if c.nodes[addr] == nil {
		c.nodes[addr] = newNode(c.target, addr)
	}
	return c.nodes[addr]
}

// Run gives each command its outcome, from the node that has its key.
func (c *Cluster) Run(ctx context.Context, commands []*Exchange) {
	pipelines := map[*Node][]*Exchange{c.first: commands}
	for range 1 + maxRedirections {
		redirected := map[*Node][]*Exchange{}
		for n, pipeline := range pipelines {
			n.run(ctx, pipeline)
			for _, x := range pipeline {
				owner, asking := c.redirection(x, n)
				if asking {
					redirected[owner] = append(redirected[owner], Command("ASKING"))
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
func (c *Cluster) redirection(x *Exchange, from *Node) (owner *Node, asking bool) {
	if x.Reply.Kind != resp.Error {
		return nil, false
	}
	words := strings.Fields(x.Reply.Text)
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

// Masters returns the nodes that hold all the keys between them.
func (c *Cluster) Masters(ctx context.Context) ([]*Node, error) {
	hello, slots := Command("HELLO", "2"), Command("CLUSTER", "SLOTS")
	c.first.run(ctx, []*Exchange{hello}) // which every user may send
	if hello.Err != nil && !strings.HasPrefix(hello.Err.Error(), "ERR unknown command") {
		return nil, hello.Err
	}
	if hello.Err == nil && Entry(hello.Reply, "mode") != "cluster" {
		return []*Node{c.first}, nil
	}
	c.first.run(ctx, []*Exchange{slots})
	if slots.Err != nil && hello.Err != nil && strings.HasPrefix(slots.Err.Error(), "ERR") { // an old standalone server
		return []*Node{c.first}, nil
	}
	if slots.Err != nil && strings.HasPrefix(slots.Err.Error(), "NOPERM") {
		return c.mastersByRedirection(ctx)
	}
	if slots.Err != nil {
		return nil, fmt.Errorf("finding the nodes of a cluster needs CLUSTER SLOTS: %w", slots.Err)
	}
	var masters []*Node
	for _, span := range slots.Reply.Items {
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

// Entry returns the text under a name in a map, or "".
func Entry(reply resp.Reply, name string) string {
	for i := 0; i+1 < len(reply.Items); i += 2 {
		if reply.Items[i].Text == name {
			return reply.Items[i+1].Text
		}
	}
	return ""
}

// Scan returns the keys that match a pattern, on all masters, sorted.
func (c *Cluster) Scan(ctx context.Context, pattern string) (keys []string, err error) {
	masters, err := c.Masters(ctx)
	for _, n := range masters {
		for cursor := "0"; ; {
			x := Command("SCAN", cursor, "MATCH", pattern, "COUNT", "1000")
			n.run(ctx, []*Exchange{x})
			if len(x.Reply.Items) != 2 {
				return nil, cmp.Or(x.Err, errors.New("the reply to SCAN has no cursor"))
			}
			for _, key := range x.Reply.Items[1].Items {
				keys = append(keys, key.Text)
			}
			cursor = x.Reply.Items[0].Text
			if cursor == "0" {
				break
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), err // SCAN may repeat a key
}
