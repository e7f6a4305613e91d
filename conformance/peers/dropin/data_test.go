package dropin

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An outcome is both results of a call.
type outcome[T any] struct {
	value T
	err   error
}

func got[T any](value T, err error) outcome[T] { return outcome[T]{value, err} }

func (o outcome[T]) is(t *testing.T, want T) {
	t.Helper()
	assert.NoError(t, o.err)
	assert.Equal(t, want, o.value)
}

func (o outcome[T]) fails(t *testing.T, want error) {
	t.Helper()
	assert.ErrorIs(t, o.err, want)
	assert.Zero(t, o.value)
}

func errorOf[T any](_ T, err error) error { return err }

func TestErrorTexts(t *testing.T) {
	assert.EqualError(t, miniredis.ErrKeyNotFound, "ERR no such key")
	assert.EqualError(t, miniredis.ErrWrongType, "WRONGTYPE Operation against a key holding the wrong kind of value")
	assert.EqualError(t, miniredis.ErrNotValidHllValue, "WRONGTYPE Key is not a valid HyperLogLog string value.")
	assert.EqualError(t, miniredis.ErrIntValueError, "ERR value is not an integer or out of range")
	assert.EqualError(t, miniredis.ErrIntValueOverflowError, "ERR increment or decrement would overflow")
	assert.EqualError(t, miniredis.ErrFloatValueError, "ERR value is not a valid float")
}

func TestMissingKeysAndOtherTypes(t *testing.T) {
	m := miniredis.RunT(t)
	require.NoError(t, m.Set("text", "v"))
	for key, want := range map[string]error{"missing": miniredis.ErrKeyNotFound, "text": miniredis.ErrWrongType} {
		got(m.HKeys(key)).fails(t, want)
		got(m.List(key)).fails(t, want)
		got(m.Lpop(key)).fails(t, want)
		got(m.Pop(key)).fails(t, want)
		got(m.Members(key)).fails(t, want)
		got(m.IsMember(key, "a")).fails(t, want)
		got(m.SRem(key, "a")).fails(t, want)
		got(m.SortedSet(key)).fails(t, want)
		got(m.ZMembers(key)).fails(t, want)
		got(m.ZScore(key, "a")).fails(t, want)
		got(m.ZMScore(key, "a")).fails(t, want)
		got(m.ZRem(key, "a")).fails(t, want)
		assert.Empty(t, m.HGet(key, "f"))
		assert.Zero(t, m.HTTL(key, "f"))
		assert.False(t, m.HExpire(key, "f", time.Second))
		assert.False(t, m.HPersist(key, "f"))
	}
	got(m.Get("missing")).fails(t, miniredis.ErrKeyNotFound)
	got(m.SCard("missing")).is(t, 0)
	got(m.SRandMember("missing")).is(t, "")
	got(m.PfCount("missing")).is(t, 0)
	got(m.Stream("missing")).is(t, nil)
	for _, err := range []error{
		errorOf(m.Lpush("text", "a")), errorOf(m.Push("text", "a")), errorOf(m.SetAdd("text", "a")), errorOf(m.SCard("text")),
		errorOf(m.SRandMember("text")), errorOf(m.ZAdd("text", 1, "a")), errorOf(m.PfAdd("text", "a")),
		errorOf(m.Stream("text")), errorOf(m.XAdd("text", "*", []string{"a", "b"})),
	} {
		assert.ErrorIs(t, err, miniredis.ErrWrongType)
	}
	assert.Equal(t, []string{"text"}, m.Keys())
}

func TestStrings(t *testing.T) {
	m := miniredis.RunT(t)
	got(m.Incr("n", 2)).is(t, 2)
	got(m.Incrfloat("n", 0.5)).is(t, 2.5)
	got(m.IncrByFloat("n", -1)).is(t, 1.5)
	got(m.Get("n")).is(t, "1.5")
	got(m.Incr("n", 1)).fails(t, miniredis.ErrIntValueError)
	m.SetTTL("n", time.Minute)
	require.NoError(t, m.Set("n", strconv.Itoa(math.MaxInt)))
	assert.Zero(t, m.TTL("n"))
	got(m.Incr("n", 1)).fails(t, miniredis.ErrIntValueOverflowError)
	require.NoError(t, m.Set("n", "word"))
	got(m.Incrfloat("n", 1)).fails(t, miniredis.ErrFloatValueError)

	got(m.Push("list", "a")).is(t, 1)
	assert.ErrorIs(t, m.Set("list", "v"), miniredis.ErrWrongType)
	got(m.Get("list")).fails(t, miniredis.ErrWrongType)
	assert.Equal(t, "list", m.Type("list"))
}

