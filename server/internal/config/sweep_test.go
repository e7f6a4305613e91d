package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine/sweepmodel"
)

func TestSweepSettings(t *testing.T) {
	v := Defaults()
	assert.Equal(t, sweepmodel.Defaults, v.Sweep())
	require.NoError(t, v.SetNamed("hz", "9000", 0))
	require.NoError(t, v.SetNamed("active-expire-effort", "7", 0))
	assert.Equal(t, sweepmodel.Settings{Hz: 500, Effort: 7}, v.Sweep())
}
