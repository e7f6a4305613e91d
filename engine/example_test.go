package engine_test

import (
	"fmt"
	"time"

	"github.com/sellby-dev/sellby/engine"
)

func Example() {
	e := engine.New(engine.Config{Frozen: true})
	defer e.Close()
	db := e.DB(0)

	_ = db.Set("code", "1234", engine.In(5*time.Minute))
	_ = e.Advance(4 * time.Minute)
	fmt.Println(db.TTL("code"))

	_ = e.Advance(time.Minute)
	_, err := db.Get("code")
	fmt.Println(err == engine.ErrNotFound, db.TTL("code"))
	// Output:
	// expires in 1m0s
	// true missing
}

// A lock is renewed only by its owner.
func ExampleDB_Atomically() {
	e := engine.New(engine.Config{Frozen: true})
	defer e.Close()
	_ = e.DB(0).Set("lock", "me", engine.In(time.Second))

	err := e.DB(0).Atomically(func(db *engine.DB) error {
		owner, err := db.Get("lock")
		if err == nil && owner == "me" {
			_, err = db.Expire("lock", engine.In(time.Minute), engine.GT)
		}
		return err
	})
	fmt.Println(e.DB(0).TTL("lock"), err)
	// Output: expires in 1m0s <nil>
}
