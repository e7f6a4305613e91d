// Package acl has users, their rules, and what those permit. It knows no session.
package acl

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/spec"
)

// A User is who a client has logged in as. A copy is independent of the original.
type User struct {
	Name string

	enabled   bool
	noPass    bool     // any password will do
	digests   []string // of its passwords, in hexadecimal
	unchecked bool     // skip-sanitize-payload, which is only shown, since every payload is checked

	root   Selector
	others []Selector
}

// A Dialect is what the meaning of a rule depends on.
type Dialect struct {
	Version     spec.Version
	AllChannels bool // a new user or selector starts with them
}

// NewUser returns a user who is switched off, and may do nothing.
func NewUser(name string, d Dialect) User { return User{Name: name, root: newSelector(d)} }

// NewSuperuser returns a user who may do anything, once a password is set.
func NewSuperuser(name string) User {
	return User{Name: name, enabled: true, root: Selector{allCommands: true, allKeys: true, allChannels: true}}
}

// Open reports whether the user can be logged in as without a password.
func (u *User) Open() bool { return u.enabled && u.noPass }

// Accepts reports whether a password logs the user in. Its time does not depend on how close the password is.
func (u *User) Accepts(password string) bool {
	given := []byte(digestOf(password))
	matches := func(digest string) bool { return subtle.ConstantTimeCompare(given, []byte(digest)) == 1 }
	return u.enabled && (u.noPass || slices.ContainsFunc(u.digests, matches))
}

// SetPassword makes one password the user's only one. The empty one lets any in.
func (u *User) SetPassword(password string) {
	u.RemovePasswords()
	u.noPass = password == ""
	if !u.noPass {
		u.addDigest(digestOf(password))
	}
}

// RemovePasswords lets nobody log in as the user.
func (u *User) RemovePasswords() { u.noPass, u.digests = false, nil }

func digestOf(password string) string {
	digest := sha256.Sum256([]byte(password))
	return hex.EncodeToString(digest[:])
}

//nolint:staticcheck // Redis's words
var (
	errSyntax     = errors.New("Syntax error")
	errBadDigest  = errors.New("The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters")
	errNoPassword = errors.New("The password you are trying to remove from the user does not exist")
)

// maxRules bounds the cost of a change, in which each rule is compared with the others.
const maxRules = 10_000

// Apply changes the user by the rules of ACL SETUSER, or by none of them if one is bad. It keeps their strings.
func (u *User) Apply(rules []string, d Dialect) error {
	if size := len(strings.Fields(strings.Join(rules, " "))); size > maxRules {
		return spec.Errorf("ERR a user cannot be given more than %d rules at once", maxRules)
	}
	changed := u.clone()
	rules, err := joinSelectors(rules, d)
	if err != nil {
		return err
	}
	for _, rule := range rules {
		if err := changed.apply(rule, d); err != nil {
			return spec.Errorf("ERR Error in ACL SETUSER modifier '%s': %v", withoutPassword(rule), err)
		}
	}
	*u = changed
	return nil
}

func (u *User) clone() User {
	c := *u
	c.digests, c.others = slices.Clone(u.digests), slices.Clone(u.others)
	c.root.commands, c.root.keys, c.root.channels = slices.Clone(u.root.commands), slices.Clone(u.root.keys), slices.Clone(u.root.channels)
	return c
}

// withoutPassword returns a rule as an error may quote it, since errors get logged.
func withoutPassword(rule string) string {
	if i := strings.IndexAny(rule, "<>"); i >= 0 {
		return rule[:i+1] + "(redacted)"
	}
	return rule
}

// joinSelectors makes one rule of the words from an opening parenthesis to a closing one.
func joinSelectors(words []string, d Dialect) (rules []string, err error) {
	closes := func(word string) bool { return strings.HasSuffix(word, ")") }
	for len(words) > 0 {
		last := 0
		if strings.HasPrefix(words[0], "(") && d.Version.Has(spec.ACLSelectors) {
			last = slices.IndexFunc(words, closes)
		}
		if last < 0 {
			return nil, spec.Errorf("ERR Unmatched parenthesis in acl selector starting at '%s'.", withoutPassword(words[0]))
		}
		rules = append(rules, strings.Join(words[:last+1], " "))
		words = words[last+1:]
	}
	return rules, nil
}

func (u *User) apply(rule string, d Dialect) error {
	switch strings.ToLower(rule) {
	case "":
	case "on":
		u.enabled = true
	case "off":
		u.enabled = false
	case "nopass":
		u.SetPassword("")
	case "resetpass":
		u.RemovePasswords()
	case "sanitize-payload":
		u.unchecked = false
	case "skip-sanitize-payload":
		u.unchecked = true
	case "clearselectors":
		if !d.Version.Has(spec.ACLSelectors) {
			return errSyntax
		}
		u.others = nil
	case "reset":
		*u = NewUser(u.Name, d)
	default:
		return u.applyWithOperand(rule, d)
	}
	return nil
}

func (u *User) applyWithOperand(rule string, d Dialect) error {
	operator, operand := rule[0], rule[1:]
	isDigest := len(operand) == 2*sha256.Size && strings.Trim(operand, "0123456789abcdef") == ""
	switch {
	case operator == '>':
		u.addDigest(digestOf(operand))
	case operator == '<':
		return u.removeDigest(digestOf(operand))
	case (operator == '#' || operator == '!') && !isDigest:
		return errBadDigest
	case operator == '#':
		u.addDigest(operand)
	case operator == '!':
		return u.removeDigest(operand)
	case operator == '(' && d.Version.Has(spec.ACLSelectors):
		return u.addSelector(strings.TrimSuffix(operand, ")"), d)
	default:
		return u.root.apply(rule, d)
	}
	return nil
}

func (u *User) addDigest(digest string) {
	u.noPass = false
	if !slices.Contains(u.digests, digest) {
		u.digests = append(u.digests, digest)
	}
}

func (u *User) removeDigest(digest string) error {
	if !slices.Contains(u.digests, digest) {
		return errNoPassword
	}
	u.digests = slices.DeleteFunc(u.digests, func(kept string) bool { return kept == digest })
	return nil
}

func (u *User) addSelector(rules string, d Dialect) error {
	s := newSelector(d)
	for rule := range strings.FieldsSeq(rules) {
		if err := s.apply(rule, d); err != nil {
			return err
		}
	}
	u.others = append(u.others, s)
	return nil
}
