package command

import (
	"fmt"
	"net"
	"strings"

	"github.com/sigurn/crc16"
)

func init() {
	register("connection", []row{
		{"cluster|info", 2, stale, noKeys, base, inCluster(clusterInfo)},
		{"cluster|myid", 2, stale, noKeys, base, inCluster(clusterMyID)},
		{"cluster|keyslot", 3, stale, noKeys, base, inCluster(clusterKeySlot)},
		{"cluster|nodes", 2, stale, noKeys, base, inCluster(clusterNodes)},
		{"cluster|slots", 2, anyState, noKeys, base, inCluster(clusterSlots)},
		{"cluster|shards", 2, anyState, noKeys, v7_0, inCluster(clusterShards)},
		{"readonly", 1, anyState | fast, noKeys, base, inCluster(acknowledge)},
		{"readwrite", 1, anyState | fast, noKeys, base, inCluster(acknowledge)},
		{"asking", 1, fast, noKeys, base, inCluster(acknowledge)},
	})
}

const (
	slotCount = 16384
	noSlot    = -1

	errCrossSlot failure = "CROSSSLOT Keys in request don't hash to the same slot"
)

var slotChecksum = crc16.MakeTable(crc16.CRC16_XMODEM)

// hashTag returns what stands between a key's first braces, and before them, if the former is not empty.
func hashTag(key string) (before, tag string, ok bool) {
	before, after, _ := strings.Cut(key, "{")
	tag, _, closed := strings.Cut(after, "}")
	return before, tag, closed && tag != ""
}

// slotOf hashes a key, or only its tag.
func slotOf(key string) int {
	if _, tag, ok := hashTag(key); ok {
		key = tag
	}
	return int(crc16.Checksum([]byte(key), slotChecksum)) % slotCount
}

// sameSlot reports whether a command's keys are all in *slot, which the first key sets if it is noSlot.
func sameSlot(slot *int, cmd *command, words []string) bool {
	for _, key := range cmd.keys.appendKeys(nil, words) {
		if *slot == noSlot {
			*slot = slotOf(key)
		} else if *slot != slotOf(key) {
			return false
		}
	}
	return true
}

// checkSlots refuses a command, or at EXEC a transaction, whose keys are in several slots.
func (s *Session) checkSlots(cmd *command, words []string) error {
	if cmd.name == "sunsubscribe" { // Redis lets a client leave any channels at once
		return nil
	}
	requests, slot := []request{{cmd: cmd, words: words}}, noSlot
	if cmd.name == "exec" && s.transaction != nil {
		requests = s.transaction.queued
	}
	for _, r := range requests {
		if !sameSlot(&slot, r.cmd, r.words) {
			return errCrossSlot
		}
	}
	return nil
}

func (h *Hub) notInCluster(what string) error {
	if h.config.Cluster {
		return failf("ERR %s is not allowed in cluster mode", what)
	}
	return nil
}

func inCluster(handler func(*call) error) func(*call) error {
	return func(c *call) error {
		if !c.hub.config.Cluster {
			return failure("ERR This instance has cluster support disabled")
		}
		return handler(c)
	}
}

func acknowledge(c *call) error    { return c.ok(nil) }
func clusterMyID(c *call) error    { return c.bulk(c.hub.runID(), nil) }
func clusterKeySlot(c *call) error { return c.count(slotOf(c.next()), nil) }

// endpoint is the address at which this client reaches the only node.
func (c *call) endpoint() (host string, port int) {
	addr, ok := c.hub.current.peer.LocalAddr().(*net.TCPAddr) // a script has no peer of its own
	if !ok {
		addr = c.hub.addr()
	}
	return addr.IP.String(), addr.Port
}

func clusterInfo(c *call) error {
	c.w.Verbatim("txt", fmt.Sprintf("cluster_state:ok\r\ncluster_slots_assigned:%d\r\ncluster_slots_ok:%[1]d\r\n"+
		"cluster_slots_pfail:0\r\ncluster_slots_fail:0\r\ncluster_known_nodes:1\r\ncluster_size:1\r\n"+
		"cluster_current_epoch:0\r\ncluster_my_epoch:0\r\n", slotCount))
	return nil
}

func clusterNodes(c *call) error {
	host, port := c.endpoint()
	c.w.Verbatim("txt", fmt.Sprintf("%s %s:%d@0 myself,master - 0 0 0 connected 0-%d\n", c.hub.runID(), host, port, slotCount-1))
	return nil
}

func clusterSlots(c *call) error {
	host, port := c.endpoint()
	c.w.Array(1)
	c.w.Array(3)
	c.w.Int(0)
	c.w.Int(slotCount - 1)
	if c.hub.version == base {
		c.w.Array(3)
	} else {
		c.w.Array(4)
		defer c.w.Map(0) // no other names for the node
	}
	c.intEntry(host, int64(port))
	c.w.Bulk(c.hub.runID())
	return nil
}

func clusterShards(c *call) error {
	host, port := c.endpoint()
	c.w.Array(1)
	c.w.Map(2)
	c.w.Bulk("slots")
	_ = array(c, []int{0, slotCount - 1}, nil, c.w.Int)
	c.w.Bulk("nodes")
	c.w.Array(1)
	c.w.Map(7)
	c.textEntry("id", c.hub.runID())
	c.intEntry("port", int64(port))
	c.textEntry("ip", host)
	c.textEntry("endpoint", host)
	c.textEntry("role", "master")
	c.intEntry("replication-offset", 0)
	c.textEntry("health", "online")
	return nil
}
