package grammar

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type parser struct {
	tokens      []string // of one line, and then an empty one
	definitions map[string]node
	used        []string
	err         error
}

// choice reads alternatives, up to a closing token.
func (p *parser) choice(closer string) node {
	alternatives := [][]node{nil}
	for p.err == nil {
		token := p.tokens[0]
		p.tokens = p.tokens[1:]
		switch {
		case token == closer:
			return func(d *draw) {
				for _, n := range alternatives[d.IntN(len(alternatives))] {
					n(d)
				}
			}
		case slices.Contains([]string{"", ")", "]", "}"}, token):
			p.err = fmt.Errorf("found %q in place of %q", token, closer)
		case token == "|":
			alternatives = append(alternatives, nil)
		default:
			last := len(alternatives) - 1
			alternatives[last] = append(alternatives[last], p.element(token))
		}
	}
	return nil
}

func (p *parser) element(token string) node {
	switch {
	case token == "(":
		return p.choice(")")
	case token == "[":
		inner := p.choice("]")
		return func(d *draw) {
			if d.IntN(2) == 0 {
				inner(d)
			}
		}
	case token == "{" || token == "#{":
		return repeated(p.choice("}"), token == "#{")
	case token == ";":
		return func(d *draw) { d.commands = append(d.commands, nil) }
	case strings.HasPrefix(token, "<") && strings.HasSuffix(token, ">"):
		name := strings.Trim(token, "<>")
		p.used = append(p.used, name)
		return func(d *draw) { p.definitions[name](d) }
	case token[0] == '"':
		token, p.err = strconv.Unquote(token)
	}
	return func(d *draw) { *d.last() = append(*d.last(), token) }
}

func repeated(inner node, counted bool) node {
	return func(d *draw) {
		times := 1 + d.IntN(3)
		if counted {
			*d.last() = append(*d.last(), strconv.Itoa(times))
		}
		for range times {
			inner(d)
		}
	}
}
