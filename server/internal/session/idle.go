package session

import "time"

// watchIdleClients keeps a timer going while the setting timeout asks for one. Counting its ticks spares commands a reading of the clock.
func (h *Hub) watchIdleClients() {
	switch wanted := h.settings.Admin.IdleSeconds > 0; {
	case wanted && h.idleTimer == nil:
		h.idleTimer = time.AfterFunc(time.Second, func() { h.locked(h.closeIdleClients) })
	case !wanted && h.idleTimer != nil:
		h.idleTimer.Stop()
		h.idleTimer = nil
	}
}

// closeIdleClients spares those that wait for the server.
func (h *Hub) closeIdleClients() {
	if h.idleTimer == nil {
		return
	}
	for _, s := range h.sessions {
		s.idleSeconds++
		if s.parked() || s.subscribed() || s.monitoring {
			s.idleSeconds = 0
		}
		if s.idleSeconds > h.settings.Admin.IdleSeconds {
			s.kill()
		}
	}
	h.idleTimer.Reset(time.Second)
}
