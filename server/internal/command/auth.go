package command

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"slices"
	"strings"
)

const (
	defaultUser = "default"

	errNoAuth    failure = "NOAUTH Authentication required."
	errWrongPass failure = "WRONGPASS invalid username-password pair or user is disabled."
	errProtected failure = "DENIED sellby is running in protected mode: it has no password, so it accepts only " +
		"clients on its own machine. Start it with --requirepass, or with --protected-mode no on a network that you trust."
)

// access says who may connect. It is replaced whole, never changed.
type access struct {
	password  string // of the default user
	users     map[string]string
	protected bool
}

// open reports whether a client needs no password.
func (a *access) open() bool { return a.password == "" && len(a.users) == 0 }

func (a *access) admit(remote net.Addr) error {
	if tcp, ok := remote.(*net.TCPAddr); ok && a.protected && a.open() && !tcp.IP.IsLoopback() {
		return errProtected
	}
	return nil
}

func (a *access) allows(user, password string) bool {
	want, known := a.users[user]
	if user == defaultUser && !known {
		want, known = a.password, a.password != ""
	}
	// Comparing digests takes the same time whatever the passwords' lengths.
	got, expected := sha256.Sum256([]byte(password)), sha256.Sum256([]byte(want))
	return subtle.ConstantTimeCompare(got[:], expected[:]) == 1 && known || user == defaultUser && a.open()
}

func (h *Hub) changeAccess(change func(*access)) {
	a := *h.access.Load()
	change(&a)
	h.access.Store(&a)
}

func (s *Session) authenticate(user, password string) error {
	if !s.hub.access.Load().allows(user, password) {
		return errWrongPass
	}
	s.user, s.authenticated = strings.Clone(user), true
	return nil
}

func auth(c *call) error {
	switch c.left() {
	case 1:
		if c.hub.access.Load().open() {
			return failure("ERR AUTH <password> called without any password configured for the default user. " +
				"Are you sure your configuration is correct?")
		}
		return c.ok(c.authenticate(defaultUser, c.next()))
	case 2:
		return c.ok(c.authenticate(c.next(), c.next()))
	}
	return errSyntax
}

// redacted returns a command's words with no password among them, in a new slice if that changes any.
func redacted(cmd *command, words []string) []string {
	copied := false
	hide := func(from, to int) {
		if !copied {
			words, copied = slices.Clone(words), true
		}
		for i := from; i < min(to, len(words)); i++ {
			words[i] = "(redacted)"
		}
	}
	switch {
	case cmd == nil || cmd.name == "auth" || cmd.subcommands != nil && len(words) > 2:
		// What is not understood may be a mistyped AUTH, or a command with a secret that only Redis has.
		hide(1, len(words))
	case cmd.name == "hello":
		for i := 2; i < len(words); i++ {
			switch strings.ToLower(words[i]) {
			case "setname":
				i++
			case "auth":
				hide(i+1, i+3)
			default:
				hide(i, i+1)
			}
		}
	case cmd.name == "config|set":
		for i, word := range slices.Backward(words) {
			if word = strings.ToLower(word); strings.Contains(word, "pass") || strings.Contains(word, "auth") {
				hide(i+1, i+2)
			}
		}
	}
	return words
}
