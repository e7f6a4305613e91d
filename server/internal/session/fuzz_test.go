package session

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/config"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/resp"
)

// Every script starts on a key of each type.
const fuzzData = `SET s 10 PX 5000
HSETEX h PX 1000 FIELDS 1 a 1
HSET h b 2
RPUSH l a b 1
SADD t a b 1
ZADD z 1 a 2 b
XADD x 1-1 a 1
XGROUP CREATE x g 0
`

var edgeWords = strings.Split("s h l t z x g a b missing  0 1 2 3 -1 -2 64 1000 1.5 -0 1e308 1e-320 inf -inf nan "+
	"2147483648 -2147483649 4294967296 4611686018427387904 9223372036854775807 -9223372036854775807 -9223372036854775808 "+
	"18446744073709551615 70368744177663 1800000000001 0-0 1-1 1-* 18446744073709551615-18446744073709551615 "+
	"* + - $ > ~ = ( (1 [a # i64 u63 #1 *->a \r\n "+strings.Repeat("long", 70), " ")

// FuzzDispatch plays a script of commands, one to a line, for the clients a and b.
// The edits splice in keywords and extreme numbers, which changing bytes would hardly find.
func FuzzDispatch(f *testing.F) {
	for i, script := range seedScripts(f) {
		f.Add(script, []byte{}, uint8(i%3))
	}
	keywords := regexp.MustCompile(`"([A-Z][A-Z0-9_-]+)"`).FindAllStringSubmatch(readAll(f, "*.go")+readAll(f, "../command/*.go"), -1)
	var vocabulary []string
	for _, match := range keywords {
		vocabulary = append(vocabulary, match[1])
	}
	vocabulary = slices.Compact(slices.Sorted(slices.Values(vocabulary)))

	f.Fuzz(func(t *testing.T, script string, edits []byte, settings uint8) {
		steps := append(parseSteps(fuzzData), edited(parseSteps(script), edits, vocabulary)...)
		// An argument that was kept without a copy shows as a difference between the runs.
		if want, repeatable := play(t, steps, settings, false); repeatable {
			if got, repeatable := play(t, steps, settings, true); repeatable {
				require.Equal(t, want, got, "after overwriting the read buffer")
			}
		}
	})
}

func TestTheFuzzersScriptsRun(t *testing.T) {
	transcript, _ := play(t, parseSteps(fuzzData+"b: MULTI\nb: DBSIZE\nb: EXEC\n"), 0, true)
	require.Contains(t, transcript, `["EXEC"]: *1`+"\r\n:6\r\n")
}

// seedScripts returns the conformance cases without their replies, and a call of every command.
func seedScripts(f *testing.F) []string {
	cases := readAll(f, "../../../conformance/cases/*.txt")
	cases = strings.NewReplacer("@advance", "SELLBY ADVANCE", "@send ", "").Replace(cases)
	cases = regexp.MustCompile(`(?m) =>.*|^(?:#|(?:\w: )?@).*\n`).ReplaceAllString(cases, "")
	scripts := regexp.MustCompile(`(?m)^== .*\n`).Split(cases, -1)
	for _, cmd := range spec.All {
		var script string
		for _, key := range edgeWords[:6] {
			script += strings.Join(callOf(cmd, key, "1"), " ") + "\n"
		}
		scripts = append(scripts, script)
	}
	return scripts
}

// callOf returns the shortest call of a command, with the arguments given and then the last of them again.
func callOf(cmd *spec.Command, args ...string) []string {
	words := strings.Split(cmd.Name, "|")
	for i := 0; !cmd.Accepts(len(words)); i++ {
		words = append(words, args[min(i, len(args)-1)])
	}
	return words
}

func readAll(f *testing.F, pattern string) (all string) {
	paths, _ := filepath.Glob(pattern)
	require.NotEmpty(f, paths)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(f, err)
		all += string(text)
	}
	return all
}

type step struct {
	client int
	words  []string
}

func parseSteps(script string) (steps []step) {
	for line := range strings.SplitSeq(script, "\n") {
		var s step
		if len(line) > 3 && line[1:3] == ": " {
			s.client, line = 1, line[3:]
		}
		s.words, _ = resp.SplitInline(nil, line)
		if len(s.words) > 0 {
			steps = append(steps, s)
		}
	}
	return steps
}

