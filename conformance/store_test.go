package conformance

import (
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/conformance/internal/transcript"
	"github.com/sellby-dev/sellby/conformance/reference"
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
	"github.com/sellby-dev/sellby/server/resp"
)

// A store is a frozen server with a file.
type store struct {
	*client
	addr, file string

	// Only sellby has these.
	check func() error
	image func() string // returns what a save would write
}

func dialStore(t *testing.T, addr string) *store {
	conn, err := net.Dial("tcp", addr)
	require.NoError(t, err)
	s := &store{client: newClient(conn), addr: addr}
	t.Cleanup(s.close)
	s.file = filepath.Join(s.do("CONFIG", "GET", "dir").Items[1].Text, "dump.rdb")
	return s
}

func realStore(t *testing.T, program, version string) *store {
	args := []string{"--enable-debug-command", "yes", "--sanitize-dump-payload", "yes"}
	if version == "6.2" {
		args = args[2:]
	}
	return dialStore(t, reference.StartFrozen(t, program, time.UnixMilli(epoch), args...).Addr)
}

func sellbyStore(t *testing.T, version string) *store {
	e := engine.New(engine.Config{Frozen: true, Start: time.UnixMilli(epoch)})
	srv, err := server.New(e, server.Config{
		RedisVersion: version, Settings: map[string]string{"dir": t.TempDir(), "save": ""}, Logger: slog.New(slog.DiscardHandler),
	})
	require.NoError(t, err)
	t.Cleanup(srv.Close)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, srv.Attach(l))
	s := dialStore(t, l.Addr().String())
	s.check = e.Check
	s.image = func() string {
		var file strings.Builder
		_, err := srv.Save(&file)
		require.NoError(t, err)
		return file.String()
	}
	return s
}

func (s *store) load(t *testing.T, file string) error {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(s.file, data, 0o600))
	reply := s.do("DEBUG", "RELOAD", "NOSAVE")
	if s.check != nil {
		require.NoError(t, s.check())
	}
	if reply.Kind == resp.Error {
		return engine.Error(reply.Text)
	}
	return nil
}

// promptWrites returns a test for the commands that write, and cannot block.
func (s *store) promptWrites() func(words []string) bool {
	writes := map[string]bool{"XGROUP": true}
	for _, info := range s.do("COMMAND").Items {
		name := strings.ToUpper(info.Items[0].Text)
		if slices.Contains(texts(info.Items[2]), "write") && !blockingPop.MatchString(name) {
			writes[name] = true
		}
	}
	return func(words []string) bool { return writes[words[0]] && !slices.Contains(words, "BLOCK") }
}

var blockingPop = regexp.MustCompile(`^B[LRZ]`) // Redis 6.2 has no flag for them

var changesLine = regexp.MustCompile(`rdb_changes_since_last_save:\d+`)

func (s *store) changes() string { return changesLine.FindString(s.do("INFO", "persistence").Text) }

// eachKey visits every key, with its database selected.
func (s *store) eachKey(visit func(db, key string)) {
	for i := range engine.Databases {
		db := strconv.Itoa(i)
		for _, key := range texts(s.pipeline([]string{"SELECT", db}, []string{"KEYS", "*"})[1]) {
			visit(db, key)
		}
	}
	s.do("SELECT", "0")
}

// picture describes all the data. Unless it is full, it leaves out what servers word differently.
func (s *store) picture(full bool) map[string]string {
	all := map[string]string{}
	s.eachKey(func(db, key string) {
		kind := s.do("TYPE", key).Text
		commands := [][]string{{"PTTL", key}, map[string][]string{
			"string": {"GET", key}, "hash": {"HGETALL", key}, "list": {"LRANGE", key, "0", "-1"}, "set": {"SMEMBERS", key},
			"zset": {"ZRANGE", key, "0", "-1", "WITHSCORES"}, "stream": {"XRANGE", key, "-", "+"},
		}[kind]}
		switch {
		case kind == "hash":
			fields := slices.Sorted(slices.Values(texts(s.do("HKEYS", key))))
			commands = append(commands, append([]string{"HPTTL", key, "FIELDS", fmt.Sprint(len(fields))}, fields...))
		case kind == "stream" && full:
			commands = append(commands, []string{"XINFO", "STREAM", key, "FULL", "COUNT", "0"})
		case kind == "stream":
			for _, group := range s.do("XINFO", "GROUPS", key).Items {
				commands = append(commands, []string{"XPENDING", key, group.Items[1].Text, "-", "+", "1000"})
			}
		}
		for i, r := range s.pipeline(commands...) {
			all[db+" "+key] += portable(commands[i][0], r) + " "
		}
	})
	return all
}

// A group's lag follows from its other figures, by a formula that was different in Redis 7.0.
var lag = regexp.MustCompile(`"lag" \S+`)

func portable(command string, r resp.Reply) string {
	switch {
	case r.Kind == resp.Error && command == "HPTTL":
		return ""
	case command == "XINFO":
		r.Items = slices.Delete(r.Items, 2, 6) // the shape of the tree
		return lag.ReplaceAllString(transcript.Render(r), "")
	case command == "ZRANGE":
		for i := 1; i < len(r.Items); i += 2 {
			score, _ := strconv.ParseFloat(r.Items[i].Text, 64) // which Redis 6 prints with more digits
			r.Items[i].Text = fmt.Sprint(score)
		}
	}
	return transcript.Render(r)
}
