package session

import (
	"fmt"
	"strconv"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	handlers.Bind(map[string]handler{
		"sentinel|get-master-addr-by-name": sentinelMasterAddr,
		"sentinel|master":                  aboutMaster(sentinelMaster),
		"sentinel|masters":                 sentinelMasters,
		"sentinel|replicas":                aboutMaster(sentinelReplicas),
		"sentinel|slaves":                  aboutMaster(sentinelReplicas),
		"sentinel|sentinels":               aboutMaster(sentinelOthers),
		"sentinel|ckquorum":                aboutMaster(sentinelQuorum),
		"sentinel|failover":                aboutMaster(sentinelFailover),
		"sentinel|myid":                    clusterMyID,
	})
}

// A sentinel says which of another hub's two ports is the master. That hub's engine is locked under the sentinel's.
type sentinel struct {
	name                    string
	watched                 *Hub
	host                    string // at which the latest client reached the sentinel, and so reaches both ports
	masterPort, replicaPort int
	failovers               int
}

var sentinelSections = []section{
	{title: "Server", write: (*report).server},
	{title: "Clients", write: (*report).clients},
	{title: "Sentinel", write: (*report).sentinel},
}

// BecomeSentinel makes a hub that has no clients yet the Sentinel of a server's two ports.
func (h *Hub) BecomeSentinel(name string, masterPort, replicaPort int) {
	h.locked(func() {
		h.sentinel = &sentinel{name: name, host: defaultMaster.host, masterPort: masterPort, replicaPort: replicaPort}
	})
}

// Watch gives a Sentinel the hub behind its two ports.
func (h *Hub) Watch(watched *Hub) {
	h.locked(func() {
		h.sentinel.watched = watched
		watched.locked(h.sentinel.assignRoles)
	})
}

func (t *sentinel) assignRoles() {
	t.watched.demotedPort, t.watched.master = t.replicaPort, master{t.host, t.masterPort}
}

// MasterPort returns the port that a Sentinel names.
func (h *Hub) MasterPort() (port int) {
	h.locked(func() { port = h.sentinel.masterPort })
	return port
}

// Failover has a Sentinel swap the roles of its two ports.
func (h *Hub) Failover() { h.locked(h.failover) }

// failover drops the clients of both ports, as a real Sentinel does, so that they ask again.
func (h *Hub) failover() {
	t := h.sentinel
	t.masterPort, t.replicaPort = t.replicaPort, t.masterPort
	t.failovers++
	t.watched.locked(func() {
		t.assignRoles()
		for _, s := range t.watched.all() {
			if s.port == t.masterPort || s.port == t.replicaPort {
				s.kill()
			}
		}
	})
	h.broker.Publish("+switch-master", fmt.Sprintf("%s %s %d %[2]s %[4]d", t.name, t.host, t.replicaPort, t.masterPort))
}

// topology returns the sentinel, with the host that suits this client.
func (c *call) topology() *sentinel {
	t := c.hub.sentinel
	t.host, _ = c.endpoint()
	return t
}

// aboutMaster is for a subcommand whose argument is the master's name.
func aboutMaster(reply func(*call, *sentinel) error) handler {
	return func(c *call) error {
		t := c.topology()
		if c.Next() != t.name {
			return failure("ERR No such master with that name")
		}
		return reply(c, t)
	}
}

func sentinelMasterAddr(c *call) error {
	t := c.topology()
	if c.Next() != t.name {
		c.W.NullArray()
		return nil
	}
	return c.Bulks([]string{t.host, strconv.Itoa(t.masterPort)}, nil)
}

func sentinelMasters(c *call) error {
	c.W.Array(1)
	return sentinelMaster(c, c.topology())
}

func sentinelMaster(c *call, t *sentinel) error {
	return c.describeNode(t.name, t.masterPort, "master", []engine.Pair{
		{Name: "config-epoch", Value: strconv.Itoa(t.failovers)},
		{Name: "num-slaves", Value: "1"},
		{Name: "num-other-sentinels", Value: "0"},
		{Name: "quorum", Value: "1"},
	})
}

func sentinelReplicas(c *call, t *sentinel) error {
	c.W.Array(1)
	return c.describeNode(fmt.Sprint(t.host, ":", t.replicaPort), t.replicaPort, "slave", []engine.Pair{
		{Name: "master-link-status", Value: "ok"},
		{Name: "master-host", Value: t.host},
		{Name: "master-port", Value: strconv.Itoa(t.masterPort)},
		{Name: "slave-priority", Value: "100"},
		{Name: "slave-repl-offset", Value: "0"},
	})
}

func (c *call) describeNode(name string, port int, role string, more []engine.Pair) error {
	t := c.hub.sentinel
	c.W.Map(6 + len(more))
	c.TextEntry("name", name)
	c.TextEntry("ip", t.host)
	c.TextEntry("port", strconv.Itoa(port))
	c.TextEntry("runid", t.watched.runID())
	c.TextEntry("flags", role)
	c.TextEntry("role-reported", role)
	for _, entry := range more {
		c.TextEntry(entry.Name, entry.Value)
	}
	return nil
}

func sentinelOthers(c *call, _ *sentinel) error { return c.Bulks(nil, nil) }

func sentinelQuorum(c *call, _ *sentinel) error {
	c.W.Status("OK 1 usable Sentinels. Quorum and failover authorization can be reached")
	return nil
}

func sentinelFailover(c *call, _ *sentinel) error {
	c.hub.failover()
	return c.OK(nil)
}

func (r *report) sentinel() {
	t := r.topology()
	r.total("sentinel_masters", 1)
	r.zeros("sentinel_tilt sentinel_running_scripts sentinel_scripts_queue_length")
	r.text("master0", fmt.Sprintf("name=%s,status=ok,address=%s:%d,slaves=1,sentinels=1", t.name, t.host, t.masterPort))
}
