// Package config is the one table of settings, under redis-server's names. It reads and writes
// their values as text, and so serves CONFIG, flags, redis.conf and the fixture alike. It acts on none.
package config

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

// Values holds a value for each setting. A copy is independent of the original.
type Values struct {
	Events           pubsub.Events
	Password         string // of the default user
	Protected        bool
	MaxClients       int
	BusyMillis       int // 0 means that a script is never busy
	KeepAliveSeconds int
	Encodings        frontend.Encodings
	Limit            frontend.Limit

	Admin       Admin
	Persistence Persistence

	Port         int
	Bind         string
	AddressGiven bool // Port and Bind were
	Cluster      bool
	Databases    int

	inert map[string]string // the changed values of the settings that nothing reads; it is replaced, never written
}

// Defaults returns the values of a Redis that is started with no settings.
func Defaults() Values {
	return Values{
		Protected: true, MaxClients: 10_000, BusyMillis: 5000, KeepAliveSeconds: 300, Databases: engine.Databases,
		Encodings: frontend.DefaultEncodings(), Limit: frontend.LimitOf(engine.Config{}), Admin: defaultAdmin,
		Persistence: Persistence{StopWrites: true},
	}
}

// A Setting is a row of the table.
type Setting struct {
	Names []string // its own, then any older ones
	Fixed bool     // once the server has started
	// OfProcess says that it is for the program around the server to act on.
	OfProcess bool

	list  bool // its value has several words, which a line of a redis.conf need not quote
	parse parser
	check func(value string, version spec.Version) error // may be nil
	load  func(*Values) string
	store func(*Values, string)
}

var named, redisNames = func() (map[string]*Setting, []string) {
	named := map[string]*Setting{}
	add := func(settings []*Setting) {
		for _, s := range settings {
			for _, name := range s.Names {
				named[name] = s
			}
		}
	}
	add(table)
	redisNames := slices.Collect(maps.Keys(named))
	add(valkeySettings)
	for valkeyName, name := range valkeyAliases {
		named[valkeyName] = named[name]
	}
	return named, redisNames
}()

// Lookup returns the setting with a name in any letter case, or nil.
func Lookup(name string) *Setting { return named[strings.ToLower(name)] }

// Names yields the names that Redis knows, in no order. Valkey's own are left out, since sellby poses as Redis.
func Names() iter.Seq[string] { return slices.Values(redisNames) }

// Get returns a setting's value in its canonical form.
func (v *Values) Get(s *Setting) string { return s.load(v) }

// Set changes a setting, unless that version of Redis, or sellby, would refuse the value.
func (v *Values) Set(s *Setting, value string, version spec.Version) error {
	value, err := s.canonical(value, version)
	if err == nil {
		s.store(v, value)
	}
	return err
}

func (s *Setting) canonical(value string, version spec.Version) (string, error) {
	value, err := s.parse(value)
	if err == nil && s.check != nil {
		err = s.check(value, version)
	}
	return value, err
}

func text(names string, field func(*Values) *string) *Setting {
	return &Setting{
		Names: strings.Fields(names), parse: anyText,
		load:  func(v *Values) string { return *field(v) },
		store: func(v *Values, s string) { *field(v) = s },
	}
}

func flag(names string, field func(*Values) *bool) *Setting {
	return &Setting{
		Names: strings.Fields(names), parse: yesOrNo,
		load:  func(v *Values) string { return yesNo(*field(v)) },
		store: func(v *Values, s string) { *field(v) = s == "yes" },
	}
}

func integer(names string, parse parser, field func(*Values) *int) *Setting {
	return &Setting{
		Names: strings.Fields(names), parse: parse,
		load:  func(v *Values) string { return strconv.Itoa(*field(v)) },
		store: func(v *Values, s string) { *field(v), _ = strconv.Atoi(s) }, // the largest int stands for anything larger
	}
}

func choice(names, choices string, field func(*Values) *string) *Setting {
	s := text(names, field)
	s.parse = oneOf(choices)
	return s
}

// inert declares a setting that the server only stores, since no client could tell whether it works.
func inert(names, initial string, parse parser) *Setting {
	return &Setting{
		Names: strings.Fields(names), parse: parse,
		load: func(v *Values) string {
			if value, changed := v.inert[names]; changed {
				return value
			}
			return initial
		},
		store: func(v *Values, s string) {
			changed := map[string]string{}
			maps.Copy(changed, v.inert)
			changed[names] = s
			v.inert = changed
		},
	}
}

// only declares a setting that takes just one value.
func only(names, value string, parse parser, reason string) *Setting {
	s := inert(names, value, parse)
	s.check = func(given string, _ spec.Version) error {
		if given != value {
			return fmt.Errorf("sellby %s, so the value must be %q", reason, value)
		}
		return nil
	}
	return s
}

func fixed(s *Setting) *Setting {
	s.Fixed = true
	return s
}

func list(s *Setting) *Setting {
	s.list = true
	return s
}

func ofProcess(s *Setting) *Setting {
	s.OfProcess = true
	return fixed(s)
}

// SetNamed is [Values.Set] for a server that has not started, with an error that names the setting.
func (v *Values) SetNamed(name, value string, version spec.Version) error {
	s, err := Find(name)
	if err != nil {
		return fmt.Errorf("%q: %w", name, err)
	}
	if err := v.Set(s, value, version); err != nil {
		return fmt.Errorf("the setting %s: %w", s.Names[0], err)
	}
	return nil
}
