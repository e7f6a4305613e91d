package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

func TestWhyNamesEachCause(t *testing.T) {
	type outcome struct{ key, field engine.Cause }
	for name, c := range map[string]struct {
		sweep engine.Sweep
		act   func(*engine.Engine, *engine.DB)
		want  outcome
	}{
		"nothing": {act: func(*engine.Engine, *engine.DB) {}},
		"swept": {
			act:  func(e *engine.Engine, _ *engine.DB) { _ = e.Advance(time.Hour) },
			want: outcome{engine.CauseFieldsExpired, engine.CauseSwept},
		},
		"lazily": {
			sweep: engine.SweepOff, act: func(e *engine.Engine, _ *engine.DB) { _ = e.Advance(time.Hour) },
			want: outcome{engine.CauseExpired, engine.CauseExpired},
		},
		"deleted": {
			act:  func(_ *engine.Engine, db *engine.DB) { db.Del("h") },
			want: outcome{engine.CauseDeleted, engine.CauseDeleted},
		},
		"emptied": {
			act:  func(_ *engine.Engine, db *engine.DB) { _, _ = db.HDel("h", "f") },
			want: outcome{engine.CauseEmptied, engine.CauseDeleted},
		},
		"renamed": {
			act:  func(_ *engine.Engine, db *engine.DB) { _ = db.Rename("h", "g") },
			want: outcome{engine.CauseRenamed, engine.CauseRenamed},
		},
		"moved": {
			act:  func(_ *engine.Engine, db *engine.DB) { _, _ = db.Move("h", 1) },
			want: outcome{engine.CauseMoved, engine.CauseMoved},
		},
		"flushed": {
			act:  func(_ *engine.Engine, db *engine.DB) { db.FlushAll() },
			want: outcome{engine.CauseFlushed, engine.CauseFlushed},
		},
		"overwritten": {
			act:  func(_ *engine.Engine, db *engine.DB) { _ = db.Set("h", "v", engine.Expiry{}) },
			want: outcome{engine.CauseOverwritten, engine.CauseOverwritten},
		},
		"key persisted": {
			act:  func(_ *engine.Engine, db *engine.DB) { db.Persist("h") },
			want: outcome{key: engine.CausePersisted},
		},
		"field persisted": {
			act:  func(_ *engine.Engine, db *engine.DB) { _, _ = db.HPersist("h", "f") },
			want: outcome{field: engine.CausePersisted},
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := engine.NewChecked(t, engine.Config{Frozen: true, Start: time.Unix(1000, 0), Sweep: c.sweep})
			db := e.DB(0)
			_, err := db.HSetEx("h", engine.In(time.Second), engine.Guard{}, engine.Pair{Name: "f", Value: "v"})
			require.NoError(t, err)
			_, err = db.Expire("h", engine.At(time.Unix(1060, 0)), engine.Always)
			require.NoError(t, err)
			c.act(e, db)
			assert.Equal(t, c.want, outcome{db.Why("h").Cause, db.WhyField("h", "f").Cause})
			assert.Equal(t, engine.CauseUnknown, e.DB(2).Why("h").Cause)
		})
	}
}

func TestWhyTellsOfADeadlineInThePast(t *testing.T) {
	past := engine.At(time.Unix(940, 0))
	for name, write := range map[string]func(*engine.DB){
		"Set":    func(db *engine.DB) { _ = db.Set("k", "v", past) },
		"IncrEx": func(db *engine.DB) { _, _, _ = db.IncrEx("k", engine.Increment[int64]{By: 1, Expiry: past}) },
		"HSetEx": func(db *engine.DB) { _, _ = db.HSetEx("k", past, engine.Guard{}, engine.Pair{Name: "f"}) },
		"Expire": func(db *engine.DB) {
			_ = db.Set("k", "v", engine.NoExpiry)
			_, _ = db.Expire("k", past, engine.Always)
		},
	} {
		db := engine.NewChecked(t, engine.Config{Frozen: true, Start: time.Unix(1000, 0)}).DB(0)
		write(db)
		assert.Equal(t, "deleted 0s ago by the Go API, which gave it a deadline 1m0s in the past", db.WhyField("k", "f").String(), name)
	}
}
