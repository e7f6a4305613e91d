package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
)

var jobField = engine.Pair{Name: "job", Value: "resize"}

// streamWithGroup returns a frozen engine whose stream "s" has the entries 1-0 to n-0, unread by the group "g".
func streamWithGroup(t testing.TB, n int) (*engine.Engine, *engine.DB) {
	e := engine.NewChecked(t, engine.Config{Frozen: true})
	db := e.DB(0)
	require.NoError(t, db.XGroupCreate("s", "g", engine.GroupStart{}, true))
	for i := range n {
		if _, err := db.XAdd("s", engine.XAddOptions{ID: engine.NextIDAt(uint64(i + 1))}, jobField); err != nil {
			t.Fatal(err)
		}
	}
	return e, db
}

func TestStreamIDsRiseWhenTheClockGoesBack(t *testing.T) {
	e, db := streamWithGroup(t, 0)
	var ids []string
	for _, millis := range []int64{5000, 5000, 1000, 6000} {
		require.NoError(t, e.SetTime(time.UnixMilli(millis)))
		id, err := db.XAdd("s", engine.XAddOptions{}, jobField)
		require.NoError(t, err)
		ids = append(ids, id.String())
	}
	assert.Equal(t, []string{"5000-0", "5000-1", "5000-2", "6000-0"}, ids)
}

func TestStreamResultsBelongToTheCaller(t *testing.T) {
	_, db := streamWithGroup(t, 2)
	entries, err := db.XRange("s", engine.StreamID{}, engine.MaxStreamID, 0)
	require.NoError(t, err)
	entries[0].Fields = append(entries[0].Fields, engine.Pair{})
	for range 300 { // reuses the nodes
		_, err = db.XAdd("s", engine.XAddOptions{Trim: engine.StreamTrim{By: engine.TrimMaxLen, MaxLen: 1}}, engine.Pair{Name: "xxx", Value: "yyyyyy"})
		require.NoError(t, err)
	}
	assert.Equal(t, engine.StreamEntry{ID: engine.StreamID{Millis: 2}, Fields: []engine.Pair{jobField}}, entries[1])
}

func TestRefusedStreamCallsChangeNothing(t *testing.T) {
	_, db := streamWithGroup(t, 1)
	for want, options := range map[engine.Error]engine.XAddOptions{
		engine.ErrZeroID:         {ID: engine.ExactID(engine.StreamID{})},
		engine.ErrTrimMaxLen:     {Trim: engine.StreamTrim{By: engine.TrimMaxLen, MaxLen: -1}},
		engine.ErrProducerWithID: {ID: engine.NextIDAt(1), Producer: "p"},
		engine.ErrNotFound:       {NoCreate: true},
	} {
		_, err := db.XAdd("new", options, jobField)
		assert.ErrorIs(t, err, want)
	}
	assert.Equal(t, engine.TypeNone, db.Type("new"))

	_, err := db.XReadGroup("g", "c", engine.XReadGroupOptions{},
		engine.StreamCursor{Key: "s", After: engine.Undelivered}, engine.StreamCursor{Key: "missing"})
	assert.ErrorIs(t, err, engine.ErrNoGroup)
	groups, err := db.XInfoGroups("s")
	require.NoError(t, err)
	lag := int64(1)
	assert.Equal(t, []engine.GroupInfo{{Name: "g", Lag: &lag}}, groups)
}

func TestRepeatedMessageIsAddedAgainOnceItsWindowHasPassed(t *testing.T) {
	e, db := streamWithGroup(t, 0)
	lengthAfter := func(wait time.Duration) int {
		require.NoError(t, e.Advance(wait))
		_, err := db.XAdd("s", engine.XAddOptions{Producer: "p"}, jobField)
		require.NoError(t, err)
		n, _ := db.XLen("s")
		return n
	}
	assert.Equal(t, []int{1, 1, 2}, []int{lengthAfter(0), lengthAfter(100*time.Second - time.Millisecond), lengthAfter(time.Millisecond)})
}

func TestCappedStreamAllocatesNothing(t *testing.T) {
	e, _ := streamWithGroup(t, 0)
	tx := frontend.NewTx(e)
	tx.Begin()
	defer tx.End()
	db, options := tx.DB(0), engine.XAddOptions{Trim: engine.StreamTrim{By: engine.TrimMaxLen, MaxLen: 200, Approximate: true}}
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		for range 1000 {
			id, _ := db.XAdd("s", options, jobField)
			_, _ = db.XRange("s", id, id, 1)
		}
	}))
}
