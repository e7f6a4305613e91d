package session

import "github.com/sellby-dev/sellby/server/internal/spec"

func init() {
	handlers.Bind(map[string]handler{"save": save, "bgsave": bgsave, "lastsave": lastsave, "shutdown": shutdown})
}

const errSaving = failure("ERR Background save already in progress")

// replyOf gives an error about a file the code that a reply needs.
func replyOf(err error) error {
	if err == nil {
		return nil
	}
	return spec.Errorf("ERR %v", err)
}

func save(c *call) error {
	if c.hub.saves.inProgress() {
		return errSaving
	}
	return c.OK(replyOf(c.hub.save()))
}

func bgsave(c *call) error {
	c.Accept("SCHEDULE") // which matters only while an append-only file is rewritten
	if err := c.Done(); err != nil {
		return err
	}
	if c.hub.saves.inProgress() {
		return errSaving
	}
	if err := c.hub.saveInBackground(); err != nil {
		return replyOf(err)
	}
	c.W.Status("Background saving started")
	return nil
}

func lastsave(c *call) error {
	c.hub.saves.inProgress()
	return c.Integer(c.hub.saves.last.Unix(), nil)
}

func shutdown(c *call) error {
	var save, noSave, abort, force bool
	for c.More() {
		switch c.Option() {
		case "SAVE":
			save = true
		case "NOSAVE":
			noSave = true
		case "ABORT":
			abort = true
		case "FORCE":
			force = true
		case "NOW":
		default:
			return errSyntax
		}
	}
	switch busy := c.hub.busy; {
	case save && noSave || abort && len(c.Words) > 2:
		return errSyntax
	case abort:
		return failure("ERR No shutdown in progress.")
	case busy != nil && !noSave:
		return busy
	case save || !noSave && c.hub.savesAtStop():
		if err := c.hub.save(); err != nil && !force {
			return spec.Errorf("ERR Errors trying to SHUTDOWN: %v", err)
		}
	}
	c.closing = true
	if c.hub.saves.path != "" {
		c.hub.Interrupt() // no write may be acknowledged after the last save
	}
	c.hub.config.Host.Shutdown()
	return nil
}

func (r *report) persistence() {
	s := &r.hub.saves
	r.yes("loading", false)
	r.yes("async_loading", false)
	r.yes("rdb_bgsave_in_progress", s.inProgress())
	if s.path != "" { // changes are counted only then
		r.figure("rdb_changes_since_last_save", s.changes)
	}
	r.figure("rdb_last_save_time", s.last.Unix())
	if s.failedAt.IsZero() {
		r.text("rdb_last_bgsave_status", "ok")
	} else {
		r.text("rdb_last_bgsave_status", "err")
	}
	r.total("rdb_saves", s.count)
	r.total("rdb_last_load_keys_expired", s.loaded.Expired)
	r.total("rdb_last_load_keys_loaded", s.loaded.Keys)
	r.total("sellby_last_load_skipped", s.loaded.Skipped)
	r.yes("aof_enabled", false)
	r.yes("aof_rewrite_in_progress", false)
}
