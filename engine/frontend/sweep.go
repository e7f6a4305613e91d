package frontend

import "github.com/sellby-dev/sellby/engine/sweepmodel"

// SetSweepSettings changes hz and active-expire-effort, which only the sweep that models Redis's has.
func (tx *Tx) SetSweepSettings(settings sweepmodel.Settings) { tx.held().SetSweepSettings(settings) }
