package engine

import (
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"
)

// The errors of guards.
const (
	ErrInvalidDigest  Error = "ERR must be exactly 16 hexadecimal characters"
	ErrGuardNotString Error = "ERR Key should be of string type if conditions are specified"
)

// A Guard makes a write depend on what is there. The zero Guard always holds.
type Guard struct {
	needs      existence
	comparison comparison
	negated    bool // the comparison must fail, as it does on a missing key
	operand    string
	also       *Guard // a further comparison
}

type existence uint8

const (
	absent existence = 1 << iota
	present
)

type comparison uint8

const (
	ofNothing comparison = iota
	ofValue
	ofDigest
)

var (
	// IfMissing is NX: write only what does not exist.
	IfMissing = Guard{needs: absent}
	// IfExists is XX: write only what exists.
	IfExists = Guard{needs: present}
)

// IfEqual holds for a string with this value.
func IfEqual(value string) Guard { return Guard{comparison: ofValue, operand: value} }

// IfNotEqual holds for a missing key, and for a string with another value.
func IfNotEqual(value string) Guard { return Guard{comparison: ofValue, negated: true, operand: value} }

// IfDigestEqual holds for a string with this [DB.Digest].
func IfDigestEqual(digest string) Guard { return Guard{comparison: ofDigest, operand: digest} }

// IfDigestNotEqual holds for a missing key, and for a string with another [DB.Digest].
func IfDigestNotEqual(digest string) Guard {
	return Guard{comparison: ofDigest, negated: true, operand: digest}
}

// And returns a guard that needs both to hold.
func (g Guard) And(other Guard) Guard {
	needs := g.needs | other.needs
	switch {
	case !g.readsValue():
		g = other
	case other.readsValue():
		rest := other
		if g.also != nil {
			rest = g.also.And(other)
		}
		g.also = &rest
	}
	g.needs = needs
	return g
}

func (g Guard) always() bool     { return g.needs == 0 && !g.readsValue() }
func (g Guard) readsValue() bool { return g.comparison != ofNothing }

// admits is the part of holds that does not read the value.
func (g Guard) admits(exists bool) bool {
	return exists && g.needs&absent == 0 || !exists && g.needs&present == 0
}

func (g Guard) holds(it item) (bool, error) {
	if !g.admits(it.Exists()) {
		return false, nil
	}
	ok, err := g.compare(it)
	if ok && g.also != nil {
		return g.also.holds(it)
	}
	return ok, err
}

func (g Guard) compare(it item) (bool, error) {
	switch {
	case !g.readsValue():
		return true, nil
	case !it.Exists():
		return g.negated, nil
	case typeOf(it) != TypeString:
		return false, ErrWrongType
	case g.comparison == ofValue:
		return (it.Value() == g.operand) != g.negated, nil
	case len(g.operand) != 16:
		return false, ErrInvalidDigest
	}
	return strings.EqualFold(digest(it.Value()), g.operand) != g.negated, nil
}

func digest(value string) string { return fmt.Sprintf("%016x", xxh3.HashString(value)) }

// Digest returns the XXH3 hash of a key's value in hexadecimal, or [ErrNotFound].
func (db *DB) Digest(key string) (string, error) {
	ks := db.lock()
	defer db.unlock()
	it, err := ks.readString(key)
	if err != nil {
		return "", err
	}
	return digest(it.Value()), nil
}
