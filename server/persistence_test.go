package server_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

// A fileServer is a server on a folder, with one client.
type fileServer struct {
	*server.Server
	do func(words ...any) string // gives the reply or the error
}

func startOnFile(t *testing.T, config server.Config) fileServer {
	e := engine.New(engine.Config{})
	t.Cleanup(e.Close)
	config.Logger = slog.New(slog.DiscardHandler)
	srv, err := server.New(e, config)
	require.NoError(t, err)
	t.Cleanup(srv.Close)
	client := redis.NewClient(&redis.Options{Dialer: srv.Dial, MaxRetries: -1, Protocol: 2})
	t.Cleanup(func() { _ = client.Close() })
	return fileServer{srv, func(words ...any) string {
		reply, err := client.Do(t.Context(), words...).Result()
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(reply)
	}}
}

func inFolder(dir string) server.Config {
	return server.Config{Settings: map[string]string{"dir": dir}}
}

// folderWith returns a new folder whose dump.rdb is a copy of a file, and a check that it still is.
func folderWith(t *testing.T, original string) (dir string, assertUntouched func()) {
	dir = t.TempDir()
	data, err := os.ReadFile(original)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "dump.rdb"), data, 0o600))
	return dir, func() {
		t.Helper()
		now, err := os.ReadFile(filepath.Join(dir, "dump.rdb"))
		require.NoError(t, err)
		assert.Equal(t, data, now)
	}
}

func TestWithoutAFileNothingIsSaved(t *testing.T) {
	s := startOnFile(t, server.Config{})
	for _, command := range [][]any{{"SAVE"}, {"BGSAVE"}, {"SHUTDOWN", "SAVE"}, {"CONFIG", "SET", "save", "60 1"}} {
		assert.Contains(t, s.do(command...), "--dir")
	}
	assert.Contains(t, s.do("CONFIG", "SET", "dir", t.TempDir()), "immutable")
	assert.Contains(t, s.do("CONFIG", "SET", "dbfilename", "x"), "immutable")
	assert.NoError(t, s.Shutdown())
}

func TestWhichStopsSave(t *testing.T) {
	for name, c := range map[string]struct {
		points string
		stop   func(fileServer)
		saves  bool
	}{
		"a clean stop":         {"60 1", func(s fileServer) { _ = s.Shutdown() }, true},
		"one without points":   {"", func(s fileServer) { _ = s.Shutdown() }, false},
		"Close":                {"60 1", func(s fileServer) { s.Close() }, false},
		"Close after a BGSAVE": {"", func(s fileServer) { s.do("BGSAVE"); s.do("SET", "k", "too late"); s.Close() }, true},
		"SHUTDOWN":             {"60 1", func(s fileServer) { s.do("SHUTDOWN") }, true},
		"SHUTDOWN NOSAVE":      {"60 1", func(s fileServer) { s.do("SHUTDOWN", "NOSAVE") }, false},
		"SHUTDOWN SAVE":        {"", func(s fileServer) { s.do("SHUTDOWN", "SAVE") }, true},
	} {
		t.Run(name, func(t *testing.T) {
			config := inFolder(t.TempDir())
			config.Settings["save"] = c.points
			s := startOnFile(t, config)
			s.do("SET", "k", "v")
			c.stop(s)
			<-s.Done()
			assert.Equal(t, c.saves, startOnFile(t, config).do("GET", "k") == "v")
		})
	}
}

func TestASavePointNeedsItsTimeAndItsChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := inFolder(t.TempDir())
		config.Settings["save"] = "60 2"
		s := startOnFile(t, config)
		after := func(d time.Duration) string {
			time.Sleep(d) // on the bubble's clock
			synctest.Wait()
			return s.do("INFO", "persistence")
		}
		s.do("MSET", "a", 1, "b", 2)
		assert.Contains(t, after(59*time.Second), "rdb_changes_since_last_save:2")
		assert.Contains(t, after(time.Second), "rdb_changes_since_last_save:0")
		assert.Equal(t, fmt.Sprint(time.Now().Unix()), s.do("LASTSAVE"))
		s.do("SET", "c", 3)
		assert.Contains(t, after(time.Hour), "rdb_saves:1\r")
		assert.Equal(t, "2", startOnFile(t, config).do("DBSIZE"))
	})
}

