package lab

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/format"
)

// singleRoundNoise is how far a lone figure is taken to stray either way. Identical runs can differ by half.
const singleRoundNoise = 1.25

// verdict sets each further jitter against the same server's first, and each further server against the first of all.
func (r Report) verdict() (sentences []string) {
	compared := false
	for _, results := range r.ByScenario() {
		results = slices.DeleteFunc(results, func(r Result) bool { return r.Status == Unsupported })
		for i, result := range results {
			if i == 0 {
				sentences = append(sentences, describe(result))
				continue
			}
			baseline := slices.IndexFunc(results[:i], func(earlier Result) bool { return earlier.Server == result.Server })
			sentences = append(sentences, compare(result, results[max(0, baseline)]))
			compared = true
		}
	}
	if compared && r.Rounds == 1 {
		sentences = append(sentences, "One round does not show the noise, so figures within half of each other count as alike. --rounds 5 measures it.")
	}
	return sentences
}

func describe(r Result) string {
	outcome := fmt.Sprintf("had reclaimed everything by %s after the last deadline", format.Millis(float64(r.Reclaim.Max)))
	if r.Status == TimedOut {
		outcome = fmt.Sprintf("had reclaimed only %s by %s after the last deadline", format.Percent(float64(r.percentReclaimed())), format.Millis(float64(r.Watched)))
	}
	return fmt.Sprintf("%s: %s %s, and kept a client waiting for up to %s.", r.Scenario, r.Name(), outcome, format.Millis(float64(r.Wait.Max)))
}

func compare(r, first Result) string {
	var better, worse, alike []string
	for _, m := range Measures {
		if m.resolution == 0 || !m.Matters([]Result{r, first}) {
			continue
		}
		ours, theirs := m.span(r), m.span(first)
		if m.ofShortfall {
			ours, theirs = theirs, ours
		}
		figures := fmt.Sprintf("%s (%s against %s)", m.Title, m.Describe(r), m.Describe(first))
		switch {
		case ours.Max+m.margin(r, first) < theirs.Min:
			better = append(better, figures)
		case theirs.Max+m.margin(first, r) < ours.Min:
			worse = append(worse, figures)
		case ours.Max.Known() && theirs.Max.Known():
			alike = append(alike, m.Title)
		}
	}
	var clauses []string
	add := func(judgement string, measures []string) {
		if len(measures) > 0 {
			clauses = append(clauses, judgement+" "+strings.Join(measures, ", "))
		}
	}
	add("better on", better)
	add("worse on", worse)
	add("within the noise on", alike)
	return fmt.Sprintf("%s: %s is %s.", r.Scenario, r.Name(), strings.Join(clauses, "; "))
}

// margin returns by how much a result must beat another, which may have been watched for longer.
func (m Measure) margin(r, other Result) Figure {
	return m.resolution + m.perPoll*Figure(max(0, other.Polls-r.Polls))
}

// span returns the range in which another round would likely fall.
func (m Measure) span(r Result) Range {
	span, measured := r.Ranges[m.Name]
	if !measured {
		span = Range{m.of(r) / singleRoundNoise, m.of(r) * singleRoundNoise}
	}
	if m.gaveUp(r) && !span.Min.Known() {
		span = Range{r.Watched, Figure(math.Inf(1))}
	}
	return span
}
