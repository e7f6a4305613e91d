package session

import "github.com/sellby-dev/sellby/server/resp"

func init() {
	handlers.Bind(map[string]handler{"client|reply": clientReply})
}

// A mute takes the place of a session's output while its client wants no replies. Pushes pass it by.
type mute struct {
	resp.Writer
	left int // the commands that it is still for, or 0 for all
}

func clientReply(c *call) error {
	if c.Indivisible {
		return failure("ERR CLIENT REPLY is not allowed inside a transaction, whose reply it would leave incomplete")
	}
	switch c.Option() {
	case "ON":
		c.setMute(nil)
	case "OFF":
		c.setMute(new(mute))
	case "SKIP":
		if c.mute == nil || c.mute.left > 0 {
			c.setMute(&mute{left: 2}) // this command and the next
		}
	default:
		return errSyntax
	}
	return c.OK(nil)
}

func (s *Session) setMute(m *mute) {
	s.mute, s.call.W = m, &s.out.Writer
	if m != nil {
		s.call.W = &m.Writer
	}
}

// discardReply follows each command of a session that has a mute.
func (s *Session) discardReply() {
	m := s.mute
	m.Writer = resp.Writer{}
	switch m.left {
	case 0:
	case 1:
		s.setMute(nil)
	default:
		m.left--
	}
}
