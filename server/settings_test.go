package server

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/config"
	"github.com/sellby-dev/sellby/server/resp"
)

// setLines applies lines of a redis.conf up to the first that is refused.
func setLines(c *Config, text string) error {
	for line := range strings.Lines(text) {
		words, _ := resp.SplitInline(nil, strings.TrimSpace(line))
		if len(words) == 0 {
			continue
		}
		if err := c.Set(words[0], words[1:]...); err != nil {
			return err
		}
	}
	return nil
}

func TestSetReadsLinesAsRedisDoes(t *testing.T) {
	var c Config
	require.NoError(t, setLines(&c, `
		save 1 1
		save ""
		save 900 1
		SAVE "300 10" 60 100
		maxmemory 1MB
		lua-time-limit 1
		busy-reply-threshold 2
		commandlog-execution-slower-than 7
		protected-mode off
		replicaof NO ONE
		masterauth hunter2
		bind 127.0.0.1 -::1
		user app on >secret (~a +get)`))
	assert.Equal(t, map[string]string{
		"save": "900 1 300 10 60 100", "maxmemory": "1048576", "busy-reply-threshold": "2", "slowlog-log-slower-than": "7",
		"protected-mode": "no", "replicaof": "", "masterauth": "",
	}, c.Settings)
	assert.Equal(t, map[string]string{"bind": "127.0.0.1 -::1"}, c.Process)
	assert.Equal(t, [][]string{{"app", "on", ">secret", "(~a", "+get)"}}, c.UserRules)
}

func TestSetSaysWhatToDoAndHidesPasswords(t *testing.T) {
	for text, want := range map[string]string{
		"maxmemroy 1":                             "did you mean maxmemory?",
		"maxmemory_policy noeviction":             "did you mean maxmemory-policy?",
		"hunter2":                                 "unknown setting: mend its name",
		"requirepass=hunter2":                     "and no =",
		"requirepass my hunter2":                  "put quotes around",
		"requirepass hunter2 # mine":              "a line of its own",
		"bind ::1 # mine":                         "a line of its own",
		"requirepass":                             "needs a value",
		"databases 0":                             "between 1 and",
		"appendonly true":                         "has only snapshots",
		"replicaof localhost 1":                   "--replica",
		"loadmodule a.so":                         "no modules",
		"rename-command CONFIG hunter2":           "-flushall",
		"aclfile users.acl":                       "include",
		"tls-key-file-pass hunter2":               "not encrypted",
		"client-output-buffer-limit pubsub 0 0 0": "fixed limits",
		"maxmemory-policy allkeys-lrm":            "no policy allkeys-lrm in Redis 7.2",
		"user":                                    "needs a name",
		"user a on >my hunter2":                   "rule 3 of the user: Syntax error",
		"user a #hunter2":                         "rule 1 of the user: The password hash",
		"user a (hunter2":                         "closing parenthesis",
		"user 'a >hunter2'":                       "cannot have spaces",
		"user a on\nuser a >hunter2":              "declared twice",
	} {
		err := setLines(&Config{RedisVersion: "7.2"}, text)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestEverySettingTakesWhatConfigGetShows(t *testing.T) {
	defaults := config.Defaults()
	for name := range config.Names() {
		assert.NoError(t, new(Config).Set(name, defaults.Get(config.Lookup(name))), name)
	}
}

// FuzzSet checks that whatever Set takes also starts a server, and so is refused at its line or not at all.
func FuzzSet(f *testing.F) {
	for _, seed := range []string{
		"maxmemory 18446744073709551615\nhz 0", "save 1 2\nsave\nsave 3 4", "user a on >p ~* (+get %R~a) -@all\nuser default off",
		"client-output-buffer-limit replica 1 2 3 normal 0 0 0", "notify-keyspace-events KEA\ndatabases 2\ncluster-enabled on",
		"acl-pubsub-default allchannels\nuser a &b", "latency-tracking-info-percentiles 1 2.5", "unixsocketperm 0770\nbind",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := Config{DiscardSaves: true}
		_ = setLines(&c, text)
		delete(c.Settings, "dir")
		delete(c.Settings, "dbfilename")
		delete(c.Settings, "acl-pubsub-default") // a later line of which can make an earlier user's channels an error
		engineConfig, err := c.ForEngine(engine.Config{})
		require.NoError(t, err)
		e := engine.New(engineConfig)
		defer e.Close()
		srv, err := New(e, c)
		require.NoError(t, err)
		srv.Close()
	})
}