func TestAFailedSaveKeepsTheServerRunning(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	require.NoError(t, os.Mkdir(dir, 0o700))
	s := startOnFile(t, inFolder(dir))
	s.do("SET", "k", "v")
	require.NoError(t, os.Remove(dir))
	assert.Contains(t, s.do("SAVE"), "is left as it was")
	assert.Contains(t, s.do("SHUTDOWN"), "Errors trying to SHUTDOWN")
	assert.Error(t, s.Shutdown())
	assert.Equal(t, "OK", s.do("SET", "k", "v"))
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, s.Shutdown())
	assert.Equal(t, "v", startOnFile(t, inFolder(dir)).do("GET", "k"))
}

func TestAFailedSaveInTheBackgroundStopsWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "data")
		require.NoError(t, os.Mkdir(dir, 0o700))
		config := inFolder(dir)
		config.Settings["save"] = "1 1"
		s := startOnFile(t, config)
		s.do("SET", "k", "v")
		require.NoError(t, os.Remove(dir))
		time.Sleep(3 * time.Second) // on the bubble's clock
		for _, command := range [][]any{
			{"SET", "k", "w"}, {"PING"}, {"FUNCTION", "FLUSH"}, {"EVAL", "return redis.call('DEL', 'k')", 0}, {"EVAL", "#!lua\nreturn 1", 0},
		} {
			assert.Regexp(t, "^MISCONF ", s.do(command...), command)
		}
		assert.Equal(t, "v", s.do("GET", "k"))
		assert.Equal(t, "PONG", s.do("EVAL", "return redis.call('PING')", 0))
		assert.Contains(t, s.do("INFO"), "rdb_last_bgsave_status:err")

		for _, setting := range [][3]string{{"stop-writes-on-bgsave-error", "no", "yes"}, {"save", "", "1 1"}} {
			s.do("CONFIG", "SET", setting[0], setting[1])
			assert.Equal(t, "OK", s.do("SET", "k", "v"))
			s.do("MULTI")
			assert.Equal(t, "QUEUED", s.do("DEL", "k"))
			other := redis.NewClient(&redis.Options{Dialer: s.Dial})
			require.NoError(t, other.ConfigSet(t.Context(), setting[0], setting[2]).Err())
			require.NoError(t, other.Close())
			assert.Regexp(t, "^EXECABORT .* MISCONF ", s.do("EXEC"))
		}

		require.NoError(t, os.Mkdir(dir, 0o700))
		time.Sleep(10 * time.Second)
		assert.Equal(t, "PONG", s.do("PING"))
		assert.Equal(t, "v", startOnFile(t, config).do("GET", "k"))
	})
}

func TestDebugReload(t *testing.T) {
	const library = "#!lua name=l\nredis.register_function('answer', function() return 42 end)"
	dir := t.TempDir()
	inMemory, onFile := startOnFile(t, server.Config{}), startOnFile(t, inFolder(dir))
	for _, s := range []fileServer{inMemory, onFile} {
		s.do("SELLBY", "FREEZE")
		s.do("FUNCTION", "LOAD", library)
		s.do("SET", "k", "v", "PX", 5000)
		assert.Regexp(t, "--dir|no such file|cannot find", s.do("DEBUG", "RELOAD", "NOSAVE"))
		assert.Contains(t, s.do("DEBUG", "RELOAD", "NOFLUSH"), "only supports the NOSAVE option")
		assert.Equal(t, "OK", s.do("DEBUG", "RELOAD"))
		assert.Contains(t, s.do("INFO"), "rdb_last_load_keys_loaded:1\r")
		assert.Equal(t, "5000", s.do("PTTL", "k"))
		assert.Equal(t, "42", s.do("FCALL", "answer", 0))
	}
	onFile.do("SET", "k", "not saved")
	assert.Equal(t, "OK", onFile.do("DEBUG", "RELOAD", "nosave"))
	assert.Equal(t, "v", onFile.do("GET", "k"))

	require.NoError(t, os.WriteFile(filepath.Join(dir, "dump.rdb"), []byte("REDIS0009"), 0o600))
	assert.Contains(t, onFile.do("DEBUG", "RELOAD", "NOSAVE"), "cut short")
	assert.Equal(t, "v", onFile.do("GET", "k"))
	assert.Contains(t, onFile.do("DEBUG", "RELOAD"), "is not written over, because it failed to load")
}

