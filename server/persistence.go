package server

import (
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/config"
)

// completePersistence checks the settings about files against each other, and fills in their defaults.
func (c Config) completePersistence(p *config.Persistence) error {
	switch {
	case p.Path() == "" && p.SavePoints != "" && !c.DiscardSaves:
		return errors.New("save points need a file: give dir or dbfilename too")
	case p.Path() != "" && c.SeedFile != "":
		return errors.New("a file to seed from cannot go with dir or dbfilename, whose file it would replace")
	case p.Path() == "" && c.SeedFile == "" && (c.Load.SavedTime || c.Load.SkipUnsupported):
		return errors.New("there is no file to load: give dir or dbfilename too")
	case p.Path() == "":
		return nil
	case p.Dir != "" && filepath.IsAbs(p.FileName):
		return errors.New("dbfilename is a whole path, so leave dir out")
	}
	replays := c.Load.SavedTime || !c.Load.Time.IsZero()
	if !p.SavePointsGiven && !replays {
		p.SavePoints = config.DefaultSavePoints
	}
	path, err := filepath.Abs(p.Path())
	p.Dir, p.FileName = filepath.Dir(path), filepath.Base(path)
	return err
}

// watchSavePoints runs until the server closes. The points count real time, whatever the engine's clock does.
func (s *Server) watchSavePoints() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-s.lifetime.Done():
			return
		case <-ticker.C:
			s.hub.SaveIfDue()
		}
	}
}

// Shutdown is a clean stop, as with SHUTDOWN: it saves if there are save points, and then
// closes the server. If the save fails the server goes on, so that its data is not lost.
func (s *Server) Shutdown() error {
	if err := s.hub.SaveAndStop(); err != nil {
		return err
	}
	s.Close()
	return nil
}

// Save is [engine.DB.SaveAll] with the server's functions. It returns the time on the engine's clock that the data dates from.
func (s *Server) Save(out io.Writer) (time.Time, error) { return s.hub.Save(out) }

// Load is [engine.DB.LoadAll] that also replaces the server's functions. Clients stay
// connected. Their watches and caches are invalidated, and those that are blocked look again.
func (s *Server) Load(in io.Reader, options engine.LoadOptions) (engine.Loaded, error) {
	return s.hub.Load(in, options)
}
