package session

func init() { handlers.Bind(map[string]handler{"shutdown": shutdown}) }

func shutdown(c *call) error {
	var save, noSave, abort bool
	for c.More() {
		switch c.Option() {
		case "SAVE":
			save = true
		case "NOSAVE":
			noSave = true
		case "ABORT":
			abort = true
		case "NOW", "FORCE":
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
	case save:
		return failure("ERR sellby keeps nothing on disk, so it cannot SAVE")
	}
	c.closing = true
	c.hub.config.Host.Shutdown()
	return nil
}

func (r *report) persistence() {
	for _, name := range []string{"loading", "async_loading", "rdb_bgsave_in_progress", "aof_enabled", "aof_rewrite_in_progress"} {
		r.yes(name, false)
	}
}
