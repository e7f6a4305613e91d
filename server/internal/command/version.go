package command

import (
	"fmt"
	"strings"
)

// A Version is a release of Redis, as ten times its major number plus its minor one.
type Version uint8

// The versions that brought commands. base stands for 6.2 and all before it.
const (
	base Version = 62
	v7_0 Version = 70
	v7_2 Version = 72
	v7_4 Version = 74
	v8_0 Version = 80
	v8_2 Version = 82
	v8_4 Version = 84
	v8_6 Version = 86
	v8_8 Version = 88
)

// personas are the versions that a server can pose as.
var personas = []Version{base, v7_0, v7_2, v7_4, v8_0, v8_8}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v/10, v%10) }

// ParseVersion reads a version such as "7.2", "v7.2.4" or "7". The empty string is the latest.
func ParseVersion(s string) (Version, error) {
	if s == "" {
		return v8_8, nil
	}
	parts := strings.Split(strings.TrimLeft(s, "vV")+".0", ".")
	var known []string
	for _, v := range personas {
		if known = append(known, v.String()); v.String() == parts[0]+"."+parts[1] {
			return v, nil
		}
	}
	return 0, fmt.Errorf("unknown Redis version %q: want one of %s", s, strings.Join(known, ", "))
}
