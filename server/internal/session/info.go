package session

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/server/internal/acl"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/internal/usage"
)

func init() {
	handlers.Bind(map[string]handler{
		"info": info,
	})
}

// A report is the text of INFO. A figure that is not measured is left out, never made up.
type report struct {
	*call
	lines []byte
}

type section struct {
	title     string
	write     func(*report)
	onRequest bool // it is not among the default ones
}

var sections = []section{
	{title: "Server", write: (*report).server},
	{title: "Clients", write: (*report).clients},
	{title: "Memory", write: (*report).memory},
	{title: "Persistence", write: (*report).persistence},
	{title: "Stats", write: (*report).stats},
	{title: "Replication", write: (*report).replication},
	{title: "CPU", write: (*report).cpu},
	{title: "Modules", write: func(*report) {}},
	{title: "Commandstats", write: (*report).commandStats, onRequest: true},
	{title: "Errorstats", write: (*report).errorStats},
	{title: "Latencystats", write: (*report).latencyStats, onRequest: true},
	{title: "Cluster", write: (*report).cluster},
	{title: "Keyspace", write: (*report).keyspace},
}

func info(c *call) error {
	asked := c.Rest()
	if len(asked) > 1 && !c.Version.Has(spec.SeveralInfoSections) {
		return errSyntax
	}
	wants := func(name string) bool {
		return slices.ContainsFunc(asked, func(word string) bool { return len(name) == len(word) && strings.EqualFold(name, word) })
	}
	all, usual := wants("all") || wants("everything"), len(asked) == 0 || wants("default")
	r, offered := &report{c, c.hub.textBuffer()}, sections
	if c.hub.sentinel != nil {
		offered = sentinelSections
	}
	for _, s := range offered {
		if all || usual && !s.onRequest || wants(s.title) {
			r.lines = append(r.lines, "\r\n# "+s.title+"\r\n"...)
			s.write(r)
		}
	}
	c.W.Verbatim("txt", strings.TrimPrefix(string(r.lines), "\r\n"))
	return nil
}

func (r *report) text(name, value string) {
	r.lines = append(append(append(append(r.lines, name...), ':'), value...), "\r\n"...)
}
func (r *report) figure(name string, n int64) { r.text(name, strconv.FormatInt(n, 10)) }
func (r *report) total(name string, n int)    { r.figure(name, int64(n)) }

// zeros is for the counts of what never happens here, which monitoring tools expect.
func (r *report) zeros(names string) {
	for name := range strings.FieldsSeq(names) {
		r.text(name, "0")
	}
}

func (r *report) yes(name string, yes bool) {
	if yes {
		r.text(name, "1")
	} else {
		r.text(name, "0")
	}
}

func (r *report) server() {
	uptime, settings := time.Since(r.hub.started), r.hub.engine.Config()
	r.text("redis_version", r.hub.release())
	r.text("redis_mode", r.hub.mode())
	r.text("sellby_sweep", settings.Sweep.String())
	r.text("sellby_ttl_rounding", settings.Rounding.String())
	r.yes("sellby_clock_frozen", r.Tx.Frozen())
	r.figure("sellby_clock_offset_ms", time.Until(r.Tx.Now()).Round(time.Millisecond).Milliseconds())
	r.text("os", runtime.GOOS+" "+runtime.GOARCH)
	r.total("arch_bits", strconv.IntSize)
	r.total("process_id", os.Getpid())
	r.text("run_id", r.hub.runID())
	r.total("tcp_port", r.hub.addr().Port)
	r.figure("server_time_usec", r.Tx.Now().UnixMicro())
	r.total("uptime_in_seconds", int(uptime/time.Second))
	r.total("uptime_in_days", int(uptime/(24*time.Hour)))
	r.total("hz", r.hub.settings.Sweep().Hz)
	r.total("configured_hz", r.hub.settings.Sweep().Hz)
	r.zeros("io_threads_active")
}

