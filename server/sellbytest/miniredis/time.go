package miniredis

import "time"

// FastForward takes d off every TTL, and expires what runs out. TIME and blocked commands are not affected.
func (m *Miniredis) FastForward(d time.Duration) { m.srv.Advance(d) }

// SetTime holds TIME at t, for stream ids and EXPIREAT too. The zero time lets it follow the real time again.
// No TTL changes, unless [Miniredis.ClockTTL] is on.
func (m *Miniredis) SetTime(t time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.srv.Freeze()
	m.syncTTLs()
	before := m.srv.Now()
	if t.IsZero() {
		m.srv.SetTime(time.Now())
		m.srv.Resume()
	} else {
		m.srv.SetTime(t)
	}
	if m.clockTTL {
		m.srv.Advance(max(0, m.srv.Now().Sub(before)))
	}
	m.syncTTLs()
}

// ClockTTL makes TTLs run down whenever TIME goes forward, by itself or by [Miniredis.SetTime].
func (m *Miniredis) ClockTTL(enabled bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.clockTTL = enabled
	m.syncTTLs()
}

// syncTTLs lets the TTLs run only while they follow a clock that runs.
func (m *Miniredis) syncTTLs() {
	e := m.srv.Engine()
	if m.clockTTL && !e.Frozen() {
		e.ResumeTTLs()
	} else {
		e.FreezeTTLs()
	}
}
