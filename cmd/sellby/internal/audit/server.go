package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/format"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/wire"
	"github.com/sellby-dev/sellby/engine/sweepmodel"
	"github.com/sellby-dev/sellby/server/resp"
)

// ErrInterrupted is the cause of a partial report after the context has ended.
var ErrInterrupted = errors.New("interrupted")

// maxProbedDatabases ends the search for databases on a server that would select any number.
const maxProbedDatabases = 1024

// A survey is the audit of a server, or of all the masters of its cluster.
type survey struct {
	*census
	began          time.Time
	scanned, total int64 // keys
	unreadable     int64
}

// Server audits every database, or only one that the target names. If it fails after it has begun
// to read keys, it returns a partial report beside the error, and else none.
func Server(ctx context.Context, t target.Target, o Options) (*Report, error) {
	cluster := wire.NewCluster(t)
	defer cluster.Close()
	explain := func(err error) error {
		if ctx.Err() != nil {
			return ErrInterrupted
		}
		return fmt.Errorf("%v: %s", t, t.Explain(err))
	}
	s := &survey{census: newCensus(o, t.String()), began: time.Now()}
	s.report.BytesBasis = "the server's own estimates, from MEMORY USAGE"
	masters, err := cluster.Masters(ctx)
	if err != nil {
		return nil, explain(err)
	}
	for _, m := range masters {
		n := &node{survey: s, conn: m, selected: t.Options().DB, index: len(s.nodes)}
		if err = n.read(ctx, !t.NamesDatabase()); err != nil {
			err = explain(err)
			break
		}
	}
	if err != nil && s.scanned == 0 {
		return nil, err
	}
	if s.unreadable > 0 {
		s.couldNotSee("The server refused to tell of " + format.Counted(s.unreadable, "key") + ", as it does for an ACL's key patterns or a slot that is moving.")
		s.report.Incomplete = true
	}
	s.report.Partial = err != nil
	report := s.finish()
	return &report, err
}

// A node is one server, with what it allows.
type node struct {
	*survey
	conn      *wire.Node
	index     int
	selected  int
	info      wire.Info
	ahead     time.Duration // of our clock
	questions []*question   // kept from batch to batch
	uncounted []*Key        // read, and not yet in the census

	hasExpireTime, hasSizes, hasFieldTTLs, hasOneDatabase, leavesIdleTimes bool
	// hidesUnmatched is set once a key that does not match was refused. No more are asked about, since each refusal is logged.
	hidesUnmatched bool
}

