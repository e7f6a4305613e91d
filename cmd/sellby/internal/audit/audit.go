// Package audit finds what will go wrong with the TTLs of a keyspace: keys that never
// expire, TTLs that look mistaken, cliffs, and the dead keys that Redis will go on holding.
// It reads a server or a file once, in memory that does not grow with the number of keys.
package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
	"github.com/sellby-dev/sellby/engine/glob"
	"github.com/sellby-dev/sellby/engine/sweepmodel"
)

const (
	maxGroups = 200
	// OtherKeys is the pattern of the group that takes in the smallest ones.
	OtherKeys = "(other)"
)

// A Key is what an audit learns of one. Nothing of it is kept.
type Key struct {
	Node, DB   int
	Name, Type string
	Bytes      int64
	Deadline   int64 // 0 for none
	// FieldDeadlines are those of the fields that have one, out of so many Fields.
	FieldDeadlines []int64
	Fields         int
	// FieldsUnseen is set for a hash whose fields may have deadlines that could not be read.
	FieldsUnseen bool
	// Unmatched is set for a key that no pattern of the audit matches. Only its place and Deadline are known.
	Unmatched bool
}

// end returns when the key goes, by its own deadline or with its last field, or 0 if it never does.
func (k *Key) end() int64 {
	if k.Fields == 0 || len(k.FieldDeadlines) < k.Fields {
		return k.Deadline
	}
	last := slices.Max(k.FieldDeadlines)
	return min(last, cmp.Or(k.Deadline, last))
}

// Options say what to audit and how.
type Options struct {
	Match  []string // a key counts if it matches any of these, or there are none
	Redact bool
	Rate   int // the most keys to read from a server in a second, or 0
	// Progress is told now and then how much is done of a total, which is 0 if unknown.
	Progress func(done, total int64)
}

// A census takes in keys, and makes the report.
type census struct {
	Options
	report   Report
	nodes    []sweepmodel.Settings
	tree     patternTree
	calendar calendar
	sample   *sample // of the keys that match
	// swept is kept if there are patterns to match. It is of all keys, since all slow the sweep down.
	swept *sample
}

func newCensus(o Options, source string) *census {
	return &census{Options: o, report: Report{Source: source, Unseen: []string{}}, calendar: calendar{}, sample: newSample(), swept: newSample()}
}

func (c *census) matches(name string) bool {
	return len(c.Match) == 0 || slices.ContainsFunc(c.Match, func(pattern string) bool { return glob.Match(pattern, name) })
}

// couldNotSee notes a gap in the audit, once.
func (c *census) couldNotSee(sentence string) {
	if !slices.Contains(c.report.Unseen, sentence) {
		c.report.Unseen = append(c.report.Unseen, sentence)
	}
}

func (c *census) add(k *Key) {
	if len(c.Match) > 0 && k.Deadline != 0 {
		c.swept.add(k, nil)
	}
	if k.Unmatched {
		return
	}
	now, end := c.report.At, k.end()
	if end != 0 && end < now {
		c.report.DeadKeys++
		c.report.DeadBytes += k.Bytes
		c.sample.add(k, nil)
		return
	}
	t := c.tree.tallyOf(k.Name)
	t.keys++
	t.bytes += k.Bytes
	t.countType(k.Type, 1)
	t.noteDatabase(k.DB)
	for _, deadline := range k.FieldDeadlines {
		if deadline >= now {
			t.expiringFields++
		}
		if deadline >= now && (k.Deadline == 0 || deadline < k.Deadline) {
			c.calendar.add(deadline, t, load{fields: 1})
		}
	}
	if end == 0 {
		t.noExpiry++
		t.noExpiryBytes += k.Bytes
		t.fieldsUnseen = t.fieldsUnseen || k.FieldsUnseen
		return
	}
	t.shortest, t.longest = min(t.shortest, end-now), max(t.longest, end-now)
	t.countSuspects(k, end-now, now)
	if end == k.Deadline {
		c.calendar.add(end, t, load{keys: 1})
	}
	c.sample.add(k, t)
}

func (c *census) finish() Report {
	r := &c.report
	r.Groups, r.Suspects = []Group{}, []Suspect{}
	tallies := c.namedTallies()
	medians := c.sample.medianTTLs(r.At)
	for _, t := range tallies {
		r.Keys += t.keys
		r.Bytes += t.bytes
		r.NoExpiry += t.noExpiry
		r.Groups = append(r.Groups, t.group(medians[t]))
		r.Suspects = append(r.Suspects, t.listSuspects()...)
	}
	slices.SortStableFunc(r.Suspects, func(a, b Suspect) int { return cmp.Compare(b.Keys, a.Keys) })
	r.Cliffs = c.calendar.cliffs(r.At)
	c.forecast()
	r.Findings = r.findings()
	return *r
}

// namedTallies returns the groups' tallies, largest first, each with the pattern that the report shows.
func (c *census) namedTallies() []*tally {
	patterns := c.tree.patterns()
	for pattern, t := range patterns {
		t.pattern = target.Printable(pattern)
	}
	tallies := slices.SortedFunc(maps.Values(patterns), func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.bytes, a.bytes), cmp.Compare(b.keys, a.keys), cmp.Compare(a.pattern, b.pattern))
	})
	if c.Redact {
		for i, t := range tallies {
			t.pattern = fmt.Sprint("group#", i+1)
		}
	}
	if len(tallies) <= maxGroups {
		return tallies
	}
	other := tallies[maxGroups-1]
	other.pattern = OtherKeys
	for _, t := range tallies[maxGroups:] {
		other.absorb(t)
	}
	return tallies[:maxGroups]
}

func (t *tally) group(medianTTL *int64) Group {
	g := Group{
		Pattern: t.pattern, Keys: t.keys, Bytes: t.bytes, NoExpiry: t.noExpiry, NoExpiryBytes: t.noExpiryBytes,
		LikelyLostTTL:  t.noExpiry > 0 && 2*t.noExpiry < t.keys && t.pattern != OtherKeys,
		ExpiringFields: t.expiringFields, FieldsUnseen: t.fieldsUnseen,
		Types: map[string]int64{}, Databases: slices.Sorted(slices.Values(t.databases)),
	}
	for _, c := range t.types {
		g.Types[target.Printable(c.name)] = c.keys
	}
	if t.noExpiry < t.keys {
		g.TTL = &TTLSpread{t.shortest, medianTTL, t.longest}
	}
	return g
}
