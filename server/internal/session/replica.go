package session

import (
	"math"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]handler{
		"role":      role,
		"replicaof": replicaOf,
		"slaveof":   replicaOf,
	})
}

// A master is whom a replica says it follows. It is never contacted.
type master struct {
	host string
	port int
}

var defaultMaster = master{"127.0.0.1", 0}

// onReplica reports whether the server is a replica to this client.
func (s *Session) onReplica() bool {
	return s.hub.replica || s.hub.demotedPort != 0 && s.hub.demotedPort == s.port
}

// role names the server's role. Redis has two words for a replica.
func (s *Session) role(replica string) string {
	if s.onReplica() {
		return replica
	}
	return "master"
}

// setReplica changes the role. A blocked write must not take place on a replica, so it ends.
func (h *Hub) setReplica(replica bool) {
	h.replica = replica
	for _, s := range h.all() {
		if replica && s.waiter != nil && s.waiter.cmd.Is(spec.Write) {
			h.waiting.release(h.tx, s, failure("UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)"))
		}
	}
}

func role(c *call) error {
	if c.hub.sentinel != nil {
		c.W.Array(2)
		c.W.Bulk("sentinel")
		c.W.Bulks(c.hub.sentinel.name)
		return nil
	}
	if !c.onReplica() {
		c.W.Array(3)
		c.IntEntry("master", 0)
		c.W.Array(0)
		return nil
	}
	c.W.Array(5)
	c.W.Bulk("slave")
	c.IntEntry(c.hub.master.host, int64(c.hub.master.port))
	if c.hub.replica {
		c.IntEntry("connect", -1)
	} else {
		c.IntEntry("connected", 0) // to the other port, whose data it has
	}
	return nil
}

func replicaOf(c *call) error {
	if c.Cluster {
		return failure("ERR REPLICAOF not allowed in cluster mode.")
	}
	if strings.EqualFold(c.Words[1], "no") && strings.EqualFold(c.Words[2], "one") {
		c.hub.setReplica(false)
		return c.OK(nil)
	}
	const errPort failure = "ERR Invalid master port"
	m := master{c.label("A host name"), c.IntFrom(0, errPort)}
	if m.port > math.MaxUint16 {
		c.Fail(errPort)
	}
	if err := c.Done(); err != nil {
		return err
	}
	c.hub.master = m
	c.hub.setReplica(true)
	return c.OK(nil)
}
