package server_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server"
)

// A tripwire panics in the middle of any command that has changed the key "boom".
type tripwire struct{}

func (tripwire) Settle()    {}
func (tripwire) Unlocking() {}
func (tripwire) Changed(c frontend.Change) {
	if c.Key == "boom" && c.Modified {
		panic("a bug")
	}
}

func TestAPanicCostsOneConnection(t *testing.T) {
	s := start(t, server.Config{})
	tx := frontend.NewTx(s.engine)
	tx.Begin()
	tx.Observe(tripwire{})
	tx.End()
	other := s.connect()

	for _, commands := range []string{"SET boom 1", "MULTI\r\nSET boom 1\r\nEXEC"} {
		c := s.connect()
		assert.Equal(t, "PONG", c.ask("PING\r\n"+commands+"\r\nSET late 1"))
		c.repliesUntilClosed()
		assert.Equal(t, "0", other.ask("EXISTS late"))
	}
	assert.Contains(t, s.log.String(), "a bug")

	// A blocked command runs on the goroutine of whoever brings its data.
	for _, push := range []func(){
		func() { other.ask("RPUSH q x") },
		func() { _, _ = s.engine.DB(0).RPush("q", "x") },
	} {
		s.engine.DB(0).FlushDB()
		blocked := s.connect()
		blocked.send("BLMOVE q boom LEFT LEFT 0\r\n")
		other.awaitReply("INFO clients", "blocked_clients:1\r\n")
		push()
		assert.Equal(t, "PONG", other.ask("PING"))
		assert.Zero(t, blocked.repliesUntilClosed())
	}
	s.engine.DB(0).FlushDB() // a command that was cut short may have left its keys in any state
}
