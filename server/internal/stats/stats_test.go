package stats

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestABucketEndsWithinAnEighthOfItsTimes(t *testing.T) {
	for d := time.Duration(1); d < time.Hour; d += d/20 + 1 {
		end := endOf(bucketOf(d))
		assert.Less(t, d, end)
		assert.LessOrEqual(t, end, d+d/8+grain)
	}
}

func TestCallsThatWereNotTimedCountAsTheLastThatWas(t *testing.T) {
	c := Command{Calls: 1}
	c.Took(time.Microsecond)
	c.Calls = 99
	c.Took(time.Millisecond)
	c.Calls = 100
	assert.Equal(t, 98*time.Microsecond+2*time.Millisecond, c.Total())
	assert.InEpsilon(t, time.Microsecond, c.Percentile(98), 0.13)
	assert.InEpsilon(t, time.Millisecond, c.Percentile(99), 0.13)
	assert.Equal(t, []Step{{1024, 98}, {1024 << 10, 100}}, c.Histogram())
}

func TestMadeUpErrorCodesAreBoundedAndCannotBreakALine(t *testing.T) {
	var e Errors
	e.Add("a:b\r\nc d")
	for i := range 1000 {
		e.Add("CODE" + strconv.Itoa(i) + " text")
	}
	assert.Len(t, e.ByCode, 128)
	assert.EqualValues(t, 1, e.ByCode["ERR"])
	assert.EqualValues(t, 1001, e.Total)
}

func TestTheSlowLogAbridges(t *testing.T) {
	var l SlowLog
	l.Add(SlowCall{}, 1)
	l.Add(SlowCall{Words: append([]string{strings.Repeat("x", 130)}, make([]string, 39)...)}, 1)
	assert.Len(t, l.Calls, 1)
	assert.Equal(t, strings.Repeat("x", 128)+"... (2 more bytes)", l.Calls[0].Words[0])
	assert.Equal(t, []string{"", "... (9 more arguments)"}, l.Calls[0].Words[30:])
}