func (r *report) clients() {
	r.total("connected_clients", len(r.hub.sessions))
	r.total("maxclients", r.hub.settings.MaxClients)
	r.total("blocked_clients", r.hub.count(func(s *Session) bool { return s.waiter != nil || s.paused }))
	r.total("clients_in_timeout_table", r.hub.count(func(s *Session) bool { return s.waiter != nil && s.waiter.Deadline > 0 }))
	r.total("total_blocking_keys", len(r.hub.waiting.queues))
	r.zeros("cluster_connections")
	r.total("tracking_clients", r.hub.tracking.Clients())
	r.total("pubsub_clients", r.hub.count((*Session).subscribed))
	r.total("watching_clients", r.hub.count(func(s *Session) bool { return s.watch.Len() > 0 }))
}

func (r *report) stats() {
	h, stats := r.hub, r.Tx.Stats()
	r.figure("total_connections_received", h.counts.accepted)
	r.figure("total_commands_processed", h.counts.commands)
	r.figure("total_net_input_bytes", h.counts.bytesIn)
	r.figure("total_net_output_bytes", h.counts.bytesOut)
	r.figure("rejected_connections", h.counts.rejected)
	r.figure("expired_subkeys", stats.ExpiredFields)
	r.figure("expired_keys", stats.ExpiredKeys)
	r.text("expired_stale_perc", fmt.Sprintf("%.2f", 100*stats.StaleShare))
	r.figure("expired_time_cap_reached_count", stats.SweepsCutShort)
	r.figure("expire_cycle_cpu_milliseconds", stats.SweepTime.Milliseconds())
	r.figure("evicted_keys", stats.EvictedKeys)
	r.figure("keyspace_hits", stats.Hits)
	r.figure("keyspace_misses", stats.Misses)
	r.total("pubsub_channels", h.broker.Count(pubsub.Channel))
	r.total("pubsub_patterns", h.broker.Count(pubsub.Pattern))
	r.total("pubsubshard_channels", h.broker.Count(pubsub.Shard))
	r.total("tracking_total_keys", h.tracking.Keys())
	r.figure("total_error_replies", h.counts.errors.Total)
	r.figure("acl_access_denied_auth", h.counts.denied[acl.Auth])
	r.figure("acl_access_denied_cmd", h.counts.denied[acl.Command])
	r.figure("acl_access_denied_key", h.counts.denied[acl.Key])
	r.figure("acl_access_denied_channel", h.counts.denied[acl.Channel])
	r.zeros("sync_full sync_partial_ok sync_partial_err total_net_repl_input_bytes total_net_repl_output_bytes " +
		"evicted_clients latest_fork_usec total_forks migrate_cached_sockets slave_expires_tracked_keys")
	r.total("sellby_faults_fired", h.faults.TotalFired())
}

func (r *report) replication() {
	r.text("role", r.role("slave"))
	if r.onReplica() {
		r.text("master_host", r.hub.master.host)
		r.total("master_port", r.hub.master.port)
		r.text("master_link_status", map[bool]string{true: "down", false: "up"}[r.hub.replica]) // a Sentinel's replica has its master's data
		r.yes("slave_read_only", true)
	}
	r.text("master_replid", r.hub.runID())
	r.zeros("connected_slaves master_repl_offset repl_backlog_active repl_backlog_histlen")
}

func (r *report) cpu() {
	if user, system, ok := usage.CPU(); ok {
		r.text("used_cpu_sys", fmt.Sprintf("%.6f", system.Seconds()))
		r.text("used_cpu_user", fmt.Sprintf("%.6f", user.Seconds()))
	}
}

func (r *report) cluster() { r.yes("cluster_enabled", r.Cluster) }

func (r *report) keyspace() {
	for i := range r.Tx.Databases() {
		if c := r.Tx.DB(i).Census(); c.Keys > 0 {
			line := "keys=" + strconv.Itoa(c.Keys) + ",expires=" + strconv.Itoa(c.VolatileKeys) + ",avg_ttl=" + strconv.FormatInt(c.MeanTTLMillis, 10)
			if r.Version.Has(spec.VolatileHashCount) {
				line += ",subexpiry=" + strconv.Itoa(c.VolatileHashes)
			}
			r.text("db"+strconv.Itoa(i), line)
		}
	}
}
