package linearizability

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"
)

const (
	null    = math.MinInt64 // the reply nil
	forever = math.MaxInt64
)

// A cell is a key or a field. It exists while its deadline is ahead.
type cell struct{ value, deadline int64 }

// The last cell is a field of the hash h, and the others are strings.
const field = 2

type state struct {
	now   int64
	cells [field + 1]cell
}

func (s *state) setTime(now int64) {
	s.now = now
	for i, c := range s.cells {
		if c.deadline <= now {
			s.cells[i] = cell{}
		}
	}
}

// A command is a line, with a number in place of N and a cell's name in place of K.
type command struct {
	line string
	cell int
	n    int64
}

const (
	set     = "SET K N PX N"
	get     = "GET K"
	incr    = "INCR K"
	extend  = "PEXPIRE K N GT"
	pttl    = "PTTL K"
	del     = "DEL K"
	hsetex  = "HSETEX h PX N FIELDS 1 K N"
	hgetex  = "HGETEX h PX N FIELDS 1 K"
	hpttl   = "HPTTL h FIELDS 1 K"
	now     = "TIME"
	advance = "SELLBY ADVANCE N"
	setTime = "SELLBY SETTIME N"
)

func randomCommand(rng *rand.Rand) command {
	lines := []string{set, set, get, get, incr, incr, extend, pttl, del, hsetex, hgetex, hpttl}
	c := command{lines[rng.IntN(len(lines))], rng.IntN(field), 1 + rng.Int64N(30)}
	if c.line[0] == 'H' {
		c.cell = field
	}
	return c
}

func (c command) words() []string {
	words := strings.Fields(c.line)
	for i, word := range words {
		switch word {
		case "N":
			words[i] = strconv.FormatInt(c.n, 10)
		case "K":
			words[i] = strconv.Itoa(c.cell)
		}
	}
	return words
}

// explains runs the command on the state, and reports whether that gives the reply. OK counts as 1.
func (s *state) explains(c command, reply int64) bool {
	target := &s.cells[c.cell]
	old, exists, want := *target, target.deadline != 0, int64(1)
	switch {
	case c.line == now: // of a running clock, which may show anything but an earlier time
		want = max(reply, s.now)
		s.setTime(want)
	case c.line == advance:
		s.setTime(s.now + c.n)
	case c.line == setTime:
		s.setTime(c.n)
	case c.line == set || c.line == hsetex:
		*target = cell{c.n, s.now + c.n}
	case !exists && c.line == incr:
		*target = cell{1, forever}
	case !exists:
		want = map[string]int64{get: null, hgetex: null, pttl: -2, hpttl: -2, extend: 0, del: 0}[c.line]
	case c.line == get:
		want = old.value
	case c.line == hgetex:
		want, target.deadline = old.value, s.now+c.n
	case c.line == incr:
		target.value++
		want = target.value
	case c.line == del:
		*target = cell{}
	case c.line == extend && s.now+c.n > old.deadline:
		target.deadline = s.now + c.n
	case c.line == extend:
		want = 0
	case old.deadline == forever:
		want = -1
	default:
		want = old.deadline - s.now
	}
	return reply == want
}

// An operation's input is commands that take effect in one step, and its output is their replies.
var model = porcupine.Model{
	Init: func() any { return state{now: start} },
	Step: func(before, input, output any) (bool, any) {
		s, replies := before.(state), output.([]int64)
		for i, c := range input.([]command) {
			if !s.explains(c, replies[i]) {
				return false, nil
			}
		}
		return true, s
	},
}

func TestTheModelRejectsAKeyThatOutlivesItsDeadline(t *testing.T) {
	history := func(readFrom int64) []porcupine.Operation {
		return []porcupine.Operation{
			{Call: 0, Return: 1, Input: []command{{set, 0, 5}}, Output: []int64{1}},
			{Call: 2, Return: 4, Input: []command{{advance, 0, 5}}, Output: []int64{1}},
			{Call: readFrom, Return: 6, Input: []command{{get, 0, 0}}, Output: []int64{5}},
		}
	}
	assert.True(t, porcupine.CheckOperations(model, history(3)), "during the jump")
	assert.False(t, porcupine.CheckOperations(model, history(5)), "after the jump")
}
