package conformance

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/conformance/internal/grammar"
	"github.com/sellby-dev/sellby/conformance/internal/transcript"
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/resp"
)

var (
	programsFlag = flag.Uint64("programs", 300, "the number of random programs")
	seedFlag     = flag.Uint64("seed", 1, "the seed of the first program")
	familyFlag   = flag.String("family", "", "draw only from these comma-separated `families`, and from keys")
)

func TestDifferential(t *testing.T) {
	g, err := grammar.Load("grammar")
	require.NoError(t, err)
	for family := range strings.SplitSeq(*familyFlag, ",") {
		require.True(t, family == "" || g.Families[family] != nil, "no statements are in grammar/%s.txt", family)
	}
	redis, mismatches := realRedis(t), map[string]bool{}
	for seed := *seedFlag; seed < *seedFlag+*programsFlag && len(mismatches) < 10; seed++ {
		p := drawProgram(g, seed)
		if m := p.compare(redis); m != nil && !mismatches[m.kind()] {
			mismatches[m.kind()] = true
			p, m = p.shrink(redis, m)
			t.Errorf("-seed %d, RESP%d, sweep %s:\n%s%s\n  redis:  %.2000s\n  sellby: %.2000s", seed, p.protocol, p.sweep, p, m.at, m.want, m.got)
		}
	}
}

// A program is a random conversation.
type program struct {
	protocol   int
	sweep      engine.Sweep
	events     bool // keyspace notifications are compared too
	statements []statement
}

// A statement is commands that belong together, or else a jump of the clock.
type statement struct {
	commands [][]string
	jump     int64
}

func drawProgram(g *grammar.Grammar, seed uint64) program {
	rng := rand.New(rand.NewPCG(seed, 0))
	p := program{protocol: 2 + rng.IntN(2), sweep: sweeps[rng.IntN(len(sweeps))], events: rng.IntN(3) > 0}
	families := slices.Sorted(maps.Keys(g.Families))
	if *familyFlag != "" {
		families = strings.Split(*familyFlag, ",")
	}
	var chosen [][]grammar.Template
	for range 1 + rng.IntN(3) {
		chosen = append(chosen, g.Families[families[rng.IntN(len(families))]])
	}
	chosen = append(chosen, chosen[0], chosen[0], g.Families["keys"])
	for range 60 {
		if rng.IntN(15) == 0 {
			// TTLs are multiples of 100 ms, so the clock never stops on a deadline, where sellby differs on purpose.
			p.statements = append(p.statements, statement{jump: 100*[]int64{1, 4, 10, 25, 1000}[rng.IntN(5)] + 37})
		} else if commands := g.Draw(rng, chosen[rng.IntN(len(chosen))]); !slices.ContainsFunc(commands, incomparable) {
			p.statements = append(p.statements, statement{commands: commands})
		}
	}
	return p
}

// incomparable picks out SET with GET and a malformed digest, to which Redis errs by sending two replies.
func incomparable(words []string) bool {
	malformed := false
	for i, word := range words[:len(words)-1] {
		malformed = malformed || strings.HasPrefix(strings.ToUpper(word), "IFD") && len(words[i+1]) != 16
	}
	return malformed && slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, "GET") })
}

func (p program) String() string {
	var text strings.Builder
	for _, s := range p.statements {
		for _, words := range s.commands {
			fmt.Fprintln(&text, transcript.Join(words))
		}
		if s.jump > 0 {
			fmt.Fprintln(&text, "@advance", s.jump)
		}
	}
	return text.String()
}

// shrink removes statements for as long as some mismatch remains.
func (p program) shrink(redis *target, m *mismatch) (program, *mismatch) {
	for size := 16; size > 0; size /= 2 {
		for end := len(p.statements); end > 0; end -= size {
			shorter := p
			shorter.statements = slices.Concat(p.statements[:max(end-size, 0)], p.statements[end:])
			if found := shorter.compare(redis); found != nil {
				p, m = shorter, found
			}
		}
	}
	return p, m
}

type mismatch struct{ at, want, got string }

// kind tells mismatches apart roughly, so that one fault is reported once.
func (m *mismatch) kind() string {
	return fmt.Sprintf("%s %.12s %.12s", strings.ToUpper(strings.Fields(m.at)[1]), m.want, m.got)
}

// A pair is the same connection to Redis and to sellby.
type pair [2]*client

// A comparison is a program being run on both servers. It keeps the first mismatch.
type comparison struct {
	redis, sellby           *target
	user, control, listener pair
	first                   *mismatch
}

