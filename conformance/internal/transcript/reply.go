package transcript

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/server/resp"
)

// Render writes a reply as the cases do.
func Render(r resp.Reply) string {
	if r.IsNull() {
		return "nil"
	}
	switch r.Kind {
	case resp.Integer:
		return r.Text
	case resp.Bulk:
		return strconv.Quote(r.Text)
	case resp.Verbatim:
		return "=" + strconv.Quote(r.Text)
	case resp.Array, resp.Map, resp.Set, resp.Push:
		items := make([]string, len(r.Items))
		for i, item := range r.Items {
			items[i] = Render(item)
		}
		return strings.TrimPrefix(string(r.Kind), "*") + "[" + strings.Join(items, " ") + "]"
	default:
		quoted := strconv.Quote(r.Text)
		return string(r.Kind) + strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1:len(quoted)-1])
	}
}

// unordered lists the commands whose elements come in no promised order, with the number of replies to an element.
var unordered = map[string]int{
	"KEYS": 1, "SCAN": 1, "PUBSUB CHANNELS": 1, "PUBSUB SHARDCHANNELS": 1, "CONFIG GET": 2, "COMMAND LIST": 1,
	"HGETALL": 2, "HKEYS": 1, "HVALS": 1, "HSCAN": 2, "HRANDFIELD": 1,
	"SMEMBERS": 1, "SINTER": 1, "SUNION": 1, "SDIFF": 1, "SSCAN": 1, "SPOP": 1, "SRANDMEMBER": 1,
	"ZSCAN": 2, "ZRANDMEMBER": 1,
}

// A Sorter puts the unordered replies of one connection in order, also inside EXEC.
type Sorter struct{ queued [][]string }

// Sort changes the reply to a command in place.
func (s *Sorter) Sort(words []string, r resp.Reply) {
	if len(words) == 0 {
		return
	}
	name := strings.ToUpper(words[0])
	width := max(unordered[name], unordered[strings.ToUpper(strings.Join(words[:min(2, len(words))], " "))])
	switch {
	case r.Kind == resp.Status && r.Text == "QUEUED":
		s.queued = append(s.queued, words)
	case name == "MULTI" && r.Kind == resp.Status:
		s.queued = nil
	case name == "EXEC" && len(r.Items) == len(s.queued):
		for i, item := range r.Items {
			new(Sorter).Sort(s.queued[i], item)
		}
	case width > 0 && len(r.Items) > 0:
		if strings.HasSuffix(name, "SCAN") {
			r = r.Items[1]
		}
		switch {
		case slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, "NOVALUES") }):
			width = 1
		case strings.Contains(name, "RAND") && len(words) == 4 && r.Items[0].Kind != resp.Array:
			width = 2 // with values or scores, which only RESP3 nests in pairs
		}
		elements := slices.SortedFunc(slices.Chunk(slices.Clone(r.Items), width), func(a, b []resp.Reply) int {
			return strings.Compare(Render(a[0]), Render(b[0]))
		})
		copy(r.Items, slices.Concat(elements...))
	}
}
