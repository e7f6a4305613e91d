package command

import (
	"math"
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	register("admin", []row{
		{"role", 1, noScript | anyState | fast, noKeys, base, role},
		{"replicaof", 3, admin | noScript | stale, noKeys, base, replicaOf},
		{"slaveof", 3, admin | noScript | stale, noKeys, base, replicaOf},
	})
}

const errReadOnly failure = "READONLY You can't write against a read only replica."

// A master is whom a replica says it follows. It is never contacted.
type master struct {
	host string
	port int
}

var defaultMaster = master{"127.0.0.1", 0}

// role names the server's role. Redis has two words for a replica.
func (h *Hub) role(replica string) string {
	if h.replica {
		return replica
	}
	return "master"
}

// setReplica changes the role. A blocked write must not take place on a replica, so it ends.
func (h *Hub) setReplica(tx *engine.Tx, replica bool) {
	h.replica = replica
	for _, s := range h.registry.all() {
		if replica && s.waiter != nil && s.waiter.cmd.is(write) {
			h.waiting.release(tx, s, failure("UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)"))
		}
	}
}

func role(c *call) error {
	if !c.hub.replica {
		c.w.Array(3)
		c.intEntry("master", 0)
		c.w.Array(0)
		return nil
	}
	c.w.Array(5)
	c.w.Bulk("slave")
	c.intEntry(c.hub.master.host, int64(c.hub.master.port))
	c.intEntry("connect", -1)
	return nil
}

func replicaOf(c *call) error {
	if c.hub.config.Cluster {
		return failure("ERR REPLICAOF not allowed in cluster mode.")
	}
	if strings.EqualFold(c.words[1], "no") && strings.EqualFold(c.words[2], "one") {
		c.hub.setReplica(c.tx, false)
		return c.ok(nil)
	}
	const errPort failure = "ERR Invalid master port"
	m := master{c.label("A host name"), c.intFrom(0, errPort)}
	if m.port > math.MaxUint16 {
		c.fail(errPort)
	}
	if err := c.done(); err != nil {
		return err
	}
	c.hub.master = m
	c.hub.setReplica(c.tx, true)
	return c.ok(nil)
}
