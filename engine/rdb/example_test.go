package rdb_test

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"time"

	"github.com/sellby-dev/sellby/engine/rdb"
)

// Listing the keys that expire needs no value to be built.
func ExampleReader() {
	file, err := os.ReadFile("testdata/redis-8.8.rdb")
	if err != nil {
		log.Fatal(err)
	}
	r, err := rdb.NewReader(bytes.NewReader(file))
	if err != nil {
		log.Fatal(err)
	}
	for {
		record, err := r.Next()
		if err == io.EOF {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		if record.Deadline != rdb.NoDeadline {
			fmt.Println(record.Type, record.Key, time.UnixMilli(record.Deadline).UTC().Format(time.DateOnly))
		}
	}
	// Output: string text 2096-10-02
}

func ExampleWriter() {
	var file bytes.Buffer
	w := rdb.NewWriter(&file, rdb.Redis72, time.Now())
	// The first error is final, and Close returns it too.
	_ = w.Key(&rdb.Record{Key: "motto", Deadline: rdb.NoDeadline}, &rdb.Value{Type: rdb.TypeString, Text: "sell by"})
	fields := []rdb.Element{{Name: "user", Value: "ada"}}
	_ = w.Key(
		&rdb.Record{Key: "login", Deadline: time.Now().Add(time.Hour).UnixMilli()},
		&rdb.Value{Type: rdb.TypeHash, Len: len(fields), Elements: slices.Values(fields)},
	)
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.9s\n", &file)
	// Output: REDIS0011
}

func ExampleOpenPayload() {
	scores := []rdb.Element{{Name: "ada", Score: 1.5}, {Name: "bob", Score: 2}}
	dump, err := rdb.Dump(&rdb.Value{Type: rdb.TypeSortedSet, Len: len(scores), Elements: slices.Values(scores)}, rdb.Redis88)
	if err != nil {
		log.Fatal(err)
	}
	payload, err := rdb.OpenPayload(dump)
	if err != nil {
		log.Fatal(err)
	}
	err = payload.Value(func(record *rdb.Record) rdb.Visitor {
		return rdb.Visitor{Element: func(e rdb.Element) error {
			fmt.Println(record.Type, e.Name, e.Score)
			return nil
		}}
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// zset ada 1.5
	// zset bob 2
}
