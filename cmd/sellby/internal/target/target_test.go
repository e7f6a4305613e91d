package target_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

func TestParse(t *testing.T) {
	t.Chdir("/")
	for _, c := range []struct{ address, env, want string }{
		{"cache", "", "redis://cache:6379 0 :"},
		{" cache:1 ", "env", "redis://cache:1 0 :env"},
		{"[::1]:1", "", "redis://[::1]:1 0 :"},
		{"REDIS://u:p%2Fq@cache:1/2", "env", "redis://cache:1 2 u:p/q"},
		{"redis://:p@q@cache", "", "redis://cache:6379 0 :p@q"},
		{"redis://p@cache", "", "redis://cache:6379 0 :p"},
		{"redis://u@cache", "env", "redis://cache:6379 0 u:env"},
		{"rediss://cache:1", "", "rediss://cache:1 0 :"},
		{"unix://u:p@/run/redis@1.sock?db=3", "", "unix:///run/redis@1.sock 3 u:p"},
		{"/run/redis.sock", "", "unix:///run/redis.sock 0 :"},
		{"./redis.sock", "", "unix:///redis.sock 0 :"},
		{"/\x1b[2J", "", `"unix:///\x1b[2J" 0 :`},
		{"valkey://cache", "", "redis://cache:6379 0 :"},
		{"VALKEYS://cache:1", "", "rediss://cache:1 0 :"},
		{"6380", "", "redis://127.0.0.1:6380 0 :"},
	} {
		t.Setenv("REDISCLI_AUTH", c.env)
		parsed, err := target.Parse(c.address)
		require.NoError(t, err, c.address)
		o := parsed.Options()
		assert.Equal(t, c.want, fmt.Sprintf("%v %d %s:%s", parsed, o.DB, o.Username, o.Password))
	}
}

// Rule 31.
func TestBadAddressIsNotRepeated(t *testing.T) {
	for _, address := range []string{
		"", "redis://", "http://:hunter2@cache", "redis://:hunter2", "redis://:hunter2%@cache", "unix://hunter2.sock",
		"redis://u:1/hunter2@cache", "redis://u:1#hunter2@cache", "redis://u:1?hunter2@cache",
		"redis://cache?password=hunter2", "redis://:hunter2@cache/x", "cache:1,password=hunter2", "cache,password=hunter2",
	} {
		_, err := target.Parse(address)
		require.ErrorContains(t, err, "bad server address", address)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

// Rule 31.
func TestExplain(t *testing.T) {
	parsed, err := target.Parse("redis://alice:hunter2@cache")
	require.NoError(t, err)
	for text, want := range map[string]string{
		"ERR unknown command `auth`, with args beginning with: `hunter2`": "ERR unknown command `auth`",
		"ERR bad option 'hunter2'":             "ERR bad option '***'",
		"NOPERM User alice has no permissions": "NOPERM this user has no permissions",
		"ERR \x1b[2J":                          `"ERR \x1b[2J"`,
	} {
		assert.Equal(t, want, parsed.Explain(errors.New(text)))
	}
}
