package session

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/rdb"
	"github.com/sellby-dev/sellby/server/internal/script"
)

// load replaces the data and the functions, or changes nothing.
func (h *Hub) load(in io.Reader, options engine.LoadOptions) (engine.Loaded, error) {
	libraries := script.NewLibraries(h.scriptConfig())
	options.Library = func(code string) error {
		_, err := libraries.Load(code, false)
		return err
	}
	loaded, err := h.tx.DB(0).LoadAll(in, options)
	if err == nil {
		h.scripts.libraries, h.saves.loaded = libraries, loaded
	}
	return loaded, err
}

// Load replaces the data and the functions with those of an RDB file, or changes nothing.
func (h *Hub) Load(in io.Reader, options engine.LoadOptions) (loaded engine.Loaded, err error) {
	h.locked(func() { loaded, err = h.load(in, options) })
	return loaded, err
}

// reload saves, if asked to, and loads what was saved. Without a file it does both in memory. The clock is left alone.
func (h *Hub) reload(saveFirst bool) error {
	if h.saves.path == "" {
		if !saveFirst {
			return errNoFile
		}
		var image chunks
		if err := h.encode(&image, rdb.Redis88); err != nil {
			return err
		}
		_, err := h.load(&image, engine.LoadOptions{})
		return err
	}
	h.saves.wait()
	if saveFirst {
		if err := h.save(); err != nil {
			return err
		}
	}
	return h.loadFile(engine.LoadOptions{SkipUnsupported: h.config.Load.SkipUnsupported})
}

// loadOwnFile loads the file that the hub saves to, if it has one. That may be missing, but its folder may not.
func (h *Hub) loadOwnFile(options engine.LoadOptions) error {
	path := h.saves.path
	if path == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("the folder of %s: %w", path, err)
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && !options.SavedTime {
		h.config.Logger.Info("there is no file to load yet", "file", path)
		return nil
	}
	return h.loadFile(options)
}

func (h *Hub) loadFile(options engine.LoadOptions) error {
	s := &h.saves
	file, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer file.Close()
	loaded, err := h.load(file, options)
	if err != nil {
		s.protect("it failed to load")
		return fmt.Errorf("cannot load %s: %w", s.path, err)
	}
	s.protected, s.changes, s.last = nil, 0, h.tx.Now()
	h.config.Logger.Info("loaded", "file", s.path, "keys", loaded.Keys, "expired", loaded.Expired)
	if loaded.Skipped > 0 {
		s.protect(fmt.Sprintf("%d of its records were skipped", loaded.Skipped))
		h.config.Logger.Warn("some records were skipped, so nothing will be saved", "file", s.path, "skipped", loaded.Skipped)
	}
	return nil
}

// protect keeps the file from being written over, until it has been loaded whole.
func (s *saves) protect(reason string) {
	s.protected = fmt.Errorf("%s is not written over, because %s", s.path, reason)
}
