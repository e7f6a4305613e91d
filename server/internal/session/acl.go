package session

import (
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/acl"
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]handler{
		"acl|whoami":  aclWhoAmI,
		"acl|users":   aclUsers,
		"acl|list":    aclList,
		"acl|getuser": aclGetUser,
		"acl|setuser": aclSetUser,
		"acl|deluser": aclDelUser,
		"acl|cat":     aclCat,
		"acl|genpass": aclGenPass,
		"acl|load":    aclFile,
		"acl|save":    aclFile,
	})
}

func (h *Hub) dialect() acl.Dialect {
	return acl.Dialect{Version: h.version, AllChannels: h.settings.Admin.NewUserChannels == "allchannels"}
}

// setUser changes a user or adds one. It keeps the strings.
func (h *Hub) setUser(name string, rules []string) error {
	if acl.HasSpace(name) {
		return failure("ERR Usernames can't contain spaces or null characters")
	}
	user := acl.NewUser(name, h.dialect())
	if old := h.users.find(name); old != nil {
		user = *old
	}
	err := user.Apply(rules, h.dialect())
	if err == nil {
		h.users.put(user)
	}
	return err
}

func aclSetUser(c *call) error {
	name, rules := strings.Clone(c.Next()), slices.Clone(c.Rest())
	for i, rule := range rules {
		rules[i] = strings.Clone(rule) // each by itself, or a pattern would keep the password beside it in memory
	}
	if err := c.hub.setUser(name, rules); err != nil {
		return err
	}
	for _, s := range c.matching(withUser(c.hub.users.find(name)), (*Session).listensWithoutLeave) {
		s.kill()
	}
	return c.OK(nil)
}

func withUser(user *acl.User) clientFilter { return func(s *Session) bool { return s.user == user } }

func (s *Session) listensWithoutLeave() bool {
	return slices.ContainsFunc([]pubsub.Kind{pubsub.Channel, pubsub.Pattern, pubsub.Shard}, func(kind pubsub.Kind) bool {
		return slices.ContainsFunc(s.subscriber.Names(kind), func(name string) bool { return !s.user.MayListen(name, kind == pubsub.Pattern) })
	})
}

func aclDelUser(c *call) error {
	names, deleted := c.Rest(), 0
	if slices.Contains(names, defaultUser) {
		return failure("ERR The 'default' user cannot be removed")
	}
	for _, name := range names {
		user := c.hub.users.find(name)
		if user == nil {
			continue
		}
		deleted++
		*user = acl.NewUser(user.Name, c.hub.dialect()) // for the rest of this transaction, if it is that user's
		delete(c.hub.users.others, name)
		delete(c.hub.users.passwords, name)
		for _, s := range c.matching(withUser(user)) {
			s.kill()
		}
	}
	return c.Count(deleted, nil)
}

func aclWhoAmI(c *call) error { return c.Bulk(c.user.Name, nil) }
func aclUsers(c *call) error  { return c.Bulks(c.hub.users.names(), nil) }

func aclList(c *call) error {
	return command.Array(&c.Call, c.hub.users.names(), nil, func(name string) {
		c.W.Bulk("user " + name + " " + strings.Join(c.hub.users.find(name).Rules(), " "))
	})
}

func aclGetUser(c *call) error {
	user := c.hub.users.find(c.Next())
	if user == nil {
		c.W.Null()
		return nil
	}
	selectors := user.Selectors()
	if c.Version.Has(spec.ACLSelectors) {
		c.W.Map(6)
	} else {
		c.W.Map(5)
	}
	c.W.Bulk("flags")
	_ = c.BulkSet(user.Flags(), nil)
	c.W.Bulk("passwords")
	c.W.Bulks(user.Digests()...)
	c.describeSelector(selectors[0])
	if !c.Version.Has(spec.ACLSelectors) {
		return nil
	}
	c.W.Bulk("selectors")
	return command.Array(&c.Call, selectors[1:], nil, func(s acl.Selector) {
		c.W.Map(3)
		c.describeSelector(s)
	})
}

func (c *call) describeSelector(s acl.Selector) {
	patterns := func(name string, rules []string) {
		if c.Version.Has(spec.ACLSelectors) {
			c.TextEntry(name, strings.Join(rules, " "))
			return
		}
		c.W.Bulk(name)
		_ = command.Array(&c.Call, rules, nil, func(rule string) { c.W.Bulk(rule[1:]) })
	}
	c.TextEntry("commands", strings.Join(s.Commands(), " "))
	patterns("keys", s.Keys())
	patterns("channels", s.Channels())
}

func aclCat(c *call) error {
	switch c.Left() {
	case 0:
		return command.Array(&c.Call, spec.AllCategories.Names(), nil, func(name string) { c.W.Bulk(name[1:]) })
	case 1:
		category := spec.CategoryNamed(c.Next())
		if category == 0 {
			return spec.Errorf("ERR Unknown category '%.128s'", c.Last())
		}
		return c.Bulks(c.commandNames(inCategory(category)), nil)
	}
	return c.SubcommandError()
}

func aclGenPass(c *call) error {
	const maxBits = 4096
	bits := 256
	if c.Left() > 1 {
		return c.SubcommandError()
	}
	if c.More() {
		bits = c.Int()
	}
	if bits <= 0 || bits > maxBits {
		c.Fail(failure("ERR ACL GENPASS argument must be the number of bits for the output password, a positive number up to 4096"))
	}
	if err := c.Done(); err != nil {
		return err
	}
	random := make([]byte, (bits+7)/8)
	rand.Read(random)
	return c.Bulk(hex.EncodeToString(random)[:(bits+3)/4], nil)
}

func aclFile(*call) error {
	return failure("ERR This Redis instance is not configured to use an ACL file. sellby has none: " +
		"give it users with ACL SETUSER, with --user, or in the user lines of a redis.conf.")
}
