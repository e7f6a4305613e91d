package engine_test

import (
	"context"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

func TestExpirationsComeInDeadlineOrder(t *testing.T) {
	e := engine.NewChecked(t, engine.Config{Frozen: true, Start: time.Unix(1000, 0)})
	s := e.Expirations()
	require.NoError(t, e.DB(0).Set("late", "v", engine.In(3*time.Second)))
	require.NoError(t, e.DB(5).Set("early", "v", engine.In(time.Second)))
	_, err := e.DB(0).HSetEx("h", engine.In(2*time.Second), engine.Guard{}, engine.Pair{Name: "f"})
	require.NoError(t, err)
	require.NoError(t, e.Advance(time.Hour))
	s.Close()

	for _, want := range []engine.Expiration{
		{DB: 5, Key: "early", Deadline: time.Unix(1001, 0)},
		{Key: "h", Field: engine.Value{Text: "f", Exists: true}, Deadline: time.Unix(1002, 0)},
		{Key: "late", Deadline: time.Unix(1003, 0)},
	} {
		got, err := s.Next(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err = s.Next(t.Context())
	assert.ErrorIs(t, err, engine.ErrClosed)
}

func TestNextWaitsForAnExpirationOrAnEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, start := engine.NewChecked(t, engine.Config{}), time.Now()
		s := e.Expirations()
		require.NoError(t, e.DB(0).Set("k", "v", engine.In(time.Minute)))

		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := s.Next(impatient)
		assert.ErrorIs(t, err, context.DeadlineExceeded)

		got, err := s.Next(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "k", got.Key)
		assert.WithinRange(t, time.Now(), start.Add(time.Minute), start.Add(time.Minute+time.Second))

		time.AfterFunc(time.Second, e.Close)
		_, err = s.Next(t.Context())
		assert.ErrorIs(t, err, engine.ErrClosed)
	})
}

// expireWave lets 40 MB of events fall due together, of keys or of fields.
func expireWave(t *testing.T, e *engine.Engine, ofFields bool) (events int) {
	events, padding := 4000, strings.Repeat("k", 10_000)
	for i := range events {
		name := padding + strconv.Itoa(i)
		if ofFields {
			_, err := e.DB(0).HSetEx("h", engine.In(time.Second), engine.Guard{}, engine.Pair{Name: name})
			require.NoError(t, err)
		} else {
			require.NoError(t, e.DB(i%2).Set(name, "v", engine.In(time.Second)))
		}
	}
	require.NoError(t, e.Advance(time.Second))
	return events
}

func TestAReaderGetsAllOfAMassExpiryUnlessItStops(t *testing.T) {
	for _, ofFields := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			e := engine.NewChecked(t, engine.Config{Frozen: true})
			slow, stopped := e.Expirations(), e.Expirations()
			for range expireWave(t, e, ofFields) {
				_, err := slow.Next(t.Context())
				require.NoError(t, err)
				time.Sleep(time.Second)
			}
			_, err := slow.Drain()
			assert.NoError(t, err)
			_, err = stopped.Drain()
			assert.ErrorIs(t, err, engine.ErrOverrun)
		})
	}
}
