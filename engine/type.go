package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// A Type is the kind of value that a key holds.
type Type uint8

// The types of value. TypeNone stands for a missing key.
const (
	TypeNone Type = iota
	TypeString
	TypeHash
	TypeList
	TypeSet
	TypeSortedSet
	TypeStream
)

var typeNames = []string{"none", "string", "hash", "list", "set", "zset", "stream"}

// String returns the name that the TYPE command gives.
func (t Type) String() string { return nameOf(typeNames, t) }

// ParseType is the inverse of [Type.String], in any letter case.
func ParseType(name string) (Type, error) { return parseName[Type]("type", typeNames, name) }

// nameOf returns a constant's name, or its number if it has none.
func nameOf[T ~uint8](names []string, value T) string {
	if int(value) >= len(names) {
		return strconv.Itoa(int(value))
	}
	return names[value]
}

func parseName[T ~uint8](what string, names []string, name string) (T, error) {
	i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
	if i < 0 {
		return 0, fmt.Errorf("unknown %s %q: want one of %s", what, name, strings.Join(names, ", "))
	}
	return T(i), nil
}

// tag is the type as the table keeps it, where a plain value has the tag 0.
func (t Type) tag() uint8 { return uint8(t - TypeString) }

func typeOfTag(tag uint8) Type { return Type(tag) + TypeString }

func typeOf(it item) Type { return typeOfTag(it.Kind()) }

func (t Type) class() keyspace.Class {
	return [...]keyspace.Class{
		TypeString: keyspace.ClassString, TypeHash: keyspace.ClassHash, TypeList: keyspace.ClassList,
		TypeSet: keyspace.ClassSet, TypeSortedSet: keyspace.ClassSortedSet, TypeStream: keyspace.ClassStream,
	}[t]
}
