package audit

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine/sweepmodel"
)

const present = 1_800_000_000_000

func in(d time.Duration) int64 { return present + d.Milliseconds() }

func testCensus() *census {
	c := newCensus(Options{}, "test")
	c.report.At, c.nodes = present, []sweepmodel.Settings{sweepmodel.Defaults}
	return c
}

// plant adds keys whose deadlines are spread evenly over a span.
func (c *census) plant(name string, keys int, deadline int64, span time.Duration) {
	for i := range keys {
		c.add(&Key{Name: fmt.Sprintf(name, i), Type: "string", Bytes: 100, Deadline: deadline + span.Milliseconds()*int64(i)/int64(keys)})
	}
}

func TestPatterns(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		letters := make([]byte, 4+rng.IntN(5))
		for i := range letters {
			letters[i] = byte('g' + rng.IntN(20))
		}
		return string(letters)
	}
	digest := func(i int) []byte {
		sum := sha256.Sum256(fmt.Append(nil, i))
		return sum[:]
	}
	names := map[string]func(i int) string{
		"app:basket:*": func(i int) string { return fmt.Sprint("app:basket:", i) },
		"page/*/html":  func(i int) string { return fmt.Sprintf("page/%x/html", digest(i)) },
		"sess_*_data": func(i int) string {
			d := digest(i)
			return fmt.Sprintf("sess_%x-%x-%x-%x-%x_data", d[:4], d[4:6], d[6:8], d[8:10], d[10:16])
		},
		"user:*:profile":  func(int) string { return "user:" + word() + ":profile" },
		"token|*":         func(i int) string { return "token|" + base64.RawURLEncoding.EncodeToString(digest(i)) },
		"rate:*:*":        func(i int) string { return fmt.Sprintf("rate:10.0.%d.%d:2027-01-%02d", i/256, i%256, i%28) },
		"api:v2:{item*}":  func(i int) string { return fmt.Sprintf("api:v2:{item%d}", i) },
		"mail:*@host.com": func(int) string { return "mail:" + word() + "@host.com" },
		`odd\*\[x]:*`:     func(i int) string { return fmt.Sprint("odd*[x]:", i) },
	}
	for _, keys := range []int{40, 3000} {
		c, want := testCensus(), map[string]int64{"config": 1}
		c.add(&Key{Name: "config"})
		for pattern, name := range names {
			want[pattern] = int64(keys)
			for i := range keys {
				c.add(&Key{Name: name(i)})
			}
		}
		got := map[string]int64{}
		for _, g := range c.finish().Groups {
			got[g.Pattern] = g.Keys
		}
		assert.Equal(t, want, got)
	}
}

func TestRandomPartsWithSeparatorsStayInOneGroup(t *testing.T) {
	const keys = 3000
	random := rand.NewChaCha8([32]byte{})
	bytes := func(n int) []byte {
		b := make([]byte, n)
		_, _ = random.Read(b)
		return b
	}
	c, url := testCensus(), base64.RawURLEncoding.EncodeToString
	for i := range keys {
		c.add(&Key{Name: "token:" + base64.StdEncoding.EncodeToString(bytes(32))})
		c.add(&Key{Name: "binary:" + string(bytes(16))})
		c.add(&Key{Name: "jwt:" + url(bytes(20)) + "." + url(bytes(60)) + "." + url(bytes(32))})
		c.add(&Key{Name: fmt.Sprintf("user%dAvatar", 10+i)})
	}
	got := map[string]int64{}
	for _, g := range c.finish().Groups {
		got[g.Pattern] = g.Keys
	}
	for _, pattern := range []string{"token:*=", "binary:*", "jwt:*", "user*"} {
		assert.Greater(t, got[pattern], int64(keys*9/10), pattern)
	}
	assert.Less(t, len(got), 40)
}

func TestAnyNamesGiveFewGroupsThatCountEveryKey(t *testing.T) {
	const keys, alphabet = 50_000, "ghijklmnop::/-.1\x00\xff"
	c, rng := testCensus(), rand.New(rand.NewPCG(3, 4))
	for range keys {
		name := make([]byte, rng.IntN(40))
		for i := range name {
			name[i] = alphabet[rng.IntN(len(alphabet))]
		}
		c.add(&Key{Name: string(name), Deadline: in(time.Hour)})
	}
	assert.Less(t, c.tree.branches, 2*maxBranches)
	r := c.finish()
	assert.LessOrEqual(t, len(r.Groups), maxGroups)
	assert.EqualValues(t, keys, r.Keys)
	assert.EqualValues(t, keys, r.Cliffs[0].Keys)
}

