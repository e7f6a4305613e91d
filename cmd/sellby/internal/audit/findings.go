package audit

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/format"
)

// A Finding is something that is worth a look, in a sentence.
type Finding struct {
	Kind string `json:"kind"`
	Text string `json:"text"`

	weight float64 // the share of the keyspace that it concerns, times its gravity
}

const (
	findingsOfAKind = 3
	// mistakeGravity is how much more a likely mistake weighs than what may be meant.
	mistakeGravity = 4
	// deadKeysGravity is low, since these keys do go in the end.
	deadKeysGravity = 0.1
	// Dead keys are a finding if they are such a part of the keyspace, and stay so long.
	notableStay      = 10 * time.Second
	notableDeadShare = 0.05
)

// findings returns the worst few of each kind, worst first.
func (r *Report) findings() []Finding {
	all := slices.Concat(r.lastingKeys(), r.cliffFindings(), r.suspectFindings(), r.deadKeys())
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Compare(b.weight, a.weight) })
	worst, ofKind := []Finding{}, map[string]int{}
	for _, f := range all {
		ofKind[f.Kind]++
		if ofKind[f.Kind] <= findingsOfAKind {
			worst = append(worst, f)
		}
	}
	return worst
}

func (r *Report) share(keys, bytes int64) float64 {
	return max(float64(keys)/float64(max(1, r.Keys)), float64(bytes)/float64(max(1, r.Bytes)))
}

// like describes keys of a group, with their size if that is known.
func like(keys int64, pattern string, bytes int64) string {
	text := format.Counted(keys, "key") + " like `" + pattern + "`"
	if bytes > 0 {
		text += " (" + format.Size(float64(bytes)) + ")"
	}
	return text
}

// agreeing returns the form of a verb that agrees with a count.
func agreeing(count int64, singular, plural string) string {
	if count == 1 {
		return singular
	}
	return plural
}

func (r *Report) lastingKeys() (found []Finding) {
	for _, g := range r.Groups {
		if g.NoExpiry == 0 {
			continue
		}
		text := like(g.NoExpiry, g.Pattern, g.NoExpiryBytes) + " never " + agreeing(g.NoExpiry, "expires", "expire")
		weight := r.share(g.NoExpiry, g.NoExpiryBytes)
		if g.FieldsUnseen {
			text += " unless by the TTLs of fields, which could not be read"
		}
		if g.LikelyLostTTL {
			text += ", though the other " + format.Count(g.Keys-g.NoExpiry) + " do: likely a lost TTL."
			found = append(found, Finding{"lost_ttl", text, mistakeGravity * weight})
		} else {
			found = append(found, Finding{"no_expiry", text + ".", weight})
		}
	}
	return found
}

func (r *Report) cliffFindings() (found []Finding) {
	for _, c := range r.Cliffs {
		largest := c.Groups[0]
		what := like(largest.Keys, c.Pattern, 0)
		if largest.Fields > largest.Keys {
			what = format.Counted(largest.Fields, "field") + " of keys like `" + c.Pattern + "`"
		}
		if others := c.Keys + c.Fields - max(largest.Keys, largest.Fields); others > 0 {
			what += " and " + format.Counted(others, "other")
		}
		when := "at " + format.Moment(c.At, r.At)
		if c.Seconds > 1 {
			when = fmt.Sprintf("in the %d seconds from %s", c.Seconds, format.Moment(c.At, r.At))
		}
		text := fmt.Sprintf("%s fall due %s. A jitter of %s would flatten that.", what, when, format.Span(c.Jitter))
		found = append(found, Finding{"cliff", text, min(1, r.share(c.Keys+c.Fields, 0))})
	}
	return found
}

// Reason says what is suspect about the keys.
func (s Suspect) Reason() string {
	switch s.Kind {
	case MillisAsSeconds:
		return fmt.Sprintf("a TTL of about %s, which looks like %s in milliseconds given as seconds", format.Span(1000*s.Intended), format.Span(s.Intended))
	case TimestampAsTTL:
		return "a TTL of decades or more, which looks like a timestamp given as a TTL"
	}
	return "fields whose TTL is longer than the key's"
}

func (r *Report) suspectFindings() (found []Finding) {
	for _, s := range r.Suspects {
		text := like(s.Keys, s.Pattern, 0) + " " + agreeing(s.Keys, "has", "have") + " " + s.Reason() + "."
		if s.Kind == MillisAsSeconds { // older keys have run down, and no longer show the sign
			text = "At least " + text
		}
		found = append(found, Finding{s.Kind, text, r.share(s.Keys, 0)})
	}
	return found
}

func (r *Report) deadKeys() (found []Finding) {
	if r.DeadKeys > 0 {
		text := fmt.Sprintf("%s (%s) had already expired when the file was saved.", format.Counted(r.DeadKeys, "key"), format.Size(float64(r.DeadBytes)))
		found = append(found, Finding{"dead_keys", text, deadKeysGravity * r.share(r.DeadKeys, r.DeadBytes)})
	}
	worst, stay := r.lastingBacklog()
	share := r.share(worst.DeadKeys(), 0)
	if share >= notableDeadShare && worst.DeadKeys() >= minCliff {
		text := fmt.Sprintf("At %s Redis will still hold about %s keys that have expired (%s), and over half of that %s later.",
			format.Moment(worst.At, r.At), format.Roughly(worst.DeadKeys()), format.Size(float64(worst.HeldBytes-worst.LiveBytes)), format.Span(stay))
		found = append(found, Finding{"sweep_lag", text, deadKeysGravity * share})
	}
	return found
}

// lastingBacklog returns the moment with the most dead keys of which half
// stay for long, and how long. A higher peak that soon drains does not hide it.
func (r *Report) lastingBacklog() (worst Moment, stay int64) {
	for i, m := range r.Forecast {
		until := m.At
		for _, later := range r.Forecast[i:] {
			if 2*later.DeadKeys() < m.DeadKeys() {
				break
			}
			until = later.At
		}
		if m.DeadKeys() > worst.DeadKeys() && until-m.At >= notableStay.Milliseconds() {
			worst, stay = m, until-m.At
		}
	}
	return worst, stay
}

// DeadKeys returns how many keys have expired and are still held.
func (m Moment) DeadKeys() int64 { return m.HeldKeys - m.LiveKeys }

// LostTTLs counts the keys that have no TTL in groups whose other keys mostly have one.
func (r *Report) LostTTLs() (keys int64) {
	for _, g := range r.Groups {
		if g.LikelyLostTTL {
			keys += g.NoExpiry
		}
	}
	return keys
}
