package spec

import (
	"fmt"
	"strings"
)

// A Version is a release of Redis, as ten times its major number plus its minor one.
type Version uint8

// The versions that brought commands. v6_2 stands for 6.2 and all before it.
const (
	v6_2 Version = 62
	v7_0 Version = 70
	v7_2 Version = 72
	v7_4 Version = 74
	v8_0 Version = 80
	v8_2 Version = 82
	v8_4 Version = 84
	v8_6 Version = 86
	v8_8 Version = 88

	// Latest is the version that the table describes.
	Latest = v8_8
)

// Personas are the versions that a server can pose as.
var Personas = []Version{v6_2, v7_0, v7_2, v7_4, v8_0, v8_8}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major(), v.Minor()) }

// Major returns the 7 of 7.2.
func (v Version) Major() int { return int(v / 10) }

// Minor returns the 2 of 7.2.
func (v Version) Minor() int { return int(v % 10) }

// ParseVersion reads a version such as "7.2", "v7.2.4" or "7". The empty string is the latest.
func ParseVersion(s string) (Version, error) {
	if s == "" {
		return Latest, nil
	}
	parts := strings.Split(strings.TrimLeft(s, "vV")+".0", ".")
	var known []string
	for _, v := range Personas {
		known = append(known, v.String())
		if v.String() == parts[0]+"."+parts[1] {
			return v, nil
		}
	}
	return 0, fmt.Errorf("unknown Redis version %q: want one of %s", s, strings.Join(known, ", "))
}

// A Feature is something that came with a version, and is neither a command nor an option.
type Feature Version

// The features.
const (
	SetNXWithGet          = Feature(v7_0)
	GeoUnitsInAnyCase     = Feature(v7_0)
	AutoSequence          = Feature(v7_0) // XADD takes the ID "ms-*"
	AutoClaimListsDeleted = Feature(v7_0)
	StreamCounters        = Feature(v7_0) // XINFO has the entries added and read, and the lag
	KeySpecsAndTips       = Feature(v7_0) // in COMMAND
	NodeMetadata          = Feature(v7_0) // in CLUSTER SLOTS
	SeveralInfoSections   = Feature(v7_0)
	ConfigErrorReasons    = Feature(v7_0)
	ACLSelectors          = Feature(v7_0) // and rules that read or write keys or forbid a subcommand, and no channels for a new user
	NamedDenials          = Feature(v7_2) // NOPERM names the user, and ACL LOG has ids and times
	ConsumerActivity      = Feature(v7_2) // XINFO has when a consumer last got entries
	ReadLastEntry         = Feature(v7_4) // XREAD takes the ID "+"
	SortPatternsInCluster = Feature(v7_4)
	VolatileHashCount     = Feature(v7_4) // in INFO keyspace
	StreamIdempotence     = Feature(v8_6) // XINFO has its counts
	LRMEviction           = Feature(v8_6)
	NackedCount           = Feature(v8_8) // in XINFO
)

// Has reports whether a version has a feature.
func (v Version) Has(f Feature) bool { return v >= Version(f) }

// HasOption reports whether a version knows an upper-case option of a command.
func (v Version) HasOption(cmd *Command, option string) bool {
	return v == Latest || cmd.LaterOptions[option] <= v
}

// EventLetters returns the letters of notify-keyspace-events, in the order of Redis's error.
func (v Version) EventLetters() string {
	switch {
	case v < v7_0:
		return "Ag$lshzxeKEtmd"
	case v < v8_2:
		return "Ag$lshzxeKEtmdn"
	}
	return "Ag$lshzxeKEtmdnocaSTIV"
}
