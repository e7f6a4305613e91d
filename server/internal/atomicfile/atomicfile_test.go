package atomicfile

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheFileIsOldOrNewAndNeverHalf(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "dump.rdb")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	require.NoError(t, os.Chmod(path, 0o640))
	content := func() string {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(data)
	}
	for _, c := range []struct {
		err  error
		want string
	}{{syscall.ENOSPC, "old"}, {nil, "new"}} {
		err := Write(path, func(out io.Writer) error {
			_, err := io.WriteString(out, "new")
			require.NoError(t, err)
			assert.Equal(t, "old", content())
			return c.err
		})
		assert.ErrorIs(t, err, c.err)
		assert.Equal(t, c.want, content())
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		require.Len(t, entries, 1)
		info, err := entries[0].Info()
		require.NoError(t, err)
		assert.EqualValues(t, 0o640, info.Mode().Perm())
	}
}
