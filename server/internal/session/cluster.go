package session

import (
	"fmt"
	"net"
	"slices"

	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]handler{
		"cluster|info":            inCluster(clusterInfo),
		"cluster|myid":            inCluster(clusterMyID),
		"cluster|keyslot":         inCluster(clusterKeySlot),
		"cluster|nodes":           inCluster(clusterNodes),
		"cluster|slots":           inCluster(clusterSlots),
		"cluster|shards":          inCluster(clusterShards),
		"cluster|myshardid":       inCluster(clusterMyID), // the one node is its own shard
		"cluster|countkeysinslot": inCluster(clusterCountKeys),
		"cluster|getkeysinslot":   inCluster(clusterGetKeys),
		"readonly":                inCluster(acknowledge),
		"readwrite":               inCluster(acknowledge),
		"asking":                  inCluster(acknowledge),
	})
}

// AnswerClusterClients turns on the CLUSTER commands alone. The rules of a cluster go by Env.Cluster, which stays as it is.
func (h *Hub) AnswerClusterClients() { h.locked(func() { h.settings.Cluster = true }) }

func inCluster(handler func(*call) error) func(*call) error {
	return func(c *call) error {
		if !c.hub.settings.Cluster {
			return failure("ERR This instance has cluster support disabled")
		}
		return handler(c)
	}
}

func acknowledge(c *call) error    { return c.OK(nil) }
func clusterMyID(c *call) error    { return c.Bulk(c.hub.runID(), nil) }
func clusterKeySlot(c *call) error { return c.Count(spec.SlotOf(c.Next()), nil) }

func clusterCountKeys(c *call) error {
	slot := c.Int()
	if slot < 0 || slot >= spec.SlotCount {
		c.Fail(failure("ERR Invalid slot"))
	}
	return c.Count(len(c.keysIn(slot)), c.Err())
}

func clusterGetKeys(c *call) error {
	slot, count := c.Int(), c.Int()
	if slot < 0 || slot >= spec.SlotCount || count < 0 {
		c.Fail(failure("ERR Invalid slot or number of keys"))
	}
	if err := c.Done(); err != nil {
		return err
	}
	keys := c.keysIn(slot)
	return c.Bulks(keys[:min(count, len(keys))], nil)
}

// keysIn goes through all keys, since an index of slots would cost every write.
func (c *call) keysIn(slot int) []string {
	return slices.DeleteFunc(c.DB.Keys("*"), func(key string) bool { return spec.SlotOf(key) != slot })
}

// endpoint is the address at which this client reaches the only node.
func (c *call) endpoint() (host string, port int) {
	addr, ok := c.peer.LocalAddr().(*net.TCPAddr)
	if !ok {
		addr = c.hub.addr()
	}
	return addr.IP.String(), addr.Port
}

func clusterInfo(c *call) error {
	c.W.Verbatim("txt", fmt.Sprintf("cluster_state:ok\r\ncluster_slots_assigned:%d\r\ncluster_slots_ok:%[1]d\r\n"+
		"cluster_slots_pfail:0\r\ncluster_slots_fail:0\r\ncluster_known_nodes:1\r\ncluster_size:1\r\n"+
		"cluster_current_epoch:0\r\ncluster_my_epoch:0\r\n", spec.SlotCount))
	return nil
}

func clusterNodes(c *call) error {
	host, port := c.endpoint()
	c.W.Verbatim("txt", fmt.Sprintf("%s %s:%d@0 myself,master - 0 0 0 connected 0-%d\n", c.hub.runID(), host, port, spec.SlotCount-1))
	return nil
}

func clusterSlots(c *call) error {
	host, port := c.endpoint()
	c.W.Array(1)
	c.W.Array(3)
	c.W.Int(0)
	c.W.Int(spec.SlotCount - 1)
	if !c.Version.Has(spec.NodeMetadata) {
		c.W.Array(3)
	} else {
		c.W.Array(4)
		defer c.W.Map(0) // no other names for the node
	}
	c.IntEntry(host, int64(port))
	c.W.Bulk(c.hub.runID())
	return nil
}

func clusterShards(c *call) error {
	host, port := c.endpoint()
	c.W.Array(1)
	c.W.Map(2)
	c.W.Bulk("slots")
	_ = command.Array(&c.Call, []int{0, spec.SlotCount - 1}, nil, c.W.Int)
	c.W.Bulk("nodes")
	c.W.Array(1)
	c.W.Map(7)
	c.TextEntry("id", c.hub.runID())
	c.IntEntry("port", int64(port))
	c.TextEntry("ip", host)
	c.TextEntry("endpoint", host)
	c.TextEntry("role", "master")
	c.IntEntry("replication-offset", 0)
	c.TextEntry("health", "online")
	return nil
}
