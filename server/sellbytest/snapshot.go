package sellbytest

import (
	"bytes"
	"time"

	"github.com/sellby-dev/sellby/engine"
)

// Load starts the server with the data and the functions of an RDB file. Unless [FrozenAt] gives
// a time, the clock starts at the file's, so that a checked-in file does not rot. The file is only read.
func Load(path string) Option { return func(c *config) { c.server.SeedFile = path } }

// A Snapshot is a server's data, functions and time. It never changes, and serves any server.
type Snapshot struct {
	file []byte
	at   time.Time
}

// Snapshot returns the present state, for [Server.Rollback].
func (s *Server) Snapshot() Snapshot {
	s.t.Helper()
	s.checkPlace()
	var file bytes.Buffer
	at, err := s.current().Save(&file)
	s.check(err)
	return Snapshot{file.Bytes(), at}
}

// Rollback brings back the data, the functions and the time of a snapshot. Clients stay connected, and their watches
// and caches are invalidated. Timeouts and pauses keep the time that they have left. A frozen clock stays frozen.
func (s *Server) Rollback(snapshot Snapshot) {
	s.t.Helper()
	s.checkPlace()
	_, err := s.current().Load(bytes.NewReader(snapshot.file), engine.LoadOptions{Time: snapshot.at})
	s.check(err)
}
