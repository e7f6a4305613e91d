//go:build linux

package main

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/redcon"
)

// A template yields a request for each number. It is written as commands
// separated by "; ", where 'quotes' make one word and these are replaced:
//
//	<i>              the number; <i/10> and <i%10> are its quotient and remainder
//	<key>            a name of 16 bytes for the number; <key/10> is that for the quotient
//	<random>         another number, below a million
//	<32B> <1KiB> ... so many bytes
type template [][][]piece // by command and word

// A piece appends its part of a word.
type piece func(dst []byte, i int) []byte

var (
	wordPattern  = regexp.MustCompile(`'[^']*'|\S+`)
	piecePattern = regexp.MustCompile(`<(i|key|random)(?:([/%])(\d+))?>|<(\d+\w*B)>|<?[^<]*`)
)

func parse(text string) (t template) {
	for command := range strings.SplitSeq(text, "; ") {
		var words [][]piece
		for _, word := range wordPattern.FindAllString(command, -1) {
			var pieces []piece
			for _, m := range piecePattern.FindAllStringSubmatch(strings.Trim(word, "'"), -1) {
				pieces = append(pieces, parsePiece(m[0], m[1], m[2], m[3], m[4]))
			}
			words = append(words, pieces)
		}
		t = append(t, words)
	}
	return t
}

func parsePiece(text, variable, operator, operand, size string) piece {
	if n, err := humanize.ParseBytes(size); err == nil {
		text = strings.Repeat("v", int(n))
	}
	if variable == "" {
		return func(dst []byte, _ int) []byte { return append(dst, text...) }
	}
	by, _ := strconv.Atoi(operand)
	random := rand.New(rand.NewPCG(3, 4))
	return func(dst []byte, i int) []byte {
		switch operator {
		case "/":
			i /= by
		case "%":
			i %= by
		}
		switch variable {
		case "key":
			dst, i = append(dst, "key:"...), i+1e11
		case "random":
			i = random.IntN(1e6)
		}
		return strconv.AppendInt(dst, int64(i), 10)
	}
}

// A batch is requests ready to send.
type batch struct {
	bytes   []byte
	replies int
}

// batch encodes the requests for the next n numbers.
func (t template) batch(n int, next func() int) batch {
	var encoded, word []byte
	for range n {
		i := next()
		for _, words := range t {
			encoded = redcon.AppendArray(encoded, len(words))
			for _, pieces := range words {
				word = word[:0]
				for _, p := range pieces {
					word = p(word, i)
				}
				encoded = redcon.AppendBulk(encoded, word)
			}
		}
	}
	return batch{encoded, n * len(t)}
}

// request encodes commands that have no number in them.
func request(text string) batch { return parse(text).batch(1, func() int { return 0 }) }
