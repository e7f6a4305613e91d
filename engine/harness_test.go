package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// NewChecked returns an engine that is closed, and has its invariants checked, when the test ends.
func NewChecked(t testing.TB, config Config) *Engine {
	e := New(config)
	t.Cleanup(func() {
		e.Close()
		assert.NoError(t, e.Check())
	})
	return e
}
