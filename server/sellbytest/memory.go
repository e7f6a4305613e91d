package sellbytest

import (
	"strings"
	"testing"

	"github.com/sellby-dev/sellby/engine"
)

// Config gives a setting, by its name and in its words in redis.conf, such as
// Config("maxmemory", "1mb"). One that sellby cannot honour fails the test.
func Config(name, value string) Option {
	return func(c *config) {
		if c.server.Settings == nil {
			c.server.Settings = map[string]string{}
		}
		c.server.Settings[strings.ToLower(name)] = value
	}
}

// AssertEvicted checks that a key is gone because it was evicted, by the policy or by Evict.
func (db DB) AssertEvicted(t testing.TB, key string) bool {
	t.Helper()
	f := db.key(key)
	return f.should(t, f.ttl.State == engine.Missing && f.removal.Cause == engine.CauseEvicted, "have been evicted")
}
