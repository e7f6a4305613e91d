package session

import (
	"maps"
	"net"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/acl"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

const (
	defaultUser = "default"

	errWrongPass failure = "WRONGPASS invalid username-password pair or user is disabled."
	errProtected failure = "DENIED sellby is running in protected mode: it has no password, so it accepts only " +
		"clients on its own machine. Start it with --requirepass, or with --protected-mode no on a network that you trust."
)

// users are those whom clients can log in as. A session points to its user, so a change of rules holds at once.
type users struct {
	standard  acl.User             // the one named "default"
	others    map[string]*acl.User // nil until there is one
	passwords map[string]string    // of those that the program has added, who may do anything
	denials   acl.Log
}

// find returns nil for an unknown user.
func (u *users) find(name string) *acl.User {
	if name == defaultUser {
		return &u.standard
	}
	return u.others[name]
}

func (u *users) put(user acl.User) {
	switch old := u.find(user.Name); {
	case old != nil:
		*old = user
	case u.others == nil:
		u.others = map[string]*acl.User{user.Name: &user}
	default:
		u.others[user.Name] = &user
	}
}

func (u *users) names() []string {
	return slices.Sorted(slices.Values(append(slices.Collect(maps.Keys(u.others)), defaultUser)))
}

// open reports whether a client needs no password.
func (h *Hub) open() bool { return h.users.standard.Open() }

func (s *Session) needsLogin() bool { return !s.authenticated && !s.hub.open() }

func (h *Hub) admitConnection(remote net.Addr) error {
	if tcp, ok := remote.(*net.TCPAddr); ok && h.settings.Protected && h.open() && !tcp.IP.IsLoopback() {
		return errProtected
	}
	if len(h.sessions) >= h.settings.MaxClients {
		return failure("ERR max number of clients reached")
	}
	return nil
}

// startUsers gives the hub just the users of its config.
func (h *Hub) startUsers() error {
	h.users = users{standard: acl.NewSuperuser(defaultUser), passwords: maps.Clone(h.config.Users)}
	h.guardDefaultUser()
	for name, password := range h.config.Users {
		h.addSuperuser(name, password)
	}
	for _, words := range h.config.UserRules {
		if len(words) == 0 {
			return failure("a user needs a name")
		}
		if err := h.setUser(words[0], append([]string{"reset"}, words[1:]...)); err != nil {
			return spec.Errorf("the user %q: %s", words[0], strings.TrimPrefix(err.Error(), "ERR "))
		}
	}
	return nil
}

// guardDefaultUser applies requirepass. Without it, the users that the program has added would be pointless beside an open default one.
func (h *Hub) guardDefaultUser() {
	h.users.standard.SetPassword(h.settings.Password)
	if h.settings.Password == "" && len(h.users.passwords) > 0 {
		h.users.standard.RemovePasswords()
	}
}

func (h *Hub) addSuperuser(name, password string) {
	user := acl.NewSuperuser(name)
	_ = user.Apply([]string{">" + password}, h.dialect()) // any password makes a good rule
	h.users.put(user)
}

// SetPassword gives a user a password, or with an empty one takes it away. The empty name is the default user's.
// Unlike CONFIG SET, the first password makes the clients that are already connected log in too.
func (h *Hub) SetPassword(name, password string) {
	h.locked(func() {
		wasOpen, u := h.open(), &h.users
		switch {
		case name == "":
			h.settings.Password = password
		case password == "":
			delete(u.passwords, name)
			delete(u.others, name)
		case u.passwords == nil:
			u.passwords = map[string]string{name: password}
		default:
			u.passwords[name] = password
		}
		h.guardDefaultUser()
		for _, changed := range []string{name, defaultUser} {
			if password, added := u.passwords[changed]; added {
				h.addSuperuser(changed, password)
			}
		}
		h.followUsers(wasOpen)
	})
}

// followUsers is for when users have been replaced. It logs out the sessions whose user is gone, and all if the first password has come.
func (h *Hub) followUsers(wasOpen bool) {
	for _, s := range h.sessions {
		s.user = h.users.find(s.user.Name)
		if s.user == nil || h.open() != wasOpen {
			s.logOut()
		}
	}
}

func (c *call) authenticate(name, password string) error {
	user := c.hub.users.find(name)
	if user == nil || !user.Accepts(password) {
		c.logDenial(fromClient, acl.Denial{Reason: acl.Auth, Object: c.Words[0]}, name)
		return errWrongPass
	}
	c.user, c.authenticated, c.everAuthenticated = user, true, true
	return nil
}

// logOut gives the session the identity of a new connection.
func (s *Session) logOut() {
	s.user, s.authenticated = &s.hub.users.standard, s.hub.open()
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
