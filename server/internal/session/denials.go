package session

import (
	"fmt"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/acl"
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]handler{"acl|log": aclLog, "acl|dryrun": aclDryRun})
}

// A denial is the reply to a command that its user's rules forbid.
type denial struct {
	acl.Denial
	text string
}

func (d denial) Error() string { return d.text }

// checkPermission is the part of admission that depends on the user.
func (s *Session) checkPermission(from source, cmd *spec.Command, words []string) error {
	d := s.user.Check(cmd, words)
	if d.Reason == 0 {
		return nil
	}
	switch from {
	case fromScript:
		return denial{d, "ERR ACL failure in script: " + s.explain(d)}
	case fromTransaction:
		return denial{d, "NOPERM ACLs rules changed between the moment the transaction was accumulated and the EXEC call. " +
			"This command is no longer allowed for the following reason: " + s.explain(d)}
	}
	return denial{d, "NOPERM " + s.explain(d)}
}

// explain names no key and no channel, since replies get logged.
func (s *Session) explain(d acl.Denial) string {
	named := s.hub.version.Has(spec.NamedDenials)
	switch {
	case named && d.Reason == acl.Command:
		return explainInFull(s.user, d)
	case named:
		return "No permissions to access a " + d.Reason.String()
	case d.Reason == acl.Command:
		return fmt.Sprintf("this user has no permissions to run the '%s' command", d.Object)
	}
	return fmt.Sprintf("this user has no permissions to access one of the %ss used as arguments", d.Reason)
}

func explainInFull(user *acl.User, d acl.Denial) string {
	if d.Reason == acl.Command {
		return fmt.Sprintf("User %s has no permissions to run the '%s' command", user.Name, d.Object)
	}
	return fmt.Sprintf("User %s has no permissions to access the '%s' %s", user.Name, d.Object, d.Reason)
}

// mayReadAnyKey implements [command.Env.MayReadAnyKey].
func (h *Hub) mayReadAnyKey(cmd *spec.Command, words []string) bool {
	return h.current.user.MayReadAnyKey(cmd, words)
}

func (s *Session) logDenial(from source, d acl.Denial, user string) {
	const longestName = 1024
	h, context := s.hub, "toplevel"
	switch {
	case from == fromScript:
		context = "lua"
	case from == fromTransaction || s.transaction != nil:
		context = "multi"
	}
	kept := func(name string) string { return strings.Clone(name[:min(len(name), longestName)]) }
	offence := acl.Offence{Reason: d.Reason, Context: context, Object: kept(d.Object), User: kept(user)}
	h.users.denials.Add(offence, string(s.appendDescription(nil)), h.tx.Now(), h.settings.Admin.ACLLogLength)
	h.counts.denied[d.Reason]++
}

func aclLog(c *call) error {
	log, count := &c.hub.users.denials, 10
	switch {
	case c.Left() > 1:
		return c.SubcommandError()
	case c.Accept("RESET"):
		log.Entries = nil
		return c.OK(nil)
	case c.More():
		count = max(0, c.Int())
	}
	return command.Array(&c.Call, log.Entries[:min(count, len(log.Entries))], c.Err(), c.describeDenial)
}

func (c *call) describeDenial(e acl.Entry) {
	dated := c.Version.Has(spec.NamedDenials)
	if dated {
		c.W.Map(10)
	} else {
		c.W.Map(7)
	}
	c.IntEntry("count", e.Count)
	c.TextEntry("reason", e.Reason.String())
	c.TextEntry("context", e.Context)
	c.TextEntry("object", e.Object)
	c.TextEntry("username", e.User)
	c.W.Bulk("age-seconds")
	c.W.Double(float64(c.Tx.UnixMilli()-e.Latest.UnixMilli()) / 1000)
	c.TextEntry("client-info", e.Client)
	if dated {
		c.IntEntry("entry-id", e.ID)
		c.IntEntry("timestamp-created", e.First.UnixMilli())
		c.IntEntry("timestamp-last-updated", e.Latest.UnixMilli())
	}
}

func aclDryRun(c *call) error {
	user, words := c.hub.users.find(c.Next()), c.Rest()
	cmd := c.Version.Find(words)
	switch {
	case user == nil:
		return spec.Errorf("ERR User '%s' not found", c.Words[2])
	case !spec.Known(cmd, words):
		return spec.Errorf("ERR Command '%s' not found", words[0])
	case !cmd.Accepts(len(words)):
		return cmd.ArityError()
	}
	if d := user.Check(cmd, words); d.Reason != 0 {
		return c.Bulk(explainInFull(user, d), nil)
	}
	return c.OK(nil)
}
