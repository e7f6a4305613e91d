package resp_test

import (
	"io"
	"math"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/resp"
)

// frame gives the framer its input a few bytes at a time, and reads each command
// twice, as a server does that has read ahead too far.
func frame(f *resp.Framer, input string, chunk int) (commands [][]string, err error) {
	for source := strings.NewReader(input); source.Len() > 0; {
		if _, err := f.Fill(io.LimitReader(source, int64(chunk))); err != nil {
			return commands, err
		}
		for {
			start := f.Position()
			words, err := f.Next(nil)
			if err != nil {
				return commands, err
			}
			if len(words) == 0 {
				break
			}
			f.Rewind(start)
			words, _ = f.Next(nil)
			for i := range words {
				words[i] = strings.Clone(words[i])
			}
			commands = append(commands, words)
		}
	}
	return commands, nil
}

var badFrames = map[string]string{
	"*\r\n":                          "invalid multibulk length",
	"*01\r\n":                        "invalid multibulk length",
	"*2147483648\r\n":                "invalid multibulk length",
	"*1\rx":                          "invalid multibulk length",
	"*1\r\n$4\rxPING\r\n":            "invalid bulk length",
	"*1\r\n:1\r\n":                   "expected '$', got ':'",
	"*1\r\n$-1\r\n":                  "invalid bulk length",
	"*1\r\n$-2\r\n":                  "invalid bulk length",
	"*1\r\n$01\r\n":                  "invalid bulk length",
	"*1\r\n$536870913\r\n":           "invalid bulk length",
	"*1\r\n$9223372036854775807\r\n": "invalid bulk length",
	"*1\r\n$4\r\nPINGxx":             "invalid bulk length",
	"ECHO \"a\r\n":                   "unbalanced quotes in request",
}

func TestABadFrameFollowsTheGoodCommands(t *testing.T) {
	for input, want := range badFrames {
		commands, err := frame(new(resp.Framer), "PING\r\n*1\r\n$0\r\n\r\n"+input, 100)
		assert.Equal(t, [][]string{{"PING"}, {""}}, commands)
		assert.Equal(t, resp.ProtocolError(want), err, "%q", input)
	}
}

func TestLinesHaveALimit(t *testing.T) {
	line := strings.Repeat("1", resp.MaxLine)
	for input, want := range map[string]error{
		line + "\n":      nil,
		line + "1":       resp.ProtocolError("too big inline request"),
		line + "1\n":     resp.ProtocolError("too big inline request"),
		"*" + line:       resp.ProtocolError("too big mbulk count string"),
		"*1\r\n$" + line: resp.ProtocolError("too big bulk count string"),
	} {
		for _, chunk := range []int{1000, math.MaxInt} {
			_, err := frame(new(resp.Framer), input, chunk)
			assert.Equal(t, want, err, "%.10q", input)
		}
	}
}

func TestADeclaredLengthReservesNothing(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	commands, err := frame(new(resp.Framer), "*2147483647\r\n$536870912\r\nthe start of a value", 1)
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	assert.Empty(t, commands)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}

// A framer that started again at each read would look at 40 GB here.
func TestALongCommandIsResumed(t *testing.T) {
	const words = 200_000
	commands, err := frame(new(resp.Framer), "*200000\r\n"+strings.Repeat("$1\r\nx\r\n", words), 24)
	require.NoError(t, err)
	require.Len(t, commands, 1)
	assert.Equal(t, strings.Repeat("x", words), strings.Join(commands[0], ""))
}

func FuzzFramer(f *testing.F) {
	for input := range badFrames {
		f.Add(input, uint16(0), false)
	}
	f.Add("*-1\r\n*0\r\n\r\n*2\r\n$4\r\nECHO\r\n$10\r\n\r\n\r\n\r\n\r\n\r\n\r\nGET 'a b'\n*1\r\n$3", uint16(2), false)
	f.Add(strings.Repeat("*1\r\n$100\r\n"+strings.Repeat("x", 100)+"\r\n", 12), uint16(700), false)
	f.Add("*11\r\n", uint16(0), true)
	f.Add("*1\r\n$16385\r\n", uint16(0), true)
	f.Fuzz(func(t *testing.T, input string, chunk uint16, restricted bool) {
		input = input[:min(len(input), resp.MaxLine)]
		want, bad := plainFrame(input, restricted)
		got, err := frame(&resp.Framer{Restricted: restricted}, input, int(chunk)+1)
		assert.Equal(t, want, got)
		assert.Equal(t, bad, err != nil, "%v", err)
	})
}

// plainFrame states the protocol for input that has all arrived.
func plainFrame(input string, restricted bool) (commands [][]string, bad bool) {
	maxCount, maxLength := math.MaxInt32, resp.MaxBulk
	if restricted {
		maxCount, maxLength = 10, 16<<10
	}
	header := func(kind byte, low, high int) (n int, ok bool) {
		line, rest, _ := strings.Cut(input, "\r")
		bad = input != "" && input[0] != kind
		if bad || rest == "" {
			return 0, false
		}
		n, _ = strconv.Atoi(line[1:])
		input, bad = rest[1:], strconv.Itoa(n) != line[1:] || n < low || n > high || rest[0] != '\n'
		return n, !bad
	}
	for input != "" {
		var words []string
		if input[0] == '*' {
			count, ok := header('*', math.MinInt, maxCount)
			for ok && len(words) < count {
				var length int
				if length, ok = header('$', 0, maxLength); !ok || len(input) < length+2 {
					return commands, bad
				}
				words = append(words, input[:length])
				input, ok = strings.CutPrefix(input[length:], "\r\n")
				bad = !ok
			}
			if !ok {
				return commands, bad
			}
		} else {
			line, rest, whole := strings.Cut(input, "\n")
			var err error
			if words, err = resp.SplitInline(nil, line); !whole || err != nil {
				return commands, whole
			}
			input = rest
		}
		if len(words) > 0 {
			commands = append(commands, words)
		}
	}
	return commands, false
}
