package session

import (
	"errors"
	"fmt"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/rdb"
	"github.com/sellby-dev/sellby/server/internal/script"
)

func init() {
	handlers.Bind(map[string]handler{"function|dump": functionDump, "function|restore": functionRestore})
}

func (h *Hub) librarySources() (sources []string) {
	for _, library := range h.libraries().All() {
		sources = append(sources, library.Source)
	}
	return sources
}

func functionDump(c *call) error {
	return c.Bulk(rdb.DumpLibraries(c.hub.librarySources(), c.Version.Format()))
}

// functionRestore builds a new set of libraries, so that an error changes nothing.
func functionRestore(c *call) error {
	payload, policy := c.Next(), "APPEND"
	if c.Left() > 1 {
		return c.SubcommandError()
	}
	if c.More() {
		policy = c.Option()
	}
	if policy != "APPEND" && policy != "REPLACE" && policy != "FLUSH" {
		return failure("ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.")
	}
	libraries, err := c.librariesOf(payload)
	if err != nil {
		return err
	}
	if policy != "FLUSH" {
		if err := keep(libraries, c.hub.libraries().All(), policy == "REPLACE"); err != nil {
			return err
		}
	}
	c.hub.scripts.libraries = libraries
	c.hub.saves.changes++
	return c.OK(nil)
}

func (c *call) librariesOf(payload string) (*script.Libraries, error) {
	p, err := rdb.OpenPayload(payload)
	if err != nil || p.Version() > c.Version.NewestPayload() {
		return nil, engine.ErrPayloadFooter
	}
	sources, err := p.Libraries()
	if errors.Is(err, rdb.ErrNotLibrary) {
		return nil, failure("ERR given type is not a function")
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", engine.ErrBadPayload, err)
	}
	libraries := script.NewLibraries(c.hub.scriptConfig())
	for _, source := range sources {
		if _, err := libraries.Load(source, false); err != nil {
			return nil, err
		}
	}
	return libraries, nil
}

// keep adds the old libraries to the restored ones, but for those that they replace.
func keep(restored *script.Libraries, old []*script.Library, replace bool) error {
	taken := map[string]bool{}
	for _, library := range restored.All() {
		taken[library.Name] = true
	}
	for _, library := range old {
		if !taken[library.Name] {
			if _, err := restored.Load(library.Source, false); err != nil {
				return err
			}
		} else if !replace {
			return failure("ERR Library " + library.Name + " already exists")
		}
	}
	return nil
}
