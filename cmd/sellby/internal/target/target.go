// Package target reads the address of a Redis server as people write it, and
// keeps its credentials out of everything that is shown.
package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/redis/go-redis/v9"
)

// Forms lists what [Parse] accepts, for help texts.
const Forms = "host:port, redis://[user:password@]host:port[/db], rediss://..., valkey://... or unix:///path"

// A Target is a server, and how to log in to it.
type Target struct {
	options       redis.Options
	namesDatabase bool
}

// Settings are what flags add to an address. Each that is set overrides it.
type Settings struct {
	User, Password string
	DB             *int
	TLS            bool
	// CACert, Cert and Key are PEM files. Any of them turns TLS on.
	CACert, Cert, Key string
}

// Parse reads one of [Forms], with no further settings.
func Parse(address string) (Target, error) { return Settings{}.Parse(address) }

// Parse reads one of [Forms]. A password that is still lacking comes from
// REDISCLI_AUTH. An error never quotes the address, which may hold a password anywhere.
func (s Settings) Parse(address string) (Target, error) {
	u, err := parseURL(strings.TrimSpace(address))
	if err != nil {
		return Target{}, err
	}
	query := u.Query()
	skipVerify, _ := strconv.ParseBool(query.Get("skip_verify")) // which the oldest go-redis that serves does not know
	query.Del("skip_verify")
	u.RawQuery = query.Encode()
	o, err := redis.ParseURL(u.String())
	if err != nil {
		return Target{}, fmt.Errorf("bad server address: %s", strings.TrimPrefix(err.Error(), "redis: "))
	}
	o.Password = cmp.Or(s.Password, o.Password, os.Getenv("REDISCLI_AUTH"))
	if _, hasColon := u.User.Password(); !hasColon && o.Password == "" {
		o.Username, o.Password = "", o.Username // as redis-cli reads redis://password@host
	}
	o.Username = cmp.Or(s.User, o.Username)
	if s.DB != nil {
		o.DB = *s.DB
	}
	if o.TLSConfig != nil || s.TLS || s.CACert+s.Cert+s.Key != "" {
		o.TLSConfig, err = s.tlsConfig(o.Addr, skipVerify)
	}
	o.MaxRetries = -1 // a retry would hide a failure and falsify a timing
	o.DisableIdentity = true
	pathIsDatabase := u.Scheme != "unix" && strings.Trim(u.Path, "/") != ""
	return Target{*o, s.DB != nil || pathIsDatabase || query.Has("db")}, err
}

func parseURL(address string) (*url.URL, error) {
	switch {
	case strings.HasPrefix(address, "/") || strings.HasPrefix(address, "./") || strings.HasPrefix(address, "../"):
		path, err := filepath.Abs(address)
		return &url.URL{Scheme: "unix", Path: path}, err
	case address != "" && strings.Trim(address, "0123456789") == "": // a resolver could take it for an IP address
		address = "redis://127.0.0.1:" + address
	case address != "" && !strings.Contains(address, "://"):
		address = "redis://" + address
	}
	u, err := url.Parse(address)
	// An @ after the host means that a character in the password was taken for the host's end.
	if err != nil || (u.Scheme != "unix" || u.Host != "") && strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
		return nil, errors.New("bad server address: want " + Forms + "; percent-encode a password, or put it in REDISCLI_AUTH")
	}
	u.Scheme = strings.Replace(u.Scheme, "valkey", "redis", 1)
	switch {
	case u.Scheme == "unix" && u.Host != "":
		return nil, errors.New("bad server address: a socket's path is absolute, as in unix:///run/redis.sock")
	case u.Scheme != "unix" && (u.Scheme != "redis" && u.Scheme != "rediss" || u.Host == "" || strings.ContainsAny(u.Host, ",=;")):
		return nil, errors.New("bad server address: want " + Forms)
	}
	return u, nil
}

// NamesDatabase reports whether a database was asked for, even if that is 0.
func (t Target) NamesDatabase() bool { return t.namesDatabase }

// Anonymous returns the same server without credentials.
func (t Target) Anonymous() Target {
	t.options.Username, t.options.Password = "", ""
	return t
}

// Options returns the settings for a client that makes each request once.
func (t Target) Options() *redis.Options {
	options := t.options
	options.Dialer = func(ctx context.Context, _, _ string) (net.Conn, error) { return t.Dial(ctx, t.options.Addr) }
	return &options
}

// String names the server, without credentials or database.
func (t Target) String() string {
	scheme := "redis"
	switch {
	case t.options.Network == "unix":
		scheme = "unix"
	case t.options.TLSConfig != nil:
		scheme = "rediss"
	}
	return Printable(scheme + "://" + t.options.Addr)
}

// Explain returns the text of an error from this server, less the credentials
// and arguments that servers echo.
func (t Target) Explain(err error) string {
	text, _, _ := strings.Cut(err.Error(), ", with args beginning with")
	if t.options.Password != "" {
		text = strings.ReplaceAll(text, "'"+t.options.Password+"'", "'***'")
	}
	return Printable(strings.Replace(text, "User "+t.options.Username+" ", "this user ", 1))
}

// Printable returns text as it is if a terminal shows it faithfully, and else in Go's quoted form.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return text
	}
	return strconv.Quote(text)
}
