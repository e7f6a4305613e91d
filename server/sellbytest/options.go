package sellbytest

import (
	"crypto/tls"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

type config struct {
	engine engine.Config
	server server.Config
	tls    bool
	ownTLS *tls.Config

	looseCluster bool
	masterName   *string // of its Sentinel, if it has one
}

// An Option changes how a server starts.
type Option func(*config)

// Frozen stops the clock, so that only [Server.Advance] and [Server.SetTime] move it.
func Frozen() Option { return func(c *config) { c.engine.Frozen = true } }

// FrozenAt is [Frozen] at a fixed time, from 1970 on.
func FrozenAt(t time.Time) Option {
	if t.IsZero() {
		t = t.Add(1) // or it would stand for the present, and not be refused
	}
	return func(c *config) { c.engine.Frozen, c.engine.Start = true, t }
}

// FrozenTTLs stops only the TTLs, which [Server.Advance] then moves. TIME, stream ids and the timeouts of
// blocking commands run in real time. [Server.SetTime] changes no TTL, and EXPIREAT is measured from TIME.
func FrozenTTLs() Option { return func(c *config) { c.engine.FrozenTTLs = true } }

// NearestTTL rounds the reply of TTL to the nearest second, as Redis does, rather than up.
func NearestTTL() Option { return func(c *config) { c.engine.Rounding = engine.RoundNearest } }

// Sweep chooses how expired data that nobody touches is reclaimed. Under [engine.SweepRedis]
// and [engine.SweepOff], [Server.Advance] does not wait for that, so its events come later.
func Sweep(sweep engine.Sweep) Option { return func(c *config) { c.engine.Sweep = sweep } }

// Seed changes the results of SPOP, RANDOMKEY and their like, which are the same in every run.
func Seed(seed uint64) Option { return func(c *config) { c.engine.Seed = seed } }

// Password requires the default user to log in.
func Password(password string) Option { return func(c *config) { c.server.Password = password } }

// User adds a user, and requires clients to log in.
func User(name, password string) Option {
	return func(c *config) {
		if c.server.Users == nil {
			c.server.Users = map[string]string{}
		}
		c.server.Users[name] = password
	}
}

// ACL adds a user by the rules of ACL SETUSER, such as ACL("app", "on >secret ~app:* +@all -@dangerous"). The default user stays as it is.
func ACL(name, rules string) Option {
	return func(c *config) {
		c.server.UserRules = append(c.server.UserRules, append([]string{name}, strings.Fields(rules)...))
	}
}

// TLS makes [Server.Addr] speak TLS, with a new certificate that [Server.TLSConfig] trusts.
func TLS() Option { return func(c *config) { c.tls = true } }

// TLSWith is [TLS] with the caller's own settings for the server, such as its certificate or a demand for the client's.
func TLSWith(own *tls.Config) Option { return func(c *config) { c.tls, c.ownTLS = own == nil, own } }

// RedisVersion refuses the commands and options that came after an older Redis:
// "6.2", "7.0", "7.2", "7.4" or "8.0".
func RedisVersion(version string) Option { return func(c *config) { c.server.RedisVersion = version } }

// Replica refuses clients' writes, as a read-only replica does. The Go API can still write.
func Replica() Option { return func(c *config) { c.server.Replica = true } }

// Cluster poses as a cluster of one node, which refuses commands whose keys are in different slots.
func Cluster() Option { return func(c *config) { c.server.Cluster = true } }

// LooseCluster lets cluster clients connect beside plain ones. Unlike [Cluster], it checks no slots and keeps every database.
func LooseCluster() Option { return func(c *config) { c.looseCluster = true } }
