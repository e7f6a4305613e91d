// Package transcript reads and writes the text of conformance cases.
package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A File is a file of cases.
type File struct {
	Path  string
	Cases []*Case
	lines []string
}

// A Case is a conversation with a server that starts empty.
type Case struct {
	Name  string
	Rules []string // of docs/semantics.md
	Only  []string // the traits that a run must have
	Lazy  bool     // nothing but the case's own commands may reclaim
	Steps []*Step
}

// A Step sends a command, reads a reply, does both, or moves the clock.
type Step struct {
	Line    int
	Conn    string
	Words   []string // to send, if any
	Reads   bool
	Checks  bool      // the reply that it reads
	Replies [2]string // in RESP2 and RESP3
	Advance int64     // milliseconds
	request string
}

var (
	stepPattern = regexp.MustCompile(`^((?:([a-z]): )?((?:"(?:[^"\\]|\\.)*"|[^"])+?))(?: (=>) ?(.*?)(?: =3> (.*))?)?$`)
	wordPattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)
)

var traits = []string{"resp2", "resp3", "sellby", "prompt"}

// Load reads a file of cases.
func Load(path string) (*File, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, lines: strings.Split(string(text), "\n")}
	for i, line := range f.lines {
		if name, ok := strings.CutPrefix(line, "== "); ok {
			f.Cases = append(f.Cases, &Case{Name: name})
		} else if line != "" && line[0] != '#' {
			if len(f.Cases) == 0 {
				return nil, fmt.Errorf("%s:%d: no case has started", path, i+1)
			}
			if err := f.Cases[len(f.Cases)-1].add(i+1, line); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
			}
		}
	}
	return f, nil
}

func (c *Case) add(number int, line string) error {
	m := stepPattern.FindStringSubmatch(line)
	if m == nil {
		return errors.New("unbalanced quotes")
	}
	words, err := Split(m[3])
	if err != nil {
		return err
	}
	s := &Step{Line: number, request: m[1], Conn: cmp.Or(m[2], "a"), Replies: [2]string{m[5], cmp.Or(m[6], m[5])}}
	switch words[0] {
	case "@rules":
		c.Rules = words[1:]
		return nil
	case "@only":
		c.Only = words[1:]
		for _, trait := range c.Only {
			if !slices.Contains(traits, trait) { // the case would be skipped everywhere
				return fmt.Errorf("unknown trait %q: want one of %v", trait, traits)
			}
		}
		return nil
	case "@lazy":
		c.Lazy = true
		return nil
	case "@advance":
		s.Advance, err = strconv.ParseInt(strings.Join(words[1:], " "), 10, 64)
	case "@send":
		s.Words = words[1:]
	case "@skip":
		s.Reads = true
	case "@read":
		s.Reads, s.Checks = true, true
	default:
		s.Words, s.Reads, s.Checks = words, true, true
	}
	c.Steps = append(c.Steps, s)
	return err
}

// Save writes the file back, with the replies that its steps now hold.
func (f *File) Save() error {
	for _, c := range f.Cases {
		for _, s := range c.Steps {
			if s.Checks {
				f.lines[s.Line-1] = s.String()
			}
		}
	}
	return os.WriteFile(f.Path, []byte(strings.Join(f.lines, "\n")), 0o644)
}

func (s *Step) String() string {
	if s.Replies[0] == s.Replies[1] {
		return s.request + " => " + s.Replies[0]
	}
	return s.request + " => " + s.Replies[0] + " =3> " + s.Replies[1]
}

// Split cuts a command into words, of which a quoted one is a Go string literal.
func Split(command string) ([]string, error) {
	words := wordPattern.FindAllString(command, -1)
	for i, word := range words {
		if word[0] == '"' {
			var err error
			words[i], err = strconv.Unquote(word)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", word, err)
			}
		}
	}
	return words, nil
}

// Join is the inverse of [Split].
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
		if quoted[i] == `"`+word+`"` && word != "" && !strings.Contains(word, " ") {
			quoted[i] = word
		}
	}
	return strings.Join(quoted, " ")
}
