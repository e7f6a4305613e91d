package keyspace

import "github.com/sellby-dev/sellby/engine/internal/table"

const (
	// keyOverhead is about how many bytes a key takes beside its name and its value.
	keyOverhead = table.ItemOverhead + 2*table.ColumnOverhead
	// baseMemory is about what an engine takes once it holds anything.
	baseMemory = 16 << 10
)

// Memory is what engine.Memory describes.
type Memory struct {
	Used, Peak, Base, Dataset, Limit int64
	Keys                             int
}

// memory is what is remembered of the count.
type memory struct {
	peak   int64
	shrunk chan struct{} // nil until it is asked for
	high   int64         // the peak since the last signal on shrunk
}

func (core *Core) used() int64 {
	return baseMemory + int64(core.meter.Bytes) + int64(core.meter.Items)*keyOverhead
}

// Memory returns the count of bytes.
func (core *Core) Memory() Memory {
	used := core.used()
	return Memory{used, max(core.memory.peak, used), baseMemory, int64(core.meter.Bytes), int64(core.evictor.MaxMemory), core.meter.Items}
}

// SizeOf returns the part of the count that belongs to a key that is not open.
func SizeOf(it Item) int { return keyOverhead + it.Size() }

// Shrunk returns the channel that engine.Engine.Shrunk describes.
func (core *Core) Shrunk() <-chan struct{} {
	if core.memory.shrunk == nil {
		core.memory.shrunk = make(chan struct{}, 1)
		core.memory.high = core.used()
	}
	return core.memory.shrunk
}

func (core *Core) reportShrinkage() {
	const worthTelling = 4 << 20
	m := &core.memory
	if m.shrunk == nil {
		return
	}
	used := core.used()
	m.high = max(m.high, used)
	if m.high-used >= max(m.high/4, worthTelling) {
		m.high = used
		select {
		case m.shrunk <- struct{}{}:
		default:
		}
	}
}
