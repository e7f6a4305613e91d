// Package tracking tells clients when keys that they may have cached change.
// Nothing in it is safe for concurrent use: the engine's lock guards it.
package tracking

import (
	"maps"
	"slices"
	"strings"
)

// MaxKeys is the most keys that are remembered. Past it, some are invalidated to make room.
const MaxKeys = 1_000_000

// Options are those of CLIENT TRACKING ON.
type Options struct {
	Broadcast, OptIn, OptOut, NoLoop bool
	Redirect                         int64
	Prefixes                         []string
}

// A Client is a connection that has tracking on.
type Client struct {
	Options
	// Invalidate takes the keys that changed, or nil for all. It must not wait, or keep them.
	Invalidate func(keys []string)

	keys    map[string]struct{} // that it has read, or in broadcast mode that it is yet to be told of
	pending bool                // in Table.pending
}

// A Table knows which clients to tell about which keys. Like Redis's, it takes
// no account of databases. The zero Table is empty.
type Table struct {
	clients      map[*Client]struct{}
	broadcasting []*Client
	pending      []*Client
	readers      map[string]map[*Client]struct{}
}

// Clients returns the number of clients.
func (t *Table) Clients() int { return len(t.clients) }

// Keys returns the number of keys remembered.
func (t *Table) Keys() int { return len(t.readers) }

// Add starts tracking for a client.
func (t *Table) Add(c *Client) {
	if t.clients == nil {
		t.clients, t.readers = map[*Client]struct{}{}, map[string]map[*Client]struct{}{}
	}
	t.clients[c], c.keys = struct{}{}, map[string]struct{}{}
	if c.Broadcast {
		t.broadcasting = append(t.broadcasting, c)
	}
}

// Remove ends tracking for a client.
func (t *Table) Remove(c *Client) {
	for key := range c.keys {
		delete(t.readers[key], c)
		if len(t.readers[key]) == 0 {
			delete(t.readers, key)
		}
	}
	clear(c.keys)
	delete(t.clients, c)
	t.broadcasting = slices.DeleteFunc(t.broadcasting, func(other *Client) bool { return other == c })
}

// Read notes that a client, which is not in broadcast mode, has read a key.
func (t *Table) Read(c *Client, key string) {
	if _, ok := c.keys[key]; ok {
		return
	}
	key = strings.Clone(key)
	if t.readers[key] == nil {
		t.makeRoom()
		t.readers[key] = map[*Client]struct{}{}
	}
	t.readers[key][c], c.keys[key] = struct{}{}, struct{}{}
}

func (t *Table) makeRoom() {
	for key := range t.readers {
		if len(t.readers) < MaxKeys {
			return
		}
		t.tellReaders(key, nil)
	}
}

// Changed tells the readers of a key, once, and notes it for the next
// [Table.Broadcast]. by is the client that changed it, or nil.
func (t *Table) Changed(key string, by *Client) {
	t.tellReaders(key, by)
	for _, c := range t.broadcasting {
		if c.hears(by) && slices.ContainsFunc(c.Prefixes, func(p string) bool { return strings.HasPrefix(key, p) }) {
			c.keys[strings.Clone(key)] = struct{}{}
			if !c.pending {
				c.pending, t.pending = true, append(t.pending, c)
			}
		}
	}
}

func (c *Client) hears(by *Client) bool { return c != by || !c.NoLoop }

func (t *Table) tellReaders(key string, by *Client) {
	for c := range t.readers[key] {
		delete(c.keys, key)
		if c.hears(by) {
			c.Invalidate([]string{key})
		}
	}
	delete(t.readers, key)
}

// Broadcast tells each client in broadcast mode, in one message for each prefix, what has changed since the last call.
func (t *Table) Broadcast() {
	for _, c := range t.pending {
		keys := slices.Sorted(maps.Keys(c.keys))
		c.pending, c.keys = false, map[string]struct{}{}
		for _, prefix := range c.Prefixes {
			from, _ := slices.BinarySearch(keys, prefix)
			to := from
			for to < len(keys) && strings.HasPrefix(keys[to], prefix) {
				to++
			}
			if to > from {
				c.Invalidate(keys[from:to])
			}
		}
	}
	t.pending = nil
}

// InvalidateAll tells every client that any key may have changed.
func (t *Table) InvalidateAll() {
	clear(t.readers)
	for c := range t.clients {
		clear(c.keys)
		c.Invalidate(nil)
	}
}
