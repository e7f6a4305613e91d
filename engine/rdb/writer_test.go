package rdb_test

import (
	"encoding/binary"
	"hash/crc64"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine/rdb"
)

func TestTheChecksumIsThatOfPackageCRC64AtEveryLength(t *testing.T) {
	table := crc64.MakeTable(0x95AC9329AC4BC9B5)
	text := strings.Repeat("0123456789\x00\xff\x80", 10)
	for n := range len(text) {
		payload, err := rdb.Dump(&rdb.Value{Type: rdb.TypeString, Text: text[:n]}, rdb.Redis88)
		require.NoError(t, err)
		body, sum := []byte(payload[:len(payload)-8]), []byte(payload[len(payload)-8:])
		assert.Equal(t, ^crc64.Update(^uint64(0), table, body), binary.LittleEndian.Uint64(sum), n)
	}
}

func TestADeadlineThatWasLeftOutIsRefused(t *testing.T) {
	w := rdb.NewWriter(io.Discard, rdb.Redis88, time.Now())
	assert.ErrorContains(t, w.Key(&rdb.Record{Key: "k"}, &rdb.Value{Type: rdb.TypeString}), "needs NoDeadline")
	assert.Error(t, w.Close())

	fields := []rdb.Element{{Name: "timed", Deadline: 1 << 42}, {Name: "forgotten"}}
	_, err := rdb.Dump(&rdb.Value{Type: rdb.TypeHash, Len: 2, Timed: true, Elements: slices.Values(fields)}, rdb.Redis88)
	assert.ErrorContains(t, err, "needs NoDeadline")
}
