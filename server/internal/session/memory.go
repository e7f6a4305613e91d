package session

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/script"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/internal/usage"
)

func init() {
	handlers.Bind(map[string]handler{"memory|stats": memoryStats, "memory|purge": memoryPurge})
	declarations.Bind(map[string]declaration{
		"eval": declaredInSource, "eval_ro": declaredInSource,
		"evalsha": declaredInCache, "evalsha_ro": declaredInCache,
		"fcall": declaredInLibrary, "fcall_ro": declaredInLibrary,
	})
}

// A declaration gives the flags of the program that a command names in its first argument.
type declaration = func(h *Hub, argument string) script.Flags

var declarations = spec.NewHandlers[declaration]()

func declaredInSource(_ *Hub, source string) script.Flags { return script.FlagsOf(source) }
func declaredInCache(h *Hub, digest string) script.Flags  { return flagsOf(h.scriptCache().Use(digest)) }
func declaredInLibrary(h *Hub, name string) script.Flags {
	return flagsOf(h.libraries().Function(name))
}

func flagsOf(p *script.Program) script.Flags {
	if p == nil {
		return script.Undeclared
	}
	return p.Flags
}

// needsMemory reports whether a program with some flags is refused whole when memory is full.
func needsMemory(flags script.Flags) bool {
	return !flags.Has(script.Undeclared | script.NoWrites | script.AllowOOM)
}

// takesMemory reports whether a client's command is one that is refused when memory is full.
func (s *Session) takesMemory(cmd *spec.Command, words []string) bool {
	if cmd.Is(spec.RunsQueue) && s.transaction != nil {
		return slices.ContainsFunc(s.transaction.queued, func(r request) bool { return s.takesMemory(r.cmd, r.words) })
	}
	if declared := declarations[cmd.Index]; declared != nil {
		return needsMemory(declared(s.hub, words[1]))
	}
	return cmd.Is(spec.DenyOOM)
}

// makeRoom evicts before a client's command, and notes whether memory is still full.
// Nothing is evicted from under a busy script, nor in a pause, nor on a replica, whose master would do that.
func (h *Hub) makeRoom() {
	if h.busy == nil && h.pause == nil {
		h.full = !h.replica && !h.tx.MakeRoom()
	}
}

// applyLimit passes the settings of eviction on to the engine.
func (h *Hub) applyLimit(limit frontend.Limit) {
	h.tx.SetLimit(limit)
	if limit != h.settings.Limit {
		h.full = limit.MaxMemory > 0 && h.tx.Memory().Used > int64(limit.MaxMemory)
	}
}

func (r *report) memory() {
	m := r.Tx.Memory()
	r.bytes("used_memory", m.Used)
	if resident, ok := r.hub.resident.Bytes(); ok {
		r.bytes("used_memory_rss", resident)
		r.text("mem_fragmentation_ratio", fmt.Sprintf("%.2f", float64(resident)/float64(m.Used)))
		r.figure("mem_fragmentation_bytes", resident-m.Used)
	}
	r.bytes("used_memory_peak", m.Peak)
	r.text("used_memory_peak_perc", fmt.Sprintf("%.2f%%", percent(m.Used, m.Peak)))
	r.figure("used_memory_overhead", m.Used-m.Dataset)
	r.figure("used_memory_startup", m.Base)
	r.figure("used_memory_dataset", m.Dataset)
	r.text("used_memory_dataset_perc", fmt.Sprintf("%.2f%%", percent(m.Dataset, m.Used-m.Base)))
	r.figure("allocator_allocated", usage.Heap())
	r.bytes("maxmemory", int64(r.hub.settings.Limit.MaxMemory))
	r.text("maxmemory_policy", engine.Eviction(r.hub.settings.Limit.Eviction).String())
	r.text("mem_allocator", runtime.Version())
	cached, libraries, functions := r.hub.scripts.count()
	r.total("number_of_cached_scripts", cached)
	r.total("number_of_functions", functions)
	r.total("number_of_libraries", libraries)
	r.zeros("mem_replication_backlog mem_clients_slaves mem_aof_buffer active_defrag_running lazyfree_pending_objects")
}

// bytes gives a size as a number, and as Redis writes it for people.
func (r *report) bytes(name string, n int64) {
	const units = "BKMGTP"
	r.figure(name, n)
	size, unit := float64(n), 0
	for size >= 1024 && unit < len(units)-1 {
		size /= 1024
		unit++
	}
	r.text(name+"_human", fmt.Sprintf("%.*f%c", 2*min(unit, 1), size, units[unit]))
}

func percent(part, whole int64) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func memoryPurge(c *call) error {
	debug.FreeOSMemory()
	return c.OK(nil)
}

func memoryStats(c *call) error {
	m := c.Tx.Memory()
	c.W.Map(9)
	c.IntEntry("peak.allocated", m.Peak)
	c.IntEntry("total.allocated", m.Used)
	c.IntEntry("startup.allocated", m.Base)
	c.IntEntry("overhead.total", m.Used-m.Dataset)
	c.IntEntry("keys.count", int64(m.Keys))
	c.IntEntry("keys.bytes-per-key", (m.Used-m.Base)/int64(max(m.Keys, 1)))
	c.IntEntry("dataset.bytes", m.Dataset)
	c.W.Bulk("dataset.percentage")
	c.W.Double(percent(m.Dataset, m.Used-m.Base))
	c.W.Bulk("peak.percentage")
	c.W.Double(percent(m.Used, m.Peak))
	return nil
}
