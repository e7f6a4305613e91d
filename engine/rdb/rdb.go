// Package rdb reads and writes the format of Redis's snapshot files, and of the payloads of DUMP and RESTORE.
//
// # Reading
//
// A [Reader] takes every version up to 14 (Redis 8.8) and Valkey's 80, in all their encodings.
// [Reader.Next] gives one [Record] at a time, with its key, type and deadline. [Reader.Value] then hands
// the value to a [Visitor], element by element. A value that is not asked for is passed over.
//
//	r, err := rdb.NewReader(file)
//	...
//	for {
//		record, err := r.Next()
//		if err == io.EOF {
//			break // and only now has the checksum been checked
//		}
//		...
//		_, err = r.Value(rdb.Visitor{Element: func(e rdb.Element) error {
//			fmt.Println(record.Key, e.Name, e.Value)
//			return nil
//		}})
//	}
//
// Strings point into buffers that are used again, so keep them with [strings.Clone]. Memory is in proportion to the
// longest single string in the file, and never to a length that is only declared. An [*Error] has the offset and the cause.
//
// # Writing
//
// A [Writer] writes the versions from 9 (Redis 5) on: call [Writer.Key] with each [Value], and
// then [Writer.Close]. Deadlines are in Unix milliseconds, and what does not expire has [NoDeadline].
//
// # Payloads
//
// [Dump] makes what RESTORE takes, and [OpenPayload] reads what DUMP gives.
//
// The package knows no keyspace. It checks the form of a value, but not that names are unique.
package rdb

import (
	"fmt"
	"math"
	"time"
)

// A Version is an edition of the format.
type Version int

// The versions that brought something that a writer must know of.
const (
	Redis5  Version = 9  // streams, idle times and frequencies; also of Redis 6
	Redis70 Version = 10 // functions, and the counters of streams
	Redis72 Version = 11 // when a consumer was last active; also of Valkey 8
	Redis74 Version = 12 // the deadlines of fields; also of Redis 8.0 to 8.4
	Redis86 Version = 13 // idempotent writes to streams
	Redis88 Version = 14 // pending entries without an owner
	Valkey9 Version = 80 // Redis72, with the deadlines of fields in a form of its own
)

func (v Version) known() bool { return v >= 1 && v <= Redis88 || v == Valkey9 }

// NoDeadline is the deadline of what does not expire. All others are in Unix milliseconds.
const NoDeadline = math.MaxInt64

// A Type is the kind of a record.
type Type uint8

// The types. The last two belong to no key.
const (
	TypeString Type = iota + 1
	TypeHash
	TypeList
	TypeSet
	TypeSortedSet
	TypeStream
	TypeArray     // its elements are counted, but not given
	TypeModule    // a value of a module, such as a vector set or JSON, which is passed over
	TypeModuleAux // data that a module keeps outside keys, which is passed over
	TypeFunction  // a library of functions, whose code is its one element
)

// String returns the name that the TYPE command gives, where there is one.
func (t Type) String() string {
	names := [...]string{"none", "string", "hash", "list", "set", "zset", "stream", "array", "module", "module data", "function"}
	if int(t) >= len(names) {
		return fmt.Sprintf("type %d", uint8(t))
	}
	return names[t]
}

// A Record is what a file says about a key, apart from its value.
type Record struct {
	Type     Type
	DB       int
	Key      string
	Deadline int64 // in Unix milliseconds, or NoDeadline
	// Module is the name of a module's type, such as "vectorset" or "ReJSON-RL".
	Module string
	// Packed is set for a sorted set in one of the small encodings, whose scores are kept as they were written.
	Packed bool

	// A server notes one of these if its eviction policy uses it.
	Idle                  time.Duration
	Frequency             uint8
	HasIdle, HasFrequency bool
}

// IsKey reports whether the record is a key, and neither a library nor a module's own data.
func (r *Record) IsKey() bool { return r.Type < TypeModuleAux }

// An Element is a string, or one part of a collection.
type Element struct {
	Name     string  // of a field, or a member of a set or a sorted set
	Value    string  // of a string, a field or a list's element, or a library's code
	Score    float64 // in a sorted set
	Deadline int64   // of a field, and otherwise NoDeadline
}

// A Visitor is given a value. Any of its functions may be nil, and an error from one ends
// the reading. Strings and slices are lent for the length of a call. Only the value of a string
// holds until the next record, and a Stream may be kept.
type Visitor struct {
	// Element is called for each element of any type but a stream.
	Element func(Element) error
	// FieldDeadline is called for each field of a hash that has a deadline.
	FieldDeadline func(deadline int64)
	// Entry is called for each entry of a stream, in order.
	Entry func(Entry) error
	// Stream is called after a stream's entries.
	Stream func(*Stream) error
}

// A Summary is the size of a record.
type Summary struct {
	// Len is the number of elements, fields or entries. For a string it is the length in bytes.
	Len int
	// Size is the number of bytes in the file, with the key and its deadline.
	Size int64
}

// An Error says where and why the input cannot be read.
type Error struct {
	Offset int64
	Key    string // that was being read, if any
	Err    error
}

func (e *Error) Error() string {
	if e.Key != "" {
		return fmt.Sprintf("at byte %d, in the key %.200q: %v", e.Offset, e.Key, e.Err)
	}
	return fmt.Sprintf("at byte %d: %v", e.Offset, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }
