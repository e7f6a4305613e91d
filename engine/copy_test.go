package engine_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

// Copies of a long string share its bytes until one of them is written.
func TestWritingAStringLeavesItsCopiesAlone(t *testing.T) {
	db := engine.NewChecked(t, engine.Config{}).DB(0)
	for i := range 5000 {
		_, err := db.PFAdd("sketch", strconv.Itoa(i))
		require.NoError(t, err)
	}
	long, err := db.Get("sketch")
	require.NoError(t, err)

	for name, write := range map[string]func(key string){
		"SET":      func(key string) { _ = db.Set(key, strings.Repeat("x", len(long)), engine.NoExpiry) },
		"SETRANGE": func(key string) { _, _ = db.SetRange(key, 100, "xyz") },
		"APPEND":   func(key string) { _, _ = db.Append(key, key) },
		"SETBIT":   func(key string) { _, _ = db.SetBit(key, 0, true) },
		"BITOP":    func(key string) { _, _ = db.BitOp(engine.BitNot, key, key) },
		"PFADD":    func(key string) { _, _ = db.PFAdd(key, strings.Fields("a b c d e f g h")...) },
		"PFCOUNT":  func(key string) { _, _ = db.PFCount(key) },
	} {
		for written, other := range map[string]string{"a": "b", "b": "a"} {
			require.NoError(t, db.Set("first", long, engine.NoExpiry))
			require.NoError(t, db.Rename("first", "a"))
			_, err := db.Copy("a", "b", 0, true)
			require.NoError(t, err)
			former, err := db.GetSet(written, "", engine.NoExpiry, engine.IfMissing)
			require.NoError(t, err)

			write(written)
			values := db.MGet(written, other)
			require.NotZero(t, strings.Compare(values[0].Text, long), "%s changes %s", name, written)
			require.True(t, values[1].Text == long && former.Text == long, "%s of %s leaves the copies", name, written)
		}
	}
}
