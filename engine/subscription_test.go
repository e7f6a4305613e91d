package engine_test

import (
	"context"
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
