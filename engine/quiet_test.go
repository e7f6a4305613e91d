package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

func TestComparingAValueCountsAHitUnlessQuiet(t *testing.T) {
	e := engine.NewChecked(t, engine.Config{})
	db := e.DB(0)
	require.NoError(t, db.Set("k", "v", engine.NoExpiry))
	hitsAfterSetIf := func(db *engine.DB) int {
		ok, err := db.SetIf("k", "v", engine.NoExpiry, engine.IfEqual("v"))
		require.NoError(t, err)
		require.True(t, ok)
		return int(e.Stats().Hits)
	}
	assert.Zero(t, hitsAfterSetIf(db.Quiet()))
	assert.Equal(t, 1, hitsAfterSetIf(db))
}