func TestHashes(t *testing.T) {
	m := miniredis.RunT(t)
	require.NoError(t, m.Set("h", "another type"))
	m.HSet("h", "z", "word", "a", "1", "unpaired")
	got(m.HKeys("h")).is(t, []string{"a", "z"})
	got(m.HIncr("h", "a", 1)).is(t, 2)
	got(m.HIncrBy("h", "a", 1)).is(t, 3)
	got(m.HIncrfloat("h", "a", 0.5)).is(t, 3.5)
	got(m.HIncrByFloat("h", "a", 0.5)).is(t, 4)
	got(m.HIncr("h", "z", 1)).fails(t, miniredis.ErrIntValueError)
	got(m.HIncrfloat("h", "z", 1)).fails(t, miniredis.ErrFloatValueError)

	assert.True(t, m.HExpire("h", "a", time.Minute))
	got(m.HIncr("h", "a", 1)).is(t, 5)
	assert.Equal(t, time.Minute, m.HTTL("h", "a"))
	assert.True(t, m.HPersist("h", "a"))
	assert.False(t, m.HPersist("h", "a"))
	assert.True(t, m.HExpire("h", "a", time.Minute))
	m.HSet("h", "a", "new")
	assert.Zero(t, m.HTTL("h", "a"))
	m.HSetEX("h", time.Second, "brief", "v")
	assert.Equal(t, "v", m.HGet("h", "brief"))
	m.FastForward(time.Second)
	m.HDel("h", "z")
	got(m.HKeys("h")).is(t, []string{"a"})
}

func TestListsAndSets(t *testing.T) {
	m := miniredis.RunT(t)
	got(m.RPush("l", "b", "c", "d")).is(t, 3)
	got(m.Lpush("l", "a")).is(t, 4)
	got(m.Pop("l")).is(t, "d")
	got(m.RPop("l")).is(t, "c")
	got(m.List("l")).is(t, []string{"a", "b"})
	got(m.Lpop("l")).is(t, "a")

	got(m.SAdd("s", "c", "a", "b", "a")).is(t, 3)
	got(m.SMembers("s")).is(t, []string{"a", "b", "c"})
	got(m.SIsMember("s", "a")).is(t, true)
	got(m.SRem("s", "a", "b", "x")).is(t, 2)
	got(m.IsMember("s", "a")).is(t, false)
	got(m.SCard("s")).is(t, 1)
	got(m.SRandMember("s")).is(t, "c")
}

func TestSortedSets(t *testing.T) {
	m := miniredis.RunT(t)
	got(m.ZAdd("z", 0, "a")).is(t, true)
	got(m.ZAdd("z", 2, "a")).is(t, false)
	got(m.ZAdd("z", 1.5, "b")).is(t, true)
	got(m.ZMembers("z")).is(t, []string{"b", "a"})
	got(m.SortedSet("z")).is(t, map[string]float64{"a": 2, "b": 1.5})
	got(m.ZScore("z", "b")).is(t, 1.5)
	got(m.ZScore("z", "x")).is(t, 0)
	got(m.ZMScore("z", "a", "x")).is(t, []float64{2, 0})
	got(m.DB(0).ZMScore("z", []string{"b"})).is(t, []float64{1.5})
	got(m.ZRem("z", "a")).is(t, true)
	got(m.ZRem("z", "a")).is(t, false)
}

func TestHyperLogLogs(t *testing.T) {
	m := miniredis.RunT(t)
	got(m.PfAdd("a", "x", "y")).is(t, 1)
	got(m.PfAdd("a", "x")).is(t, 0)
	got(m.DB(0).HllAdd("b", "z")).is(t, 1)
	require.NoError(t, m.PfMerge("c", "a"))
	require.NoError(t, m.DB(0).HllMerge("c", "b"))
	got(m.DB(0).HllCount("c")).is(t, 3)
	assert.Equal(t, "hll", m.Type("c"))
	got(m.Push("list", "a")).is(t, 1)
	got(m.PfCount("list")).fails(t, miniredis.ErrNotValidHllValue)
	assert.ErrorIs(t, m.PfMerge("c", "list"), miniredis.ErrNotValidHllValue)
}

