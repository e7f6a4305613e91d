package sellbytest

import (
	"testing"
	"time"

	"github.com/sellby-dev/sellby/server"
	"github.com/sellby-dev/sellby/server/resp"
)

// A Reply is a command's reply in RESP2. Text holds a string or a number, Items
// holds the elements of an array, and IsNull tells a null from an empty string.
type Reply = resp.Reply

// Do runs any command on the database, in process:
//
//	reply, err := srv.Do("CONFIG", "GET", "maxclients")
//
// A reply that is an error is returned as an engine.Error. The command needs no password, meets no fault and
// is not in [Server.Commands]. It never blocks, and what it sets for a connection ends with it. A stopped server refuses it.
func (db DB) Do(words ...string) (Reply, error) {
	client := db.Local(nil)
	defer client.Close()
	return client.Do(words...)
}

// Local returns a client whose commands run as those of [DB.Do], but share the state of one connection until
// it is closed or the server stops. If it subscribes, onMessage gets each message, and must not wait or call the server.
func (db DB) Local(onMessage func(Reply)) *server.Local {
	db.server.checkPlace()
	return db.server.current().Local(db.Index(), onMessage)
}

// awaitLimit is long enough for a client to connect on a busy machine.
const awaitLimit = 10 * time.Second

// AwaitBlocked waits until at least n clients are blocked, so that a goroutine's BRPOP is
// in place before the test pushes or moves the clock. After ten seconds it ends the test.
func (s *Server) AwaitBlocked(t testing.TB, n int) {
	t.Helper()
	s.checkPlace()
	limit := time.NewTimer(awaitLimit)
	defer limit.Stop()
	for {
		blocked, another := s.current().Blocked()
		if blocked >= n {
			return
		}
		select {
		case <-another:
		case <-limit.C:
			t.Fatalf("sellbytest: waited %v for %d blocked clients, but there are %d", awaitLimit, n, blocked)
			return
		}
	}
}