func (n *node) read(ctx context.Context, everyDatabase bool) error {
	if err := n.examine(ctx); err != nil {
		return err
	}
	if !everyDatabase || n.hasOneDatabase {
		n.total += n.keyspaceFigure(n.selected, "keys")
		return n.scan(ctx)
	}
	databases := n.databases()
	for _, db := range databases {
		n.total += n.keyspaceFigure(db, "keys")
	}
	for _, db := range databases {
		if db != n.selected {
			x := wire.Command("SELECT", strconv.Itoa(db))
			if err := n.conn.Ask(ctx, x); err != nil {
				return err
			}
			if x.Err != nil {
				n.noteUnselected(x.Err)
				return nil
			}
			n.selected = db
		}
		if err := n.scan(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (n *node) noteUnselected(refusal error) {
	if n.listsDatabases() || strings.HasPrefix(refusal.Error(), "NOPERM") { // else there are no more
		n.couldNotSee(fmt.Sprintf("The databases after %d, since SELECT is refused. If there are none in use, say so with -n 0.", n.selected))
		n.report.Incomplete = true
	}
}

func (n *node) listsDatabases() bool {
	_, listed := n.info["# Keyspace"]
	return listed
}

// databases returns those that hold keys or, without INFO, those that might.
func (n *node) databases() (numbers []int) {
	if !n.listsDatabases() {
		for db := range maxProbedDatabases {
			numbers = append(numbers, db)
		}
	}
	for name := range n.info {
		digits, found := strings.CutPrefix(name, "db")
		if db, err := strconv.Atoi(digits); found && err == nil {
			numbers = append(numbers, db)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// keyspaceFigure reads a line of INFO such as "db0:keys=5,expires=1". It returns 0 for what is not shown.
func (n *node) keyspaceFigure(db int, name string) int64 {
	for pair := range strings.SplitSeq(n.info["db"+strconv.Itoa(db)], ",") {
		if digits, found := strings.CutPrefix(pair, name+"="); found {
			figure, _ := strconv.ParseInt(digits, 10, 64)
			return figure
		}
	}
	return 0
}

// examine finds out what the server has and allows, by trying it.
func (n *node) examine(ctx context.Context) error {
	const probe = "sellby:audit"
	var (
		clock      = wire.Command("TIME")
		hello      = wire.Command("HELLO", "2")
		info       = wire.Command("INFO")
		hz         = wire.Command("CONFIG", "GET", "hz")
		effort     = wire.Command("CONFIG", "GET", "active-expire-effort")
		noTouch    = wire.Command("CLIENT", "NO-TOUCH", "ON")
		expireTime = wire.Command("PEXPIRETIME", probe)
		size       = wire.Command("MEMORY", "USAGE", probe)
		fieldTime  = wire.Command("HPEXPIRETIME", probe, "FIELDS", "1", probe)
	)
	if err := n.conn.Ask(ctx, clock); err != nil {
		return err
	}
	if err := n.conn.Ask(ctx, hello, info, hz, effort, noTouch, expireTime, size, fieldTime); err != nil {
		return err
	}
	n.info = wire.ParseInfo(info.Reply.Text)
	n.hasExpireTime, n.hasSizes, n.leavesIdleTimes = available(expireTime), available(size), noTouch.Err == nil
	n.hasFieldTTLs = fieldTime.Err == nil || !strings.HasPrefix(fieldTime.Err.Error(), "ERR unknown")
	software, version := wire.Entry(hello.Reply, "server"), wire.Entry(hello.Reply, "version")
	n.hasOneDatabase = software == "redis" && wire.Entry(hello.Reply, "mode") == "cluster" // Valkey's can have more
	if !n.hasSizes {
		n.couldNotSee("Sizes, since MEMORY USAGE is refused.")
	}
	if parts := clock.Reply.Items; len(parts) == 2 {
		n.ahead = time.Unix(integer(parts[0]), 1000*integer(parts[1])).Sub(clock.At)
	} else {
		n.couldNotSee("The server's clock, since TIME is refused: this machine's stands in.")
	}
	n.noteSettings(cmp.Or(n.info["hz"], wire.Entry(hz.Reply, "hz")), wire.Entry(effort.Reply, "active-expire-effort"))
	n.report.At = cmp.Or(n.report.At, clock.At.Add(n.ahead).UnixMilli())
	n.report.Software = cmp.Or(n.report.Software, target.Printable(cmp.Or(n.info.Software(), strings.TrimSpace(software+" "+version))))
	return nil
}

// available reports whether the server runs a command, though perhaps not on the key that it was tried with.
func available(x *wire.Exchange) bool {
	if x.Err == nil {
		return true
	}
	refusal := x.Err.Error()
	return strings.HasPrefix(refusal, "MOVED") || strings.HasPrefix(refusal, "ASK") ||
		strings.HasPrefix(refusal, "NOPERM") && strings.Contains(refusal, "key")
}

func (n *node) noteSettings(hz, effort string) {
	var s sweepmodel.Settings
	s.Hz, _ = strconv.Atoi(hz)
	s.Effort, _ = strconv.Atoi(effort)
	if s.Hz == 0 {
		n.couldNotSee("The server's hz, since INFO and CONFIG GET are refused: the forecast takes the default.")
	}
	if s.Effort == 0 {
		n.couldNotSee("The server's active-expire-effort, since CONFIG GET is refused: the forecast takes the default.")
	}
	s.Hz, s.Effort = cmp.Or(s.Hz, sweepmodel.Defaults.Hz), cmp.Or(s.Effort, sweepmodel.Defaults.Effort)
	n.nodes = append(n.nodes, s.Clamped())
}

// integer returns the number in a reply, or 0.
func integer(reply resp.Reply) int64 {
	n, _ := strconv.ParseInt(reply.Text, 10, 64)
	return n
}
