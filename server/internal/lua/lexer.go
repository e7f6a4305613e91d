package lua

import (
	"fmt"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

// maxTokens bounds the time and the memory that compiling takes.
const maxTokens = 2_000_000

// The kinds of token that are not spelled in one way.
const (
	nameToken   = "<name>"
	numberToken = "<number>"
	stringToken = "<string>"
	endToken    = "<eof>"
)

type token struct {
	kind  string // a keyword, a symbol, or one of the constants
	text  string // of a name or a number, or the opening delimiter of a string
	value Value
	line  int // on which it ends
}

// String returns a token as a message quotes it.
func (t token) String() string {
	switch {
	case t.kind == nameToken || t.kind == numberToken:
		return t.text
	case t.kind == stringToken:
		return t.text + t.value.text() + strings.ReplaceAll(t.text, "[", "]")
	case t.kind[0] < ' ' || t.kind[0] == 0x7f:
		return fmt.Sprintf("char(%d)", t.kind[0])
	}
	return t.kind
}

// A syntaxError is thrown within [VM.Compile].
type syntaxError struct {
	line    int
	message string
}

func failNear(line int, message, near string) {
	panic(syntaxError{line, message + " near '" + libc.String(near) + "'"})
}

type lexer struct {
	source         string
	at, line       int
	tokens         int
	known, strings map[string]Value // so that equal strings have one address, which is the quick way to compare them
}

func (l *lexer) intern(s string) Value {
	v, found := l.known[s]
	if !found {
		v, found = l.strings[s]
	}
	if !found {
		v = String(strings.Clone(s))
		l.strings[v.text()] = v
	}
	return v
}

// peek returns a byte ahead, or zero past the end.
func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.source) {
		return l.source[l.at+ahead]
	}
	return 0
}

func (l *lexer) atEnd() bool { return l.at >= len(l.source) }

func (l *lexer) skipWhile(accept func(byte) bool) {
	for !l.atEnd() && accept(l.source[l.at]) {
		l.at++
	}
}

func isWordByte(b byte) bool  { return libc.IsLetter(b) || b == '_' || libc.IsDigit(b) }
func isLineBreak(b byte) bool { return b == '\n' || b == '\r' }

// skipLineBreak takes CR LF and LF CR for one.
func (l *lexer) skipLineBreak() {
	if isLineBreak(l.peek(1)) && l.peek(1) != l.peek(0) {
		l.at++
	}
	l.at++
	l.line++
}

func (l *lexer) skipSpace() {
	for {
		switch b := l.peek(0); {
		case isLineBreak(b):
			l.skipLineBreak()
		case b == ' ' || b == '\t' || b == '\v' || b == '\f':
			l.at++
		case b == '-' && l.peek(1) == '-':
			l.at += 2
			l.skipComment()
		default:
			return
		}
	}
}

func (l *lexer) skipComment() {
	if l.peek(0) == '[' {
		if opening := l.bracket(); l.peek(0) == '[' {
			l.longText(opening, "comment")
			return
		}
	}
	l.skipWhile(func(b byte) bool { return !isLineBreak(b) })
}

func (l *lexer) scan() token {
	l.tokens++
	if l.tokens > maxTokens {
		panic(syntaxError{l.line, fmt.Sprintf("a script may have %d tokens", maxTokens)})
	}
	l.skipSpace()
	var t token
	switch b := l.peek(0); {
	case l.atEnd():
		t.kind = endToken
	case libc.IsDigit(b) || b == '.' && libc.IsDigit(l.peek(1)):
		t = l.number()
	case isWordByte(b):
		t = l.word()
	case b == '"' || b == '\'':
		t = l.quoted()
	case b == '[':
		t = l.bracketed()
	default:
		t.kind = l.symbol()
	}
	t.line = l.line
	return t
}

func (l *lexer) symbol() string {
	start := l.at
	switch b := l.peek(0); {
	case b == '.' && l.peek(1) == '.' && l.peek(2) == '.':
		l.at += 3
	case b == '.' && l.peek(1) == '.', l.peek(1) == '=' && strings.IndexByte("=~<>", b) >= 0:
		l.at += 2
	default:
		l.at++
	}
	return l.source[start:l.at]
}

func (l *lexer) word() token {
	start := l.at
	l.skipWhile(isWordByte)
	word := l.source[start:l.at]
	switch word {
	case "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in",
		"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while":
		return token{kind: word}
	}
	return token{kind: nameToken, text: word, value: l.intern(word)}
}

func (l *lexer) number() token {
	start := l.at
	l.skipWhile(func(b byte) bool { return libc.IsDigit(b) || b == '.' })
	if l.peek(0)|0x20 == 'e' && (l.peek(1) == '+' || l.peek(1) == '-') {
		l.at += 2
	}
	l.skipWhile(isWordByte)
	text := l.source[start:l.at]
	n, ok := libc.ParseNumber(text)
	if !ok {
		failNear(l.line, "malformed number", text)
	}
	return token{kind: numberToken, text: text, value: Number(n)}
}

func (l *lexer) quoted() token {
	quote := l.source[l.at : l.at+1]
	text := make([]byte, 0, 64)
	for l.at++; l.peek(0) != quote[0]; {
		switch b := l.peek(0); {
		case l.atEnd():
			failNear(l.line, "unfinished string", endToken)
		case isLineBreak(b):
			failNear(l.line, "unfinished string", quote+string(text))
		case b == '\\':
			l.at++
			code := l.escape()
			if code > 255 {
				failNear(l.line, "escape sequence too large", quote+string(text))
			}
			text = append(text, byte(code))
		default:
			text = append(text, b)
			l.at++
		}
	}
	l.at++
	return token{kind: stringToken, text: quote, value: l.intern(string(text))}
}

// escape reads what follows a backslash.
func (l *lexer) escape() (code int) {
	b := l.peek(0)
	if isLineBreak(b) {
		l.skipLineBreak()
		return '\n'
	}
	if libc.IsDigit(b) {
		for end := l.at + 3; l.at < end && libc.IsDigit(l.peek(0)); l.at++ {
			code = code*10 + int(l.peek(0)-'0')
		}
		return code
	}
	l.at++
	if i := strings.IndexByte("abfnrtv", b); i >= 0 {
		return int("\a\b\f\n\r\t\v"[i])
	}
	return int(b)
}

// bracket reads an opening bracket and any equals signs after it.
func (l *lexer) bracket() string {
	start := l.at
	l.at++
	l.skipWhile(func(b byte) bool { return b == '=' })
	return l.source[start:l.at]
}

func (l *lexer) bracketed() token {
	opening := l.bracket()
	if l.peek(0) == '[' {
		return token{kind: stringToken, text: opening + "[", value: l.intern(l.longText(opening, "string"))}
	}
	if opening != "[" {
		failNear(l.line, "invalid long string delimiter", opening)
	}
	return token{kind: opening}
}

// longText reads a long string or comment from its second bracket on.
func (l *lexer) longText(opening, what string) string {
	closing := "]" + opening[1:] + "]"
	l.at++
	if isLineBreak(l.peek(0)) {
		l.skipLineBreak()
	}
	var text strings.Builder
	for !strings.HasPrefix(l.source[l.at:], closing) {
		switch b := l.peek(0); {
		case l.atEnd():
			failNear(l.line, "unfinished long "+what, endToken)
		case isLineBreak(b):
			l.skipLineBreak()
			text.WriteByte('\n')
		default:
			text.WriteByte(b)
			l.at++
		}
	}
	l.at += len(closing)
	return text.String()
}
