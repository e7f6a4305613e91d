package session

import (
	"fmt"
	"os"

	"github.com/sellby-dev/sellby/server/internal/fault"
	"github.com/sellby-dev/sellby/server/internal/stats"
)

func init() {
	handlers.Bind(map[string]handler{"sellby|reset": sellbyReset})
}

func sellbyReset(c *call) error { return c.OK(replyOf(c.hub.reset())) }

// Reset brings back the state at start, of the engine too. Clients stay connected, and those that are blocked time out.
func (h *Hub) Reset() (err error) {
	h.locked(func() { err = h.reset() })
	return err
}

func (h *Hub) reset() error {
	h.unpause()
	for _, s := range h.all() {
		if s.waiter != nil {
			h.waiting.release(h.tx, s, nil)
		}
	}
	settings, wasOpen := h.config.Settings, h.open()
	settings.Cluster = h.settings.Cluster
	h.applySettings(settings)
	_ = h.startUsers() // which has worked before
	h.followUsers(wasOpen)
	h.faults, h.log, h.scripts, h.counts = fault.List{}, commandLog{}, scripts{}, newCounts()
	h.slowLog, h.spikes = stats.SlowLog{}, nil
	h.replica, h.pausedSweep = h.config.Replica, false
	if h.demotedPort == 0 {
		h.master = defaultMaster
	}
	h.tx.PauseSweep(false)
	h.saves.wait()
	h.tx.Reset()
	return h.loadFirstData()
}

// Start gives a new hub its data.
func (h *Hub) Start() (err error) {
	h.locked(func() { err = h.loadFirstData() })
	return err
}

func (h *Hub) loadFirstData() error {
	path := h.config.SeedFile
	if path == "" {
		return h.loadOwnFile(h.config.Load)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := h.load(file, h.config.Load); err != nil {
		return fmt.Errorf("cannot load %s: %w", path, err)
	}
	return nil
}