func (p program) compare(redis *target) *mismatch {
	redis.reset()
	sellby := inProcess(redis.t, engine.Config{Sweep: p.sweep, Rounding: engine.RoundNearest})
	c := &comparison{redis: redis, sellby: sellby, control: pair{redis.control, sellby.control}}
	c.user = pair{redis.connect(p.protocol), sellby.connect(p.protocol)}
	if p.events {
		c.listener = pair{redis.connect(2), sellby.connect(2)}
		c.run(c.listener, [][]string{{"CONFIG", "SET", "notify-keyspace-events", "KEAmnocSTIV"}, {"PSUBSCRIBE", "__*"}})
	}
	now := int64(epoch)
	var pending [][]string
	for _, s := range p.statements {
		pending = append(pending, s.commands...)
		if s.jump > 0 {
			c.run(c.user, pending)
			pending, now = nil, now+s.jump
			c.jump(now, p.sweep == engine.SweepOff)
		}
	}
	c.run(c.user, pending)
	c.events(true)
	c.run(c.control, dump(redis.survey()))
	if err := sellby.stop(); err != nil {
		c.note("at the end", "", err.Error())
	}
	return c.first
}

func (c *comparison) note(at, want, got string) {
	if c.first == nil && want != got {
		c.first = &mismatch{at, want, got}
	}
}

func (c *comparison) run(on pair, commands [][]string) {
	on[0].send(commands...)
	on[1].send(commands...)
	for _, words := range commands {
		want, got := on[0].read(), on[1].read()
		if !sameReply(want, got) {
			c.note("at "+transcript.Join(words), describe(want), describe(got))
		}
	}
}

func sameReply(a, b resp.Reply) bool {
	return a.Token == b.Token && slices.EqualFunc(a.Items, b.Items, sameReply)
}

// describe also tells the nulls apart.
func describe(r resp.Reply) string {
	nulls := ""
	for _, item := range append(r.Items, r) {
		if item.IsNull() {
			nulls += " " + string(item.Kind)
		}
	}
	return transcript.Render(r) + nulls
}

// jump moves both clocks. Redis counts and even renews an expired field until
// it is reclaimed, so fields are touched. Where sellby is lazy too, other keys
// are left for the program to find, and the events of expiry are compared.
func (c *comparison) jump(now int64, lazy bool) {
	c.events(true)
	keys := c.redis.survey()
	c.sellby.survey()
	if lazy {
		keys = slices.DeleteFunc(keys, func(k heldKey) bool { return k.fields == nil })
	}
	c.redis.setTime(now)
	c.sellby.setTime(now)
	c.run(c.control, touches(keys))
	c.events(false)
}

// events reads the notifications sent so far.
func (c *comparison) events(compare bool) {
	if c.listener[0] == nil {
		return
	}
	var streams [2][]string
	for i, listener := range c.listener {
		listener.send([]string{"PING"})
		for r := listener.read(); len(r.Items) == 4; r = listener.read() {
			streams[i] = append(streams[i], transcript.Join(texts(r)[2:]))
		}
	}
	for len(streams[0]) > 0 && len(streams[1]) > 0 && streams[0][0] == streams[1][0] {
		streams = [2][]string{streams[0][1:], streams[1][1:]}
	}
	if compare {
		c.note("the events from the first that differs", strings.Join(streams[0], ", "), strings.Join(streams[1], ", "))
	}
}

// dump returns commands that read all there is to know of the keys.
func dump(keys []heldKey) [][]string {
	commands := [][]string{{"SELECT", "1"}, {"KEYS", "*"}, {"SELECT", "0"}, {"KEYS", "*"}}
	for _, k := range keys {
		commands = append(commands, []string{"SELECT", k.db}, []string{"PEXPIRETIME", k.name})
		commands = append(commands, map[string][][]string{
			"string": {{"GET", k.name}},
			"hash":   {{"HGETALL", k.name}, append([]string{"HPEXPIRETIME", k.name, "FIELDS", fmt.Sprint(len(k.fields))}, k.fields...)},
			"list":   {{"LRANGE", k.name, "0", "-1"}},
			"set":    {{"SMEMBERS", k.name}},
			"zset":   {{"ZRANGE", k.name, "0", "-1", "WITHSCORES"}},
			"stream": {{"XRANGE", k.name, "-", "+"}, {"XINFO", "GROUPS", k.name}},
		}[k.kind]...)
	}
	return commands
}