// edited applies edits of four bytes each: a step, a place in it, what to do there, and a word.
func edited(steps []step, edits []byte, vocabulary []string) []step {
	for ; len(edits) >= 4 && len(steps) > 0; edits = edits[4:] {
		s, action, choice := &steps[int(edits[0])%len(steps)], edits[2], int(edits[2]>>4)<<8|int(edits[3])
		word := edgeWords[choice%len(edgeWords)]
		if action&0b1100 == 0 {
			word = vocabulary[choice%len(vocabulary)]
		}
		switch at := 1 + int(edits[1])%len(s.words); {
		case action&0b11 == 0 || at == len(s.words):
			s.words = slices.Insert(s.words, at, word)
		case action&0b11 == 1:
			s.words = slices.Delete(s.words, at, at+1)
		default:
			s.words[at] = word
		}
	}
	return steps
}

var (
	// These would set the sweep going on another goroutine.
	startsTimers = []string{"sellby|resume", "debug", "client|pause"}
	// These let the replies depend on real time or on the process.
	unrepeatable = []string{"info", "cluster", "client|info", "client|list", "sellby|fault", "acl|genpass", "acl|log", "slowlog", "latency"}
)

// play runs the steps on a new server, checks what holds for any command, and returns all that the clients were sent.
func play(t *testing.T, steps []step, settings uint8, overwrite bool) (transcript []string, repeatable bool) {
	sweep := []engine.Sweep{engine.SweepSampled, engine.SweepOrdered, engine.SweepOff}[settings%3]
	hubConfig := Config{LogCommands: true, Settings: withSettings(func(s *config.Values) { s.Cluster, s.BusyMillis = settings >= 224, 1 })}
	if settings/32 == 6 {
		hubConfig.Version = spec.Personas[int(settings/3)%len(spec.Personas)]
	}
	h := newTestHub(t, engine.Config{Sweep: sweep, Frozen: true, Start: time.UnixMilli(1_800_000_000_000)}, hubConfig)
	clients := []*testPeer{h.connect(t), h.connect(t)}
	if settings/32%2 == 1 {
		clients[0].ask("HELLO", "3")
	}
	var writes writeCounter
	if overwrite && sweep != engine.SweepOff { // under which any command may reclaim
		h.locked(func() { h.tx.Observe(&writes) })
	}
	stopScripts := time.AfterFunc(time.Second, h.Interrupt)

	repeatable = true
	for _, s := range steps {
		p, other := clients[s.client], clients[1-s.client]
		cmd := h.version.Find(s.words)
		if p.session.parked() || p.session.closing || cmd != nil && slices.Contains(startsTimers, cmd.Name) {
			continue
		}
		p.input, other.output, writes = resp.Framer{}, nil, 0
		failed := bytes.HasPrefix(p.feed(encode(s.words)), []byte("-"))
		if overwrite {
			copy(p.readBuffer, bytes.Repeat([]byte("?"), len(p.readBuffer)))
		}
		if cmd != nil {
			repeatable = repeatable && !slices.Contains(unrepeatable, cmd.Name) && !slices.Contains(unrepeatable, cmd.Container.Name)
			if (cmd.Is(spec.ReadOnly) || cmd.Is(spec.Write) && failed) && cmd.Name != "pfcount" { // which caches its count
				require.Zero(t, writes, "changes by %q", s.words)
			}
		}
		require.NotContains(t, h.warnings.String(), "panic", "%q", s.words)
		require.NoError(t, h.engine.Check(), "%q", s.words)
		for _, client := range clients {
			require.NoError(t, wholeReplies(client.output), "%q", s.words)
			transcript = append(transcript, fmt.Sprintf("%.200q: %s", s.words, client.output))
		}
	}
	return append(transcript, fmt.Sprint(h.Commands())), stopScripts.Stop() && repeatable
}

type writeCounter int

func (*writeCounter) Settle()    {}
func (*writeCounter) Unlocking() {}
func (n *writeCounter) Changed(c frontend.Change) {
	if c.Modified && c.Class != frontend.ClassEvicted { // any command may come upon a full memory
		*n++
	}
}

// wholeReplies checks that every aggregate has the elements that it announces.
func wholeReplies(output []byte) error {
	for rest, lacking := output, 0; len(rest) > 0 || lacking > 0; {
		token, size, err := resp.NextToken(rest)
		if size == 0 {
			return fmt.Errorf("%.500q is cut short or garbled: %v", output, err)
		}
		rest, lacking = rest[size:], max(lacking-1, 0)+max(token.Len, 0)
	}
	return nil
}
