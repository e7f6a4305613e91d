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
	sources, err := c.sourcesIn(payload)
	if err != nil {
		return err
	}
	libraries := c.hub.libraries()
	if policy == "FLUSH" {
		libraries = script.NewLibraries(c.hub.scriptConfig())
	}
	if err := libraries.Restore(sources, policy == "REPLACE"); err != nil {
		return err
	}
	c.hub.scripts.libraries = libraries
	c.hub.saves.changes++
	return c.OK(nil)
}

func (c *call) sourcesIn(payload string) ([]string, error) {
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
	return sources, nil
}
