package session

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/internal/tracking"
	"github.com/sellby-dev/sellby/server/resp"
)

func init() {
	handlers.Bind(map[string]handler{
		"client|tracking":     clientTracking,
		"client|caching":      clientCaching,
		"client|getredir":     clientGetRedir,
		"client|trackinginfo": clientTrackingInfo,
	})
}

// A tracker is a session's part in client-side caching.
type tracker struct {
	tracking.Client
	caching        bool // CLIENT CACHING has reversed the default, for the next command
	brokenRedirect bool
	keys           []string
}

// track notes the keys that a command has read.
func (s *Session) track(cmd *spec.Command, words []string) {
	t := s.tracker
	if t.Broadcast || t.OptIn != t.caching {
		return
	}
	t.keys = cmd.AppendKeys(t.keys[:0], words)
	for _, key := range t.keys {
		s.hub.tracking.Read(&t.Client, key)
	}
	clear(t.keys)
}

func (h *Hub) invalidate(c frontend.Change) {
	var by *tracking.Client
	byItself := c.IsExpiry() || c.Class == frontend.ClassEvicted
	if s := h.current; s != nil && s.tracker != nil && !byItself {
		by = &s.tracker.Client
	}
	if c.Class == frontend.ClassDatabase {
		h.tracking.InvalidateAll()
	} else if c.Modified {
		h.tracking.Changed(c.Key, by)
	}
}

// invalidated tells the client, or the one that it redirects to, that keys have changed.
func (s *Session) invalidated(keys []string) {
	to := s
	if id := s.tracker.Redirect; id != 0 {
		to = s.hub.sessions[id]
	}
	var w resp.Writer
	switch {
	case to == nil:
		s.tracker.brokenRedirect = true
		if s.out.RESP3 {
			w.Array(2)
			w.Bulk("tracking-redir-broken")
			w.Int64(s.tracker.Redirect)
			s.push(w.Buf)
		}
		return
	case to.out.RESP3:
		w.RESP3 = true
		w.Array(2)
		w.Bulk("invalidate")
	case to != s && to.subscribed():
		w.Array(3)
		w.Bulk("message")
		w.Bulk("__redis__:invalidate")
	default:
		return // RESP2 has no way to tell it
	}
	if keys == nil {
		w.Null()
	} else {
		w.Bulks(keys...)
	}
	to.push(w.Buf)
}

func (s *Session) stopTracking() {
	if s.tracker != nil {
		s.hub.tracking.Remove(&s.tracker.Client)
		s.tracker = nil
	}
}

func (s *Session) redirect() int64 {
	if s.tracker == nil {
		return -1
	}
	return s.tracker.Redirect
}

func (c *call) trackingOptions() (o tracking.Options) {
	for c.More() {
		switch option := c.Option(); {
		case option == "REDIRECT" && c.More():
			if o.Redirect != 0 {
				c.Fail(failure("ERR A client can only redirect to a single other client"))
			}
			o.Redirect = c.Int64()
			if c.hub.sessions[o.Redirect] == nil {
				c.Fail(failure("ERR The client ID you want redirect to does not exist"))
			}
		case option == "PREFIX":
			o.Prefixes = append(o.Prefixes, strings.Clone(c.Next()))
		case option == "BCAST":
			o.Broadcast = true
		case option == "OPTIN":
			o.OptIn = true
		case option == "OPTOUT":
			o.OptOut = true
		case option == "NOLOOP":
			o.NoLoop = true
		default:
			c.Fail(errSyntax)
		}
	}
	return o
}

