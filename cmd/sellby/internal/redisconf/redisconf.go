// Package redisconf reads redis-server's command line and configuration files into one list of directives.
// It knows their syntax, and of their meaning only what the reading depends on: include and dir.
//
// Any word may be a password, so its errors name a place and quote nothing.
package redisconf

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sellby-dev/sellby/server/resp"
)

// A Directive is a line of a file, or a flag with its values.
type Directive struct {
	Place string // such as "redis.conf:12" or "--port"
	Name  string // in lower case
	Words []string
}

// Refuse returns err with the directive's place before it, or nil if err is nil.
func (d Directive) Refuse(err error) error {
	if err == nil {
		return nil
	}
	if d.Place == "--"+d.Name && namesFirst(err.Error(), d.Name) {
		return fmt.Errorf("--%w", err)
	}
	return fmt.Errorf("%s: %w", d.Place, err)
}

func namesFirst(message, name string) bool {
	return strings.HasPrefix(message, name+":") || strings.HasPrefix(message, name+" ")
}

var errQuotes = errors.New("unbalanced quotes: close each one, and put a space after the closing one")

// parseLine splits a line that is not blank.
func parseLine(place, line string) (Directive, error) {
	d := Directive{Place: place}
	words, err := resp.SplitInline(nil, line)
	if err != nil {
		return d, d.Refuse(errQuotes)
	}
	if len(words) > 0 {
		d.Name, d.Words = strings.ToLower(words[0]), words[1:]
	}
	return d, nil
}

// parseText returns the directives of one file, with its includes still among them.
func parseText(file, text string) (all []Directive, err error) {
	if strings.HasPrefix(text, "REDIS0") || strings.HasPrefix(text, "VALKEY0") {
		return nil, fmt.Errorf("%s is an RDB file: load it with --dbfilename", file)
	}
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("%s is not text in UTF-8: save it in that encoding", file)
	}
	const byteOrderMark = "\uFEFF"
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, byteOrderMark)) {
		number++
		line = strings.Trim(line, " \t\r\n\v\f")
		if line == "" || line[0] == '#' {
			continue
		}
		d, err := parseLine(fmt.Sprintf("%s:%d", file, number), line)
		if err != nil {
			return nil, err
		}
		all = append(all, d)
	}
	return all, nil
}
