package pipe_test

import (
	"bytes"
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/internal/pipe"
)

func withPipe(t *testing.T, test func(t *testing.T, a, b *pipe.Conn)) {
	synctest.Test(t, func(t *testing.T) {
		a, b := pipe.New(&net.UnixAddr{Name: "a"}, &net.UnixAddr{Name: "b"})
		defer a.Close()
		defer b.Close()
		test(t, a, b)
	})
}

func TestWhatWasWrittenOutlivesClose(t *testing.T) {
	withPipe(t, func(t *testing.T, a, b *pipe.Conn) {
		n, err := a.TryWrite(make([]byte, pipe.Capacity+1))
		require.NoError(t, err)
		assert.Equal(t, pipe.Capacity, n)
		assert.False(t, b.PeerClosed())
		a.Close()
		assert.True(t, b.PeerClosed())

		all, err := io.ReadAll(b)
		assert.NoError(t, err)
		assert.Len(t, all, pipe.Capacity)
		_, err = b.Write([]byte("x"))
		assert.ErrorIs(t, err, io.ErrClosedPipe)
		_, err = a.Read(all)
		assert.ErrorIs(t, err, net.ErrClosed)
	})
}

func TestLargeWritesDoNotInterleave(t *testing.T) {
	withPipe(t, func(t *testing.T, a, b *pipe.Conn) {
		const writers, size = 4, 3*pipe.Capacity + 1
		for i := range byte(writers) {
			go func() { _, _ = a.Write(bytes.Repeat([]byte{i}, size)) }()
		}
		for range writers {
			message := make([]byte, size)
			_, err := io.ReadFull(b, message)
			require.NoError(t, err)
			assert.Equal(t, size, bytes.Count(message, message[:1]))
		}
	})
}

func TestADeadlineCanBeMovedDuringAWait(t *testing.T) {
	withPipe(t, func(t *testing.T, a, _ *pipe.Conn) {
		for _, call := range []func([]byte) (int, error){a.Read, a.Write} {
			for _, moved := range []time.Duration{2 * time.Second, time.Hour} {
				start := time.Now()
				require.NoError(t, a.SetDeadline(start.Add(time.Minute)))
				time.AfterFunc(time.Second, func() { _ = a.SetDeadline(start.Add(moved)) })
				_, err := call(make([]byte, pipe.Capacity+1))
				assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
				assert.Equal(t, moved, time.Since(start))
			}
		}
	})
}

func TestClosingEitherEndStopsAWait(t *testing.T) {
	for _, own := range []bool{true, false} {
		withPipe(t, func(t *testing.T, a, b *pipe.Conn) {
			errs := make(chan error)
			for _, call := range []func([]byte) (int, error){a.Read, a.Write} {
				go func() {
					_, err := call(make([]byte, pipe.Capacity+1))
					errs <- err
				}()
			}
			synctest.Wait()
			map[bool]*pipe.Conn{true: a, false: b}[own].Close()
			assert.Error(t, <-errs)
			assert.Error(t, <-errs)
		})
	}
}
