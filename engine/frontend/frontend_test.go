package frontend_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
)

func newEngine(t *testing.T) *engine.Engine {
	e := engine.New(engine.Config{Frozen: true})
	frontend.PoisonLoans(e)
	t.Cleanup(e.Close)
	require.NoError(t, e.DB(0).Set("k", "alice", engine.NoExpiry))
	return e
}

func TestALoanEndsWithTheNextCall(t *testing.T) {
	tx := frontend.NewTx(newEngine(t))
	tx.Begin()
	first, _ := tx.DB(0).Get("k")
	assert.Equal(t, "alice", first)
	last, _ := tx.DB(0).Quiet().Get("k")
	assert.Equal(t, []string{"#####", "alice"}, []string{first, last})
	tx.End()
	assert.Equal(t, "#####", last)
}

func TestAnEngineDBNeverLends(t *testing.T) {
	e := newEngine(t)
	tx := frontend.NewTx(e)
	var value string
	var escaped *engine.DB
	tx.Begin()
	require.NoError(t, tx.DB(0).Atomically(func(db *engine.DB) (err error) {
		escaped = db.Quiet()
		value, err = db.Get("k")
		return err
	}))
	tx.End()
	require.NoError(t, escaped.Set("k", "mallo", engine.NoExpiry))
	assert.Equal(t, "alice", value)
}

func TestATxThatHasEndedCannotBeUsed(t *testing.T) {
	e := newEngine(t)
	tx := frontend.NewTx(e)
	tx.Begin()
	db := tx.DB(0)
	tx.End()
	assert.Panics(t, func() { db.Del("k") })
	assert.Panics(t, func() { _ = tx.Advance(time.Second) })
	assert.Equal(t, 1, e.DB(0).Exists("k"))
}

func TestATimerHoldsItsTx(t *testing.T) {
	e := newEngine(t)
	tx := frontend.NewTx(e)
	tx.Begin()
	tx.AtUnixMilli(tx.UnixMilli()+5, func() { tx.DB(0).Del("k") })
	tx.End()
	require.NoError(t, e.Advance(time.Second))
	assert.Zero(t, e.DB(0).Exists("k"))
}

func TestWhyBlamesNoOtherCommandWhenThereAreTooMany(t *testing.T) {
	e := newEngine(t)
	tx := frontend.NewTx(e)
	for i := range 1100 {
		name := "COMMAND" + strconv.Itoa(i)
		tx.Begin()
		tx.SetCaller(frontend.Caller{Operation: frontend.NewOperation(name), Client: 7})
		require.NoError(t, tx.DB(0).Set("k", "v", engine.In(time.Hour)))
		tx.End()
		e.DB(0).Del("k")
		require.Contains(t, []engine.Origin{{Command: name, Client: 7}, {Command: "UNKNOWN", Client: 7}}, e.DB(0).Why("k").TTLSetBy)
	}
}
