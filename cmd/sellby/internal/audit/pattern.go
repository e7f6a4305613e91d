package audit

import (
	"regexp"
	"slices"
	"strings"
)

const (
	separators = ":/|#{}()<>=,;@&+ _-."
	wildcard   = "*"

	maxParts      = 12     // of a name; the rest is one wildcard
	maxPartBytes  = 48     // a longer part is taken to vary
	maxBranches   = 20_000 // in the whole tree
	maxChildren   = 128    // beyond which a part is taken to vary
	rareKeys      = 5      // a part that so few keys share may be a name...
	rareSiblings  = 10     // ...if so many others beside it are as rare
	uuidBytes     = 36
	minRandomPart = 8
	minTokenBytes = 24 // a rare word so long is a token, even with no digits
)

// A part is a word of a key's name, or what stands for it, with the separator that follows.
type part struct {
	word      string
	varies    bool // after the word, which may be empty
	separator byte // 0 at the end of the name
}

var isSeparator = func() (is [256]bool) {
	for i := range len(separators) {
		is[separators[i]] = true
	}
	return is
}()

// nextPart cuts the first part off a name.
func nextPart(name string) (p part, rest string) {
	end := 0
	if startsWithUUID(name) {
		end = uuidBytes
	}
	for end < len(name) && !isSeparator[name[end]] {
		end++
	}
	p.word, p.varies = constantOf(name[:end])
	if end < len(name) {
		p.separator, rest = name[end], name[end+1:]
	}
	return p, rest
}

func startsWithUUID(s string) bool {
	return len(s) >= uuidBytes && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' &&
		strings.Trim(s[:uuidBytes], "0123456789abcdefABCDEF-") == ""
}

// constantOf returns the start of a word that other keys are likely to share, and whether the rest varies.
func constantOf(word string) (constant string, varies bool) {
	digits, firstDigit, hex := 0, 0, true
	for i, b := range slices.Backward([]byte(word)) {
		if '0' <= b && b <= '9' {
			digits, firstDigit = digits+1, i
		} else if lower := b | ' '; lower < 'a' || lower > 'f' {
			hex = false
		}
	}
	endsInNumber := firstDigit+digits == len(word)
	switch {
	case len(word) > maxPartBytes || hex && len(word) >= minRandomPart:
		return "", true
	case digits == 0 || word[0] == 'v' && firstDigit == 1 && len(word) <= 3: // v2 is a version
		return word, false
	case endsInNumber:
		return word[:firstDigit], true
	case len(word) >= minRandomPart && digits > 1:
		if strings.Trim(word[firstDigit:firstDigit+digits], "0123456789") == "" { // one number, as in user123avatar
			return word[:firstDigit], true
		}
		return "", true
	}
	return word, false
}

func (p part) wild() part { return part{varies: true, separator: p.separator} }

// mayJoin reports whether the separator also occurs inside tokens, as in those of base64url.
func (p part) mayJoin() bool { return p.separator == '-' || p.separator == '_' }

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

func (p part) String() string {
	text := globEscaper.Replace(p.word)
	if p.varies {
		text += wildcard
	}
	if p.separator != 0 {
		text += string(rune(p.separator))
	}
	return text
}

// A branch stands for the names that start with the same parts. Where the looks of a part
// do not show that it varies, the number of its siblings does, and they are folded into one.
type branch struct {
	children map[part]*branch
	folded   string // the separators before which any new word is taken to vary
	keys     int64  // here and below
	tally    *tally // of the names that end here
}

// A patternTree infers patterns in one pass, in bounded memory.
type patternTree struct {
	root     branch
	branches int
}

// tallyOf returns the tally of the pattern that a name falls under. It keeps no part of the name.
func (t *patternTree) tallyOf(name string) *tally {
	b := &t.root
	for depth, more := 1, true; more; depth++ {
		var p part
		p, name = nextPart(name)
		if depth == maxParts {
			p = part{varies: true}
		}
		b.keys++
		b, more = t.step(b, p)
	}
	b.keys++
	if b.tally == nil {
		b.tally = newTally()
	}
	return b.tally
}

// step returns the child for a part, and whether the name goes on below it.
func (t *patternTree) step(b *branch, p part) (child *branch, more bool) {
	if child = b.children[p]; child != nil {
		return child, p.separator != 0
	}
	if len(b.children) >= maxChildren {
		t.fold(b, b.rarerThan(2*b.keys/maxChildren))
	}
	if strings.IndexByte(b.folded, p.separator) >= 0 {
		p = p.wild()
	}
	if t.branches >= maxBranches && b.children[p] == nil {
		p = part{varies: true}
	}
	return t.child(b, p), p.separator != 0
}

func (t *patternTree) child(b *branch, p part) *branch {
	if b.children == nil {
		b.children = map[part]*branch{}
	}
	if b.children[p] == nil {
		p.word = strings.Clone(p.word)
		b.children[p] = &branch{}
		t.branches++
	}
	return b.children[p]
}

// rarerThan returns the words below a branch that at most so many keys have.
func (b *branch) rarerThan(keys int64) (rare []part) {
	for p, child := range b.children {
		if p != p.wild() && child.keys <= keys {
			rare = append(rare, p)
		}
	}
	return rare
}

func (t *patternTree) fold(b *branch, parts []part) {
	for _, p := range parts {
		t.merge(t.child(b, p.wild()), b.children[p])
		delete(b.children, p)
		if strings.IndexByte(b.folded, p.separator) < 0 {
			b.folded += string(rune(p.separator))
		}
	}
}

func (t *patternTree) merge(into, from *branch) {
	t.branches--
	into.keys += from.keys
	into.tally = into.tally.absorb(from.tally)
	for p, child := range from.children {
		t.merge(t.child(into, p), child)
	}
}

// likelyToVary returns the rare words below a branch if they are many, and else those that seem to be pieces of a token.
func (b *branch) likelyToVary(inToken bool) []part {
	rare := b.rarerThan(rareKeys)
	if len(rare) >= rareSiblings || inToken {
		return rare
	}
	return slices.DeleteFunc(rare, func(p part) bool {
		likeToken := p.mayJoin() || len(p.word) >= minTokenBytes
		return !likeToken || b.children[p.wild()] == nil
	})
}

var wildcardRun = regexp.MustCompile(`(^|[^\\])\*([-_.+]*\*|[-_]+$)+`)

// patterns ends the inference, and returns each pattern's tally.
func (t *patternTree) patterns() map[string]*tally {
	found := map[string]*tally{}
	var walk func(b *branch, pattern string, inToken bool)
	walk = func(b *branch, pattern string, inToken bool) {
		if b.tally != nil {
			pattern := wildcardRun.ReplaceAllString(pattern, "${1}"+wildcard) // as of a date or an address
			found[pattern] = found[pattern].absorb(b.tally)
		}
		t.fold(b, b.likelyToVary(inToken))
		for p, child := range b.children {
			walk(child, pattern+p.String(), p.mayJoin() && (p.varies || inToken && p.word == ""))
		}
	}
	walk(&t.root, "", false)
	rejoinTokens(found)
	foldStrays(found)
	return found
}
