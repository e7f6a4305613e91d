package lab

import (
	"errors"
	"fmt"
	"strings"
)

// The memory that a load is taken to need. Redis and Valkey use about half as
// much, which leaves room for a table that doubles and for queued events.
const (
	bytesPerItem    = 192 // beside its value
	bytesForClients = 2 << 20
)

// itemBytes allows for an allocator that rounds a value's size up.
func itemBytes(valueBytes int) int { return bytesPerItem + 2*valueBytes }

// checkFitness refuses a server on which a load of so many bytes could do harm or
// give false figures, and one whose INFO does not show that it could not.
func (i info) checkFitness(loadBytes int) error {
	for _, name := range []string{"# Keyspace", "role", "cluster_enabled", "used_memory", "maxmemory", "evicted_keys"} {
		if _, shown := i[name]; !shown {
			return fmt.Errorf("its INFO lacks %q, so the lab cannot tell that it is safe to load", name)
		}
	}
	limit := i.figure("maxmemory")
	needed := i.figure("used_memory") + bytesForClients + Figure(loadBytes)
	switch {
	case i.holdsKeys():
		return errors.New("it holds keys, and the lab runs only on an empty server")
	case i["cluster_enabled"] != "0":
		return errors.New("it is a node of a cluster, and the lab runs only on a standalone server")
	case i["role"] != "master":
		return errors.New("it is a replica, which takes no writes")
	case i["sellby_clock_frozen"] == "1":
		return errors.New("its clock is frozen, so nothing would expire: send it SELLBY RESUME")
	case limit != 0 && !(needed < limit):
		return fmt.Errorf("the load may need %.0f MB, and its maxmemory is %.0f MB: raise that, or lower --keys or --value-size", needed/(1<<20), limit/(1<<20))
	}
	return nil
}

func (i info) holdsKeys() bool {
	for name, census := range i {
		if strings.HasPrefix(name, "db") && strings.HasPrefix(census, "keys=") && !strings.HasPrefix(census, "keys=0") {
			return true
		}
	}
	return false
}