// checkTracking vets new options against those in force, which may be nil.
func checkTracking(o tracking.Options, old *tracker) error {
	const reenable = " before disabling tracking for this client, and then re-enabling it with a different mode."
	switch {
	case !o.Broadcast && len(o.Prefixes) > 0:
		return failure("ERR PREFIX option requires BCAST mode to be enabled")
	case old != nil && old.Broadcast != o.Broadcast:
		return failure("ERR You can't switch BCAST mode on/off" + reenable)
	case o.Broadcast && (o.OptIn || o.OptOut):
		return failure("ERR OPTIN and OPTOUT are not compatible with BCAST")
	case o.OptIn && o.OptOut:
		return failure("ERR You can't specify both OPTIN mode and OPTOUT mode")
	case old != nil && (o.OptIn && old.OptOut || o.OptOut && old.OptIn):
		return failure("ERR You can't switch OPTIN/OPTOUT mode" + reenable)
	}
	const overlap = "ERR Prefix '%s' overlaps with %s prefix '%s'. Prefixes for a single client must not overlap."
	for i, prefix := range o.Prefixes {
		overlaps := func(other string) bool { return strings.HasPrefix(prefix, other) || strings.HasPrefix(other, prefix) }
		if old != nil {
			if j := slices.IndexFunc(old.Prefixes, overlaps); j >= 0 {
				return spec.Errorf(overlap, prefix, "an existing", old.Prefixes[j])
			}
		}
		if j := slices.IndexFunc(o.Prefixes[i+1:], overlaps); j >= 0 {
			return spec.Errorf(overlap, prefix, "another provided", o.Prefixes[i+1+j])
		}
	}
	return nil
}

func clientTracking(c *call) error {
	mode, o := strings.ToUpper(c.Next()), c.trackingOptions()
	switch {
	case c.Err() != nil:
		return c.Err()
	case mode == "OFF":
		c.stopTracking()
		return c.OK(nil)
	case mode != "ON":
		return errSyntax
	}
	if err := checkTracking(o, c.tracker); err != nil {
		return err
	}
	if o.Broadcast && len(o.Prefixes) == 0 {
		o.Prefixes = []string{""}
	}
	if c.tracker == nil {
		c.tracker = &tracker{Client: tracking.Client{Options: o, Invalidate: c.invalidated}}
		c.hub.tracking.Add(&c.tracker.Client)
		c.Tx.Observe(c.hub)
	}
	o.Prefixes = slices.Compact(slices.Sorted(slices.Values(append(o.Prefixes, c.tracker.Prefixes...))))
	c.tracker.Options, c.tracker.brokenRedirect = o, false
	return c.OK(nil)
}

func clientCaching(c *call) error {
	t := c.tracker
	switch answer := c.Option(); {
	case t == nil:
		return failure("ERR CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled")
	case answer == "YES" && !t.OptIn:
		return failure("ERR CLIENT CACHING YES is only valid when tracking is enabled in OPTIN mode.")
	case answer == "NO" && !t.OptOut:
		return failure("ERR CLIENT CACHING NO is only valid when tracking is enabled in OPTOUT mode.")
	case answer != "YES" && answer != "NO":
		return errSyntax
	}
	t.caching = true
	return c.OK(nil)
}

func clientGetRedir(c *call) error { return c.Integer(c.redirect(), nil) }

func clientTrackingInfo(c *call) error {
	t := c.tracker
	if t == nil {
		t = new(tracker)
	}
	var flags []string
	for _, flag := range []struct {
		name string
		set  bool
	}{
		{"off", c.tracker == nil}, {"on", c.tracker != nil}, {"bcast", t.Broadcast},
		{"optin", t.OptIn}, {"caching-yes", t.OptIn && t.caching},
		{"optout", t.OptOut}, {"caching-no", t.OptOut && t.caching},
		{"noloop", t.NoLoop}, {"broken_redirect", t.brokenRedirect},
	} {
		if flag.set {
			flags = append(flags, flag.name)
		}
	}
	c.W.Map(3)
	c.W.Bulk("flags")
	_ = c.BulkSet(flags, nil)
	c.IntEntry("redirect", c.redirect())
	c.W.Bulk("prefixes")
	return c.Bulks(t.Prefixes, nil)
}
