package rdb_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine/rdb"
)

// The files in testdata were saved by the servers that they are named for, after the same commands.
func file(t testing.TB, server string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", server+".rdb"))
	require.NoError(t, err)
	return data
}

func until(deadline int64) string {
	if deadline == rdb.NoDeadline {
		return ""
	}
	return fmt.Sprint("@", deadline)
}

// describe returns a line for each record, by its database and key.
func describe(in io.Reader) (map[string]string, error) {
	lines := map[string]string{}
	r, err := rdb.NewReader(in)
	for err == nil {
		var record *rdb.Record
		if record, err = r.Next(); err != nil {
			break
		}
		line := record.Type.String() + until(record.Deadline) + record.Module
		_, err = r.Value(rdb.Visitor{
			Element: func(e rdb.Element) error {
				line += fmt.Sprintf(" %s=%s,%v%s", e.Name, e.Value, e.Score, until(e.Deadline))
				return nil
			},
			Entry: func(e rdb.Entry) error {
				line += fmt.Sprint(" ", e)
				return nil
			},
			Stream: func(s *rdb.Stream) error {
				for _, g := range s.Groups {
					line += fmt.Sprint(" ", g.Name, g.LastID, g.Read, len(g.Pending), len(g.Consumers))
				}
				return nil
			},
		})
		lines[fmt.Sprint(record.DB, " ", record.Key)] = line
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return lines, err
}

func TestReadsWhatRealServersWrite(t *testing.T) {
	for _, server := range []string{"redis-6.2", "redis-8.8", "valkey-9.1"} {
		want := map[string]string{
			"0 text":    "string@4000000000000 =hello,0",
			"0 number":  "string =-70000,0",
			"0 long":    "string =" + strings.Repeat("ab", 100) + ",0",
			"0 list":    "list =a,0 =7,0 =-3000,0 =100000,0 =5000000000,0",
			"0 ints":    "set -2=,0 1=,0 70000=,0",
			"0 set":     "set a=,0",
			"0 bigset":  "set " + strings.Repeat("m", 65) + "=,0",
			"0 zset":    "zset b=,-Inf a=,1.5 c=,3",
			"0 bigzset": "zset " + strings.Repeat("m", 65) + "=,2.5",
			"0 hash":    "hash a=1,0",
			"0 bighash": "hash a=" + strings.Repeat("v", 65) + ",0",
			"0 stream":  "stream {{1 1} [{a b}]} {{3 0} [{x 1} {y 2}]} g{1 1} 1 1 1",
			"3 other":   "string =db,0",
		}
		if server != "redis-6.2" {
			want["0 hash"] += "@4000000000001"
			want["0 bighash"] += "@4000000000002"
			want["0 stream"] = strings.Replace(want["0 stream"], "} 1 1 1", "} -1 1 1", 1)
		}
		if server == "redis-8.8" {
			want["0 array"], want["0 vectors"] = "array", "modulevectorset"
		}
		got, err := describe(iotest.OneByteReader(bytes.NewReader(file(t, server))))
		require.NoError(t, err, server)
		assert.Equal(t, want, got, server)
	}
}

func TestMeasuresWithoutBuildingValues(t *testing.T) {
	r, err := rdb.NewReader(bytes.NewReader(file(t, "redis-8.8")))
	require.NoError(t, err)
	assert.Equal(t, rdb.Redis88, r.Version())
	assert.Equal(t, "redis 8.8.0", r.Server())
	assert.Equal(t, 2027, r.Time().UTC().Year())

	sizes := map[string]rdb.Summary{}
	var deadlines []int64
	visitor := rdb.Visitor{FieldDeadline: func(d int64) { deadlines = append(deadlines, d) }}
	for record, err := r.Next(); !errors.Is(err, io.EOF); record, err = r.Next() {
		require.NoError(t, err)
		sizes[strings.Clone(record.Key)], err = r.Value(visitor)
		require.NoError(t, err)
	}
	assert.Equal(t, rdb.Summary{Len: 5, Size: 9 + 1 + 5 + 6}, sizes["text"])
	for key, n := range map[string]int{"number": 6, "long": 200, "list": 5, "ints": 3, "zset": 3, "bighash": 1, "stream": 2, "array": 4} {
		assert.Equal(t, n, sizes[key].Len, key)
	}
	assert.ElementsMatch(t, []int64{4000000000001, 4000000000002}, deadlines)
}

func TestEveryCutAndEveryFlippedByteIsAnError(t *testing.T) {
	whole := file(t, "redis-8.8")
	for at := range whole {
		_, err := describe(bytes.NewReader(whole[:at]))
		var located *rdb.Error
		require.ErrorAs(t, err, &located)
		assert.LessOrEqual(t, located.Offset, int64(at))
		assert.Equal(t, at > 0, errors.Is(err, io.ErrUnexpectedEOF), err)

		flipped := slices.Clone(whole)
		flipped[at] ^= 0x10
		_, err = describe(bytes.NewReader(flipped))
		assert.Error(t, err, at)
	}
}

func TestSaysWhatIsWrong(t *testing.T) {
	for input, want := range map[string]string{
		"":                               "at byte 0: not an RDB file: it is empty",
		"\x1f\x8b\x08":                   "gzip",
		"*2\r\n$6\r\nSELECT\r\n":         "append-only file",
		"hello, world":                   `it starts with "hello, world"`,
		"REDIS0015":                      "version 15",
		"REDIS0004\xff*1\r\n":            "commands follow the snapshot",
		"REDIS0009\x40":                  "at byte 10: unknown type of value 64",
		"REDIS0009\x0b\x01k\x01x":        `in the key "k": the intset that ends here is damaged`,
		"REDIS0009\x03\x01k\x01\x00\xfd": "a score is not a number",
		"REDIS0009\x00\x01k\x81\x7f\xff\xff\xff\xff\xff\xff\xff":              "cut short",
		"REDIS0009\x01\x01k\x81\x7f\xff\xff\xff\xff\xff\xff\xff":              "cut short",
		"REDIS0009\x00\x01k\xc3\x02\x81\x7f\xff\xff\xff\xff\xff\xff\xff\x00a": "a compressed string is damaged",
	} {
		_, err := describe(strings.NewReader(input))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzReader(f *testing.F) {
	for _, server := range []string{"redis-6.2", "redis-8.8", "valkey-9.1"} {
		f.Add(file(f, server))
	}
	f.Add([]byte("REDIS0003\x09\x01k\x07\x01\x01a\x01\x00b\xff\xff")) // a zipmap
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := describe(bytes.NewReader(data)); err != nil {
			var located *rdb.Error
			require.ErrorAs(t, err, &located)
			require.LessOrEqual(t, located.Offset, int64(len(data)))
		}
	})
}
