package keyspace

import (
	"slices"
	"strings"
	"sync"
)

// An Operation is a small handle for a command's name, so that every key can
// afford to note which command set its TTL. The zero Operation is the Go API.
type Operation uint32

var operations = struct {
	sync.Mutex
	names []string
}{names: []string{"", unknownOperation: "unknown"}}

// NewOperation returns the handle of a command's name.
func NewOperation(name string) Operation {
	operations.Lock()
	defer operations.Unlock()
	if i := slices.Index(operations.names, name); i >= 0 {
		return Operation(i)
	}
	operations.names = append(operations.names, name)
	return Operation(len(operations.names) - 1)
}

// A Caller is who makes the calls that follow. The zero Caller is the Go API.
type Caller struct {
	Operation Operation
	Client    int64
	NoTouch   bool // its calls reset no idle time
	// KeepsExpired has its reads pass over an expired key, and leave it. Such a caller must not write.
	KeepsExpired bool
}

// SetCaller says who makes the calls that follow, for the history.
func (core *Core) SetCaller(caller Caller) {
	core.origin = origin{caller.Client, caller.Operation}
	core.noTouch, core.keepsExpired = caller.NoTouch, caller.KeepsExpired
	core.reclaimedBefore = core.reclaimed
}

// An Origin is a command, in upper case, and its client.
type Origin struct {
	Command string
	Client  int64
}

type origin struct {
	client int64
	op     Operation
}

// A packed origin has 32 bits. A command or a client whose id does not fit is noted as unknown.
const (
	operationBits      = 10
	maxPackedOperation = 1<<operationBits - 1
	unknownOperation   = 1
	maxPackedClient    = 1<<(32-operationBits) - 1
)

func (o origin) pack() uint32 {
	if o.client > maxPackedClient {
		o.client = 0
	}
	if o.op > maxPackedOperation {
		o.op = unknownOperation
	}
	return uint32(o.client)<<operationBits | uint32(o.op)
}

func unpackOrigin(packed uint32) origin {
	return origin{int64(packed >> operationBits), Operation(packed & maxPackedOperation)}
}

func (o origin) export() Origin {
	operations.Lock()
	defer operations.Unlock()
	return Origin{strings.ToUpper(operations.names[o.op]), o.client}
}
