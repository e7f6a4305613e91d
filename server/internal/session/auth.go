package session

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"strings"
)

const (
	defaultUser = "default"

	errWrongPass failure = "WRONGPASS invalid username-password pair or user is disabled."
	errProtected failure = "DENIED sellby is running in protected mode: it has no password, so it accepts only " +
		"clients on its own machine. Start it with --requirepass, or with --protected-mode no on a network that you trust."
)

// open reports whether a client needs no password.
func (h *Hub) open() bool { return h.settings.Password == "" && len(h.users) == 0 }

func (h *Hub) admitConnection(remote net.Addr) error {
	if tcp, ok := remote.(*net.TCPAddr); ok && h.settings.Protected && h.open() && !tcp.IP.IsLoopback() {
		return errProtected
	}
	if len(h.sessions) >= h.settings.MaxClients {
		return failure("ERR max number of clients reached")
	}
	return nil
}

func (h *Hub) allows(user, password string) bool {
	want, known := h.users[user]
	if user == defaultUser && !known {
		want, known = h.settings.Password, h.settings.Password != ""
	}
	// Comparing digests takes the same time whatever the passwords' lengths.
	got, expected := sha256.Sum256([]byte(password)), sha256.Sum256([]byte(want))
	return subtle.ConstantTimeCompare(got[:], expected[:]) == 1 && known || user == defaultUser && h.open()
}

// SetPassword gives a user a password, or with an empty one takes it away. The empty name is the default user's.
// Unlike CONFIG SET, the first password makes the clients that are already connected log in too.
func (h *Hub) SetPassword(user, password string) {
	h.locked(func() {
		wasOpen := h.open()
		switch {
		case user == "":
			h.settings.Password = password
		case password == "":
			delete(h.users, user)
		case h.users == nil:
			h.users = map[string]string{user: password}
		default:
			h.users[user] = password
		}
		if h.open() != wasOpen {
			for _, s := range h.sessions {
				s.logOut()
			}
		}
	})
}

func (s *Session) authenticate(user, password string) error {
	if !s.hub.allows(user, password) {
		return errWrongPass
	}
	s.user, s.authenticated, s.everAuthenticated = strings.Clone(user), true, true
	return nil
}

// logOut gives the session the identity of a new connection.
func (s *Session) logOut() {
	s.user, s.authenticated = defaultUser, s.hub.open()
	s.everAuthenticated = s.everAuthenticated || s.authenticated
}

func auth(c *call) error {
	switch c.Left() {
	case 1:
		if c.hub.open() {
			return failure("ERR AUTH <password> called without any password configured for the default user. " +
				"Are you sure your configuration is correct?")
		}
		return c.OK(c.authenticate(defaultUser, c.Next()))
	case 2:
		return c.OK(c.authenticate(c.Next(), c.Next()))
	}
	return errSyntax
}
