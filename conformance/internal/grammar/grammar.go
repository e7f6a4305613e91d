// Package grammar draws random commands from templates, in the notation that conformance/README.md describes.
package grammar

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Grammar is a set of families of templates, with the definitions that they share.
type Grammar struct {
	Families    map[string][]Template
	definitions map[string]node
}

// A Template stands for a statement: one command, or a few that belong together.
type Template struct {
	node
	exact bool // its commands are never damaged
}

// A node appends words to a draw.
type node func(*draw)

type draw struct {
	*rand.Rand
	templates []Template
	commands  [][]string
	exact     bool
}

func (d *draw) last() *[]string { return &d.commands[len(d.commands)-1] }

var (
	linePattern  = regexp.MustCompile(`^(?:([a-z][\w-]*) = |(?:(\d+)x )?(! )?)(.*)$`)
	tokenPattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|#\{|[][(){}|;]|[^][(){}|;\s]+`)
)

// Load reads a folder with a file for each family.
func Load(dir string) (*Grammar, error) {
	g := &Grammar{Families: map[string][]Template{}, definitions: map[string]node{"command": (*draw).statement}}
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	p := parser{definitions: g.definitions}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSpace(line)
			if line != "" && !strings.HasPrefix(line, "# ") {
				g.add(&p, strings.TrimSuffix(file.Name(), ".txt"), line)
				if p.err != nil {
					return nil, fmt.Errorf("%s: %s: %w", file.Name(), line, p.err)
				}
			}
		}
	}
	for _, name := range p.used {
		if g.definitions[name] == nil {
			return nil, fmt.Errorf("<%s> is not defined", name)
		}
	}
	return g, nil
}

func (g *Grammar) add(p *parser, family, line string) {
	m := linePattern.FindStringSubmatch(line)
	p.tokens = append(tokenPattern.FindAllString(m[4], -1), "")
	name, n := m[1], p.choice("")
	switch {
	case name == "":
		weight, _ := strconv.Atoi(m[2]) // none is 1
		g.Families[family] = append(g.Families[family], slices.Repeat([]Template{{n, m[3] != ""}}, max(weight, 1))...)
	case g.definitions[name] != nil:
		p.err = fmt.Errorf("<%s> is defined twice", name)
	default:
		g.definitions[name] = n
	}
}

// Draw returns the commands of a random statement. Some are damaged on purpose.
func (g *Grammar) Draw(rng *rand.Rand, templates []Template) [][]string {
	d := &draw{Rand: rng, templates: templates, commands: [][]string{nil}}
	d.statement()
	for i, words := range d.commands {
		if !d.exact && len(words) > 1 && rng.IntN(7) == 0 {
			junk := &draw{Rand: rng, commands: [][]string{nil}}
			g.definitions["junk"](junk)
			d.commands[i] = damage(rng, words, junk.commands[0])
		}
	}
	return d.commands
}

func (d *draw) statement() {
	t := d.templates[d.IntN(len(d.templates))]
	d.exact = d.exact || t.exact
	t.node(d)
}

func damage(rng *rand.Rand, words, junk []string) []string {
	i, j := 1+rng.IntN(len(words)-1), 1+rng.IntN(len(words)-1)
	switch rng.IntN(8) {
	case 0:
		return slices.Delete(words, i, i+1)
	case 1:
		return words[:i]
	case 2:
		return slices.Insert(words, i+1, junk...)
	case 3:
		return append(words, words[min(i, j):max(i, j)+1]...)
	case 4:
		words[i], words[j] = words[j], words[i]
	case 5:
		words[0], words[i] = strings.ToLower(words[0]), strings.ToLower(words[i])
	default:
		return slices.Replace(words, i, i+1, junk...)
	}
	return words
}