func TestStreams(t *testing.T) {
	m := miniredis.RunT(t)
	m.SetTime(time.UnixMilli(9))
	fields := []string{"f", "v", "a", "b"}
	var want []miniredis.StreamEntry
	for _, id := range [][2]string{{"5", "5-0"}, {"5-*", "5-1"}, {"6-7", "6-7"}, {"", "9-0"}, {"*", "9-1"}} {
		got(m.XAdd("s", id[0], fields)).is(t, id[1])
		want = append(want, miniredis.StreamEntry{ID: id[1], Values: fields})
	}
	assert.ErrorContains(t, errorOf(m.XAdd("s", "1-1", fields)), "equal or smaller")
	assert.EqualError(t, errorOf(m.XAdd("s", "x", fields)), "stream ID is invalid")
	got(m.Stream("s")).is(t, want)
}

func TestDatabases(t *testing.T) {
	m := miniredis.RunT(t)
	zero := m.DB(0)
	assert.IsType(t, &miniredis.RedisDB{}, zero)
	m.Select(3)
	for _, key := range []string{"c", "a", "b"} {
		require.NoError(t, m.Set(key, key))
	}
	assert.Equal(t, []string{"a", "b", "c"}, m.DB(3).Keys())
	assert.Equal(t, []string{}, zero.Keys())
	assert.Empty(t, zero.Type("a"))

	m.SetTTL("a", time.Minute)
	require.NoError(t, m.Copy(3, "a", 0, "copy"))
	require.NoError(t, m.Copy(3, "a", 3, "a"))
	assert.ErrorIs(t, m.Copy(3, "missing", 0, "copy"), miniredis.ErrKeyNotFound)
	assert.Equal(t, time.Minute, zero.TTL("copy"))
	assert.True(t, m.Del("a"))
	assert.False(t, m.Unlink("a"))
	assert.True(t, m.SwapDB(0, 3))
	assert.True(t, m.Exists("copy"))
	m.FlushDB()
	assert.Empty(t, m.Keys())
	assert.Equal(t, []string{"b", "c"}, m.DB(0).Keys())
	m.FlushAll()
	assert.Empty(t, m.DB(0).Keys())
}

func TestDump(t *testing.T) {
	m := miniredis.RunT(t)
	require.NoError(t, m.Set("long", strings.Repeat("x", miniredis.DumpMaxLineLen+10)))
	m.HSet("hash", "g", "2", "f", "1")
	got(m.Push("list", "y", "x")).is(t, 2)
	got(m.SetAdd("set", "y", "x")).is(t, 2)
	got(m.ZAdd("zset", 1.5, "a")).is(t, true)
	got(m.XAdd("stream", "1-1", []string{"f", "v"})).is(t, "1-1")
	assert.Equal(t, `- hash
   f: "1"
   g: "2"
- list
   "y"
   "x"
- long
   "`+strings.Repeat("x", 53)+`"...(70)
- set
   "x"
   "y"
- stream
   1-1
      "f": "v"
- zset
   1.500000: "a"
`, m.Dump())
}

type failures []string

var _ miniredis.T = new(failures)

func (*failures) Helper()                             {}
func (f *failures) Errorf(format string, args ...any) { *f = append(*f, fmt.Sprintf(format, args...)) }

func TestChecks(t *testing.T) {
	m := miniredis.RunT(t)
	require.NoError(t, m.Set("text", "v"))
	got(m.Push("list", "b", "a")).is(t, 2)
	got(m.SetAdd("set", "a", "b")).is(t, 2)
	m.CheckGet(t, "text", "v")
	m.CheckList(t, "list", "b", "a")
	m.CheckSet(t, "set", "b", "a")

	var failed failures
	m.CheckGet(&failed, "text", "w")
	m.CheckGet(&failed, "missing", "")
	m.CheckList(&failed, "list", "a", "b")
	m.CheckList(&failed, "text")
	m.CheckSet(&failed, "set", "a")
	assert.Len(t, failed, 5)
}
