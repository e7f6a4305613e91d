package engine

// Reseed starts the random choices again, as if [Config.Seed] had been seed.
func (e *Engine) Reseed(seed uint64) {
	e.core.Lock()
	defer e.core.Unlock()
	e.core.Reseed(seed)
}

// Reset empties the engine, and gives it the clock, the history, the counts and the random choices of a new one.
func (e *Engine) Reset() {
	_ = e.DB(0).Atomically(func(db *DB) error {
		db.FlushAll()
		e.core.Reset()
		return nil
	})
}
