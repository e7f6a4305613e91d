package wire

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/sigurn/crc16"
)

const (
	hashSlots      = 16384
	probesPerBatch = 1000
)

// mastersByRedirection serves a user who may only read: it asks about one key of each slot, and notes where it is sent.
func (c *Cluster) mastersByRedirection(ctx context.Context) (masters []*Node, err error) {
	for probes := range slices.Chunk(slotProbes(), probesPerBatch) {
		if err := c.first.Ask(ctx, probes...); err != nil {
			return nil, err
		}
		for _, x := range probes {
			owner, _ := c.redirection(x, c.first)
			if x.Err == nil {
				owner = c.first
			}
			if owner == nil {
				return nil, fmt.Errorf("finding the nodes of a cluster needs CLUSTER SLOTS, or leave to read any key: %w", x.Err)
			}
			if !slices.Contains(masters, owner) {
				masters = append(masters, owner)
			}
		}
	}
	return masters, nil
}

func slotProbes() []*Exchange {
	probes, table := make([]*Exchange, hashSlots), crc16.MakeTable(crc16.CRC16_XMODEM)
	for n, found := 0, 0; found < hashSlots; n++ {
		key := "sellby:" + strconv.Itoa(n)
		slot := crc16.Checksum([]byte(key), table) % hashSlots
		if probes[slot] == nil {
			probes[slot] = Command("TYPE", key)
			found++
		}
	}
	return probes
}
