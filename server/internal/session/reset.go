package session

import "github.com/sellby-dev/sellby/server/internal/fault"

// Reset undoes what clients have set for the whole server, and times out those that are blocked.
// Passwords and the role are left to [Hub.SetPassword] and [Hub.SetReplica].
func (h *Hub) Reset() {
	h.locked(func() {
		for _, s := range h.all() {
			if s.waiter != nil {
				h.waiting.release(h.tx, s, nil)
			}
		}
		settings := h.config.Settings
		settings.Password, settings.Cluster = h.settings.Password, h.settings.Cluster
		h.applySettings(settings)
		h.faults, h.log, h.scripts, h.counts = fault.List{}, commandLog{}, scripts{}, counts{}
		h.master, h.pausedSweep = defaultMaster, false
		h.tx.PauseSweep(false)
	})
}
