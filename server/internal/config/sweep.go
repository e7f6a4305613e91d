package config

import (
	"strconv"

	"github.com/sellby-dev/sellby/engine/sweepmodel"
)

// These tune the sweep that models Redis's. The others reclaim sooner than any value would.
var (
	hzSetting     = inert("hz", strconv.Itoa(sweepmodel.Defaults.Hz), clampedHz)
	effortSetting = inert("active-expire-effort", strconv.Itoa(sweepmodel.Defaults.Effort), integerIn(1, 10))
)

// clampedHz takes any count, and keeps the nearest that Redis would run with.
func clampedHz(s string) (string, error) {
	s, err := anyCount(s)
	hz, _ := strconv.Atoi(s)
	return strconv.Itoa(sweepmodel.Settings{Hz: hz}.Clamped().Hz), err
}

// Sweep returns hz and active-expire-effort.
func (v *Values) Sweep() (s sweepmodel.Settings) {
	s.Hz, _ = strconv.Atoi(v.Get(hzSetting))
	s.Effort, _ = strconv.Atoi(v.Get(effortSetting))
	return s
}