func TestOnlyWhatStandsOutIsACliff(t *testing.T) {
	c := testCensus()
	c.plant("steady:%d", 100_000, in(time.Hour), 80*time.Second)
	c.plant("short:%d", 10_000, present, 5*time.Second)
	c.plant("small:%d", 500, in(2*time.Hour), 0)
	c.plant("page:%d", 20_000, in(time.Hour+40*time.Second), 0)
	c.plant("batch:%d", 6000, in(3*time.Hour), 3*time.Second)
	cliffs := c.finish().Cliffs
	require.Len(t, cliffs, 2)
	assert.Equal(t, Cliff{
		At: in(time.Hour + 40*time.Second), Seconds: 1, Keys: 21_250, Pattern: "page:*", Usual: 1250, Jitter: 17_000,
		Groups: []CliffGroup{{"page:*", 20_000, 0}, {"steady:*", 1250, 0}},
	}, cliffs[0])
	assert.Equal(t, []int64{3, 6000}, []int64{cliffs[1].Seconds, cliffs[1].Keys})

	cured := testCensus()
	cured.plant("batch:%d", 6000, in(3*time.Hour), time.Duration(cliffs[1].Jitter)*time.Millisecond)
	assert.Empty(t, cured.finish().Cliffs)
}

func TestACliffOutlastsAFullCalendar(t *testing.T) {
	c, busy := calendar{}, &tally{}
	for i := range int64(3 * maxCalendar) {
		c.add(in(time.Hour)+1000*i, busy, load{keys: 1})
		if i%100 == 0 {
			c.add(in(time.Minute), busy, load{keys: 1})
		}
	}
	assert.LessOrEqual(t, len(c), maxCalendar)
	assert.EqualValues(t, 3*maxCalendar/100, c.cliffs(present)[0].Keys)
}

func TestSuspects(t *testing.T) {
	c := testCensus()
	c.plant("millis:%d", 40, in(1000*time.Hour-time.Minute), time.Minute)
	c.plant("seconds:%d", 30, 2*present, 0)
	c.plant("both:%d", 20, 1001*present, 0)
	c.plant("ten:%d", 10, in(10_000*time.Minute), 0)
	c.plant("week:%d", 1000, present, week)
	c.plant("batch:%d", 10, in(week-2*time.Hour), 0)
	c.plant("year:%d", 1000, present, year)
	c.add(&Key{Name: "hash", Deadline: in(time.Minute), Fields: 2, FieldDeadlines: []int64{in(time.Hour)}})
	assert.Equal(t, []Suspect{
		{MillisAsSeconds, "millis:*", 40, 3_600_000}, {TimestampAsTTL, "seconds:*", 30, 0}, {TimestampAsTTL, "both:*", 20, 0},
		{MillisAsSeconds, "ten:*", 10, 600_000}, {FieldOutlivesKey, "hash", 1, 0},
	}, c.finish().Suspects)
}

// Redis 8.8 checks 200 keys a second when few are stale, so it needs 500 s to find all that are due among 100,000.
func TestTheForecastHoldsDeadKeysAsRedisDoes(t *testing.T) {
	for _, scale := range []int{1, 4} { // at which it rests on a sample
		c := testCensus()
		c.plant("long:%d", 98_000*scale, in(day), 0)
		c.plant("due:%d", 2000*scale, in(time.Second), 0)
		r := c.finish()
		assert.Equal(t, scale > 1, r.Sampled)
		for _, m := range r.Forecast {
			if m.At > in(time.Second) && m.At < in(day) {
				left := max(0, 1-float64(m.At-in(time.Second))/float64(500_000*scale))
				assert.InDelta(t, 98_000*scale, m.LiveKeys, float64(100*scale))
				assert.InDelta(t, 2000*float64(scale)*left, m.DeadKeys(), float64(100*scale))
			}
		}
		assert.Equal(t, Moment{At: in(day + day/4)}, r.Forecast[len(r.Forecast)-1])
	}
}

func TestKeysThatDoNotMatchStillSlowTheSweep(t *testing.T) {
	for _, scale := range []int{1, 4} {
		c := testCensus()
		c.Match = []string{"due:*"}
		for range 98_000 * scale {
			c.add(&Key{Unmatched: true, Deadline: in(day)})
		}
		c.plant("due:%d", 2000, in(time.Minute), 0)
		r := c.finish()
		require.EqualValues(t, 2000, r.Keys)
		last := r.Forecast[len(r.Forecast)-1]
		left := 1 - float64(last.At-in(time.Minute))/float64(500_000*scale)
		assert.Zero(t, last.LiveKeys)
		assert.InDelta(t, 2000*left, last.DeadKeys(), 60)
	}
}

func TestAPeakThatDrainsHidesNoLastingBacklog(t *testing.T) {
	r := Report{At: present, Keys: 100_000, Forecast: []Moment{
		{At: in(time.Second), HeldKeys: 80_000}, {At: in(2 * time.Second), HeldKeys: 9000}, {At: in(time.Minute), HeldKeys: 5000}, {At: in(time.Hour)},
	}}
	assert.Regexp(t, "about 9,000 keys that have expired.* 58 s later", r.findings())
}
