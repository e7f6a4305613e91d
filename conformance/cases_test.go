package conformance

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/conformance/internal/transcript"
	"github.com/sellby-dev/sellby/engine"
)

const allCases = "cases/*.txt"

var (
	casesFlag  = flag.String("cases", allCases, "the `files` of cases")
	addrFlag   = flag.String("addr", "", "run the cases on the disposable server at `host:port`, which is FLUSHED")
	recordFlag = flag.Bool("record", false, "rewrite the cases with the replies of real Redis")
)

func TestCases(t *testing.T) {
	for _, sweep := range sweeps {
		t.Run(sweep.String(), func(t *testing.T) {
			eachCase(t, loadFiles(t, *casesFlag), func(t *testing.T, f *transcript.File, c *transcript.Case, protocol int) {
				tg := inProcess(t, engine.Config{Sweep: sweep})
				defer func() { assert.NoError(t, tg.stop()) }()
				check(t, tg, f, c, protocol)
			})
		})
	}
}

func TestCasesOnRedis(t *testing.T) {
	redis, files := realRedis(t), loadFiles(t, *casesFlag)
	eachCase(t, files, func(t *testing.T, f *transcript.File, c *transcript.Case, protocol int) {
		redis.reset()
		if *recordFlag && redis.suits(c, protocol) {
			redis.play(c, protocol, 0, func(s *transcript.Step, reply string) {
				s.Replies[protocol-2] = reply
				if !redis.suits(c, 2) || !redis.suits(c, 3) {
					s.Replies = [2]string{reply, reply}
				}
			})
			return
		}
		check(t, redis, f, c, protocol)
	})
	if *recordFlag {
		for _, f := range files {
			require.NoError(t, f.Save())
		}
	}
}

func TestCasesByAddress(t *testing.T) {
	if *addrFlag == "" {
		t.Skip("no -addr is given")
	}
	tg := byAddress(t, *addrFlag)
	eachCase(t, loadFiles(t, *casesFlag), func(t *testing.T, f *transcript.File, c *transcript.Case, protocol int) {
		if tg.setTime == nil && dependsOnClock(t, c, protocol) {
			t.Skip("the case needs a clock that can be set")
		}
		tg.reset()
		check(t, tg, f, c, protocol)
	})
}

func loadFiles(t *testing.T, pattern string) (files []*transcript.File) {
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths, "no file matches %s in the folder conformance", pattern)
	for _, path := range paths {
		f, err := transcript.Load(path)
		require.NoError(t, err)
		files = append(files, f)
	}
	return files
}

func eachCase(t *testing.T, files []*transcript.File, run func(*testing.T, *transcript.File, *transcript.Case, int)) {
	for _, protocol := range []int{2, 3} {
		for _, f := range files {
			for _, c := range f.Cases {
				name := fmt.Sprintf("resp%d/%s/%s", protocol, strings.TrimSuffix(filepath.Base(f.Path), ".txt"), c.Name)
				t.Run(name, func(t *testing.T) { run(t, f, c, protocol) })
			}
		}
	}
}

func check(t *testing.T, tg *target, f *transcript.File, c *transcript.Case, protocol int) {
	if !tg.suits(c, protocol) {
		t.Skip("only for ", c.Only)
	}
	tg.play(c, protocol, 0, func(s *transcript.Step, reply string) {
		if reply != s.Replies[protocol-2] {
			t.Errorf("%s:%d: %s\ngot %s", f.Path, s.Line, s, reply)
		}
	})
}

func (tg *target) suits(c *transcript.Case, protocol int) bool {
	traits := map[string]bool{"sellby": tg.sellby, "prompt": tg.prompt, "resp2": protocol == 2, "resp3": protocol == 3}
	return !slices.ContainsFunc(c.Only, func(trait string) bool { return !traits[trait] })
}

// dependsOnClock reports whether a case moves the clock, or fails on one that runs.
func dependsOnClock(t *testing.T, c *transcript.Case, protocol int) (depends bool) {
	if c.Lazy || slices.ContainsFunc(c.Steps, func(s *transcript.Step) bool { return s.Advance != 0 }) {
		return true
	}
	tg := inProcess(t, engine.Config{})
	if tg.suits(c, protocol) {
		// A real clock is not at the epoch either, which a drift would not show in a reply that counts seconds.
		const day = 86_400_000
		later := transcript.Case{Steps: slices.Concat([]*transcript.Step{{Advance: day}}, c.Steps)}
		tg.play(&later, protocol, 1, func(s *transcript.Step, reply string) { depends = depends || reply != s.Replies[protocol-2] })
	}
	assert.NoError(t, tg.stop())
	return depends
}

// play runs a case, with the clock gaining drift milliseconds at each step, and reports the replies to be checked.
func (tg *target) play(c *transcript.Case, protocol int, drift int64, report func(*transcript.Step, string)) {
	if c.Lazy {
		tg.control.do("DEBUG", "SET-ACTIVE-EXPIRE", "0")
	}
	clients, now := map[string]*client{}, int64(epoch)
	for _, s := range c.Steps {
		if jump := s.Advance + drift; jump != 0 {
			now += jump
			tg.jump(now, !tg.prompt && !c.Lazy)
		}
		if clients[s.Conn] == nil {
			clients[s.Conn] = tg.connect(protocol)
		}
		conn := clients[s.Conn]
		switch {
		case s.Words != nil && !s.Reads:
			tg.sendAndSettle(conn, s.Words)
		case s.Words != nil:
			conn.send(s.Words)
		}
		if s.Reads {
			if reply := conn.read(); s.Checks {
				report(s, transcript.Render(reply))
			}
		}
	}
}

func (tg *target) jump(now int64, touch bool) {
	var keys []heldKey
	if touch {
		keys = tg.survey()
	}
	tg.setTime(now)
	tg.control.pipeline(touches(keys)...)
}

// sendAndSettle returns once a command has been answered or has blocked, which fixes the order of clients.
func (tg *target) sendAndSettle(c *client, words []string) {
	blocked := func() int { return strings.Count(tg.control.do("CLIENT", "LIST").Text, " flags=b ") }
	before, queued := blocked(), len(c.sent) > 0
	c.send(words)
	if strings.HasPrefix(transcript.Join(words), "CLIENT REPLY") { // which may do neither
		return
	}
	settled := func() bool { return queued || len(c.replies) > 0 || blocked() > before }
	assert.Eventually(tg.t, settled, patience, time.Millisecond, "%q was neither answered nor blocked", words)
}
