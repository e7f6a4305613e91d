package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/spec"
)

// Find is [Lookup] with an error that says what to do. That does not repeat the name, which may be a stray password.
func Find(name string) (*Setting, error) {
	name = strings.ToLower(name)
	if s := named[name]; s != nil {
		return s, nil
	}
	if reason, lacking := lackingLines[name]; lacking {
		return nil, errors.New(reason)
	}
	if before, _, found := strings.Cut(name, "="); found && named[before] != nil {
		return nil, fmt.Errorf("write %s and its value with a space between them, and no =", before)
	}
	if nearest := nearestName(name); nearest != "" {
		return nil, fmt.Errorf("unknown setting: did you mean %s?", nearest)
	}
	return nil, errors.New("unknown setting: mend its name, or remove it")
}

// nearestName returns the name that is fewest typing errors away, or "" if none is near.
func nearestName(typed string) (nearest string) {
	typed = strings.ReplaceAll(strings.TrimLeft(typed, "-"), "_", "-")
	least := 3
	for _, name := range append(slices.Sorted(maps.Keys(named)), "user", "include") {
		if len(typed) >= len(name)+least {
			continue // which also spares a long text the comparison
		}
		if distance := editDistance(typed, name); distance < least && distance < len(name) {
			nearest, least = name, distance
		}
	}
	return nearest
}

// editDistance is Levenshtein's.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		above := slices.Clone(row)
		row[0] = i + 1
		for j := range len(b) {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, above[j+1]+1, row[j]+1)
		}
	}
	return row[len(b)]
}

// switchWords are what people write for yes and no. CONFIG SET does not take them, since Redis's does not.
var switchWords = map[string]string{"true": "yes", "on": "yes", "1": "yes", "false": "no", "off": "no", "0": "no"}

// FromLine checks the words that follow the setting's name in a redis.conf or a flag, and
// returns the value in its canonical form. An error repeats none of them.
func (s *Setting) FromLine(words []string, version spec.Version) (string, error) {
	isComment := func(word string) bool { return strings.HasPrefix(word, "#") }
	switch {
	case len(words) > 1 && slices.ContainsFunc(words[1:], isComment):
		return "", fmt.Errorf("%s has a comment after its value: put that on a line of its own", s.Names[0])
	case s.list:
	case len(words) == 0:
		return "", fmt.Errorf(`%s needs a value, which is "" for an empty one`, s.Names[0])
	case len(words) > 1:
		return "", fmt.Errorf("%s takes one value: put quotes around one that has spaces", s.Names[0])
	}
	value := strings.Join(words, " ")
	if answer, isSwitch := switchWords[strings.ToLower(value)]; isSwitch && !s.parses(value) && s.parses(answer) {
		value = answer
	}
	value, err := s.canonical(value, version)
	if err != nil {
		return "", fmt.Errorf("%s: %w", s.Names[0], err)
	}
	return value, nil
}

func (s *Setting) parses(value string) bool {
	_, err := s.parse(value)
	return err == nil
}
