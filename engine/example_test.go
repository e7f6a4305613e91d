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

func ExampleDB_LMove() {
	e := engine.New(engine.Config{})
	defer e.Close()
	db := e.DB(0)

	_, _ = db.LPush("jobs", "first", "second")
	job, _ := db.LMove("jobs", "running", engine.Right, engine.Left)
	waiting, _ := db.LRange("jobs", 0, -1)
	fmt.Println(job, waiting)
	// Output: first [second]
}

func ExampleDB_XAutoClaim() {
	e := engine.New(engine.Config{Frozen: true})
	defer e.Close()
	db := e.DB(0)
	_ = db.XGroupCreate("jobs", "workers", engine.GroupStart{}, true)
	_, _ = db.XAdd("jobs", engine.XAddOptions{}, engine.Pair{Name: "job", Value: "resize"})
	_, _ = db.XReadGroup("workers", "crashed", engine.XReadGroupOptions{}, engine.StreamCursor{Key: "jobs", After: engine.Undelivered})

	_ = e.Advance(time.Minute)
	claim, _ := db.XAutoClaim("jobs", "workers", "rescuer", engine.XAutoClaimOptions{MinIdle: time.Minute})
	fmt.Println(claim.Entries[0].Fields)
	// Output: [{job resize}]
}
