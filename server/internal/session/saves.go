package session

import (
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/engine/rdb"
	"github.com/sellby-dev/sellby/server/internal/atomicfile"
)

// retryDelay is how long save points wait after a failure.
const retryDelay = 5 * time.Second

var errNoFile = errors.New("sellby has no file: start it with --dir or --dbfilename")

// saves is what a hub knows of its file.
type saves struct {
	path string // empty if there is none; it needs no lock
	// protected says why the file must not be written over, or is nil.
	protected error
	loaded    engine.Loaded

	changes  int64     // since the last save
	last     time.Time // of that, or of the start, on the engine's clock
	lastReal time.Time
	failedAt time.Time // of a save in the background, and zero again once any save has worked
	count    int

	// pending gets the outcome of the save in the background, which never needs the engine's lock.
	pending chan outcome
}

// An outcome is that of a save, with the time and the changes that it covers.
type outcome struct {
	at      time.Time
	changes int64
	err     error
}

// changed counts a write. An expiry is none, since the deadline is in the file.
func (s *saves) changed(c frontend.Change) {
	const streamClass = 't' // whose events about groups modify no key
	switch {
	case c.IsExpiry():
	case c.Modified, c.Class == frontend.ClassDatabase, c.Class == streamClass, c.Class == frontend.ClassLedger:
		s.changes++
	}
}

func (s *saves) record(o outcome) {
	s.pending = nil
	if o.err != nil {
		s.failedAt = time.Now()
		return
	}
	s.changes -= o.changes
	s.last, s.lastReal, s.failedAt = o.at, time.Now(), time.Time{}
	s.count++
}

// inProgress reports whether a save is running in the background, and records one that has ended.
func (s *saves) inProgress() bool {
	select {
	case o := <-s.pending:
		s.record(o)
	default:
	}
	return s.pending != nil
}

func (s *saves) wait() {
	if s.pending != nil {
		s.record(<-s.pending)
	}
}

func (h *Hub) encode(out io.Writer, version rdb.Version) error {
	return h.tx.DB(0).SaveAll(out, engine.SaveOptions{Version: version, Libraries: h.librarySources()})
}

// inFormat tries the persona's version of the format, and then the latest if the data needs that.
func (h *Hub) inFormat(write func(rdb.Version) error) error {
	err := write(h.version.Format())
	if errors.Is(err, rdb.ErrVersionTooOld) {
		h.config.Logger.Warn("saving in the format of Redis 8.8", "because", err)
		return write(rdb.Redis88)
	}
	return err
}

// write replaces the file. It needs no lock, unless fill does.
func (h *Hub) write(fill func(io.Writer) error) error {
	err := atomicfile.Write(h.saves.path, fill)
	if err != nil && !errors.Is(err, rdb.ErrVersionTooOld) {
		h.config.Logger.Error("the save failed", "file", h.saves.path, "error", err)
	}
	return err
}

func (h *Hub) canSave() bool { return h.saves.path != "" || h.config.DiscardSaves }

// save writes the file, and holds all clients up meanwhile.
func (h *Hub) save() error {
	s := &h.saves
	s.wait()
	o := outcome{at: h.tx.Now(), changes: s.changes}
	switch {
	case s.protected != nil:
		return s.protected
	case s.path != "":
		o.err = h.inFormat(func(version rdb.Version) error {
			return h.write(func(out io.Writer) error { return h.encode(out, version) })
		})
	case !h.canSave():
		return errNoFile
	}
	if o.err == nil { // as in Redis, a failure that its caller hears of stops no writes
		s.record(o)
	}
	return o.err
}

// chunks is a buffer that grows without copying what it has.
type chunks struct{ net.Buffers }

func (c *chunks) Write(p []byte) (int, error) {
	c.Buffers = append(c.Buffers, slices.Clone(p))
	return len(p), nil
}

// saveInBackground encodes the data in memory, and leaves the disk to another goroutine.
func (h *Hub) saveInBackground() error {
	s := &h.saves
	if s.path == "" || s.protected != nil {
		return h.save()
	}
	var image chunks
	o := outcome{at: h.tx.Now(), changes: s.changes}
	o.err = h.inFormat(func(version rdb.Version) error {
		image = chunks{}
		return h.encode(&image, version)
	})
	if o.err != nil {
		s.record(o)
		return o.err
	}
	done := make(chan outcome, 1)
	s.pending = done
	go func() {
		o.err = h.write(func(out io.Writer) error {
			_, err := image.WriteTo(out)
			return err
		})
		done <- o
	}()
	return nil
}

// SaveIfDue starts a save in the background if a save point has been reached.
func (h *Hub) SaveIfDue() {
	h.locked(func() {
		s := &h.saves
		if h.stopping.Load() || s.protected != nil || s.inProgress() || time.Since(s.failedAt) < retryDelay {
			return
		}
		if !h.settings.Persistence.Due(time.Since(s.lastReal), s.changes) {
			return
		}
		if err := h.saveInBackground(); err != nil {
			h.config.Logger.Error("the save failed", "file", s.path, "error", err)
		}
	})
}

// stopsWrites reports whether writes are refused, because they were promised a save and that has failed.
func (h *Hub) stopsWrites() bool {
	p := &h.settings.Persistence
	return !h.saves.failedAt.IsZero() && p.StopWrites && p.SavePoints != ""
}

// savesAtStop reports whether a clean stop writes the file. One that was only
// looked at keeps its format, and the keys that have expired since it was written.
func (h *Hub) savesAtStop() bool {
	s := &h.saves
	switch {
	case s.path == "" || h.settings.Persistence.SavePoints == "":
		return false
	case s.protected != nil:
		h.config.Logger.Warn("stopping without a save", "because", s.protected, "changes", s.changes)
		return false
	}
	_, err := os.Stat(s.path)
	return s.changes > 0 || err != nil
}

// SaveAndStop saves as SHUTDOWN does. Unless that fails, no more commands are run.
func (h *Hub) SaveAndStop() (err error) {
	if h.saves.path == "" {
		return nil // without waiting for a script
	}
	h.locked(func() {
		if h.savesAtStop() && !h.stopping.Load() {
			err = h.save()
		}
		if err == nil {
			h.Interrupt()
		}
	})
	return err
}

// Save writes the data and the functions in the latest format, and returns the time that they date from.
func (h *Hub) Save(out io.Writer) (at time.Time, err error) {
	h.locked(func() { at, err = h.tx.Now(), h.encode(out, rdb.Redis88) })
	return at, err
}