func TestAFileWithSkippedKeysIsNeverWrittenOver(t *testing.T) {
	dir, assertUntouched := folderWith(t, "../engine/rdb/testdata/redis-8.8.rdb")
	config := inFolder(dir)
	_, err := server.New(engine.New(engine.Config{}), config)
	assert.ErrorIs(t, err, engine.ErrUnsupported)

	config.Load.SkipUnsupported = true
	s := startOnFile(t, config)
	s.do("SET", "k", "v")
	for _, command := range [][]any{{"SAVE"}, {"BGSAVE"}, {"SHUTDOWN", "SAVE"}} {
		assert.Contains(t, s.do(command...), "2 of its records were skipped")
	}
	next, err := s.Restart(config)
	require.NoError(t, err)
	assert.NoError(t, next.Shutdown())
	assertUntouched()
}

func TestAReplayLeavesTheFileAlone(t *testing.T) {
	dir, assertUntouched := folderWith(t, "sellbytest/testdata/first.rdb")
	config := inFolder(dir)
	s := startOnFile(t, config)
	assert.Equal(t, "[save 3600 1 300 100 60 10000]", s.do("CONFIG", "GET", "save"))
	s.do("SELLBY", "ADVANCE", "100000h")
	require.NoError(t, s.Shutdown())
	assertUntouched()

	config.Load.SavedTime = true
	s = startOnFile(t, config)
	assert.Equal(t, "OK", s.do("FLUSHALL"))
	require.NoError(t, s.Shutdown())
	assertUntouched()
}

func TestExpiryIsNoReasonToSave(t *testing.T) {
	config := inFolder(t.TempDir())
	s := startOnFile(t, config)
	s.do("SET", "key", "v", "EX", 3600)
	s.do("HSETEX", "hash", "EX", 3600, "FIELDS", 1, "f", "v")
	require.NoError(t, s.Shutdown())
	for range 2 {
		s = startOnFile(t, config)
		assert.Equal(t, "2", s.do("DBSIZE"))
		s.do("SELLBY", "ADVANCE", "2h")
		assert.Equal(t, "0", s.do("DBSIZE"))
		s.do("SELLBY", "SETTIME", "now")
		require.NoError(t, s.Shutdown())
	}
}

func TestAnOldPersonaSavesWhatItsFormatCannotHold(t *testing.T) {
	dir, _ := folderWith(t, "sellbytest/testdata/first.rdb")
	config := inFolder(dir)
	config.RedisVersion, config.Load.SavedTime = "6.2", true
	require.Equal(t, "OK", startOnFile(t, config).do("SAVE"))
	config.RedisVersion = ""
	s := startOnFile(t, config)
	assert.Equal(t, "42", s.do("FCALL", "answer", 0))
	assert.NotEqual(t, "[-1]", s.do("HTTL", "login", "FIELDS", 1, "otp"))
}

func TestASaveIsOfOneInstantWhateverIsEvictedMeanwhile(t *testing.T) {
	for seed, policy := range []string{"allkeys-lru", "allkeys-lfu", "allkeys-random", "volatile-ttl"} {
		t.Run(policy, func(t *testing.T) {
			rng, dir := rand.New(rand.NewPCG(uint64(seed), 0)), t.TempDir()
			limited := func(bytes, policy string) fileServer {
				return startOnFile(t, server.Config{Settings: map[string]string{"dir": dir, "save": "", "maxmemory": bytes, "maxmemory-policy": policy}})
			}
			write := func(s fileServer) {
				for range 300 {
					require.Equal(t, "OK", s.do("SET", rng.Uint64(), strings.Repeat("v", rng.IntN(2000)), "EX", 3600+rng.IntN(3600)))
				}
			}
			const sortedKeys = "local keys = redis.call('KEYS', '*') table.sort(keys) return keys"
			s := limited("200000", policy)
			write(s)
			saved := s.do("EVAL", sortedKeys, 0)
			s.do("BGSAVE")
			write(s)
			require.NotEqual(t, saved, s.do("EVAL", sortedKeys, 0))
			s.Close()

			// A file that is beyond the limit loads whole, and the policy then decides.
			s = limited("100000", "noeviction")
			assert.Equal(t, saved, s.do("EVAL", sortedKeys, 0))
			assert.Regexp(t, "^OOM ", s.do("SET", "k", "v"))
			assert.Regexp(t, "^OOM ", s.do("RESTORE", "k", 0, s.do("DUMP", s.do("RANDOMKEY"))))
			s = limited("100000", policy)
			write(s)
			assert.Regexp(t, `used_memory:(\d{5}|10\d{4})\r`, s.do("INFO", "memory"))
		})
	}
}
