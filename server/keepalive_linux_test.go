package server_test

import (
	"net"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// servedEnd finds the server's descriptor for a client, since both are in this process.
func servedEnd(t *testing.T, c *client) int {
	for fd := range 1 << 16 {
		peer, _ := syscall.Getpeername(fd)
		if tcp, ok := peer.(*syscall.SockaddrInet4); ok && tcp.Port == c.LocalAddr().(*net.TCPAddr).Port {
			return fd
		}
	}
	require.Fail(t, "the connection was not accepted")
	return 0
}

func TestKeepAliveFollowsItsSetting(t *testing.T) {
	onBothListeners(t, func(t *testing.T, s *testServer) {
		probesAfter := func(next string) int {
			c := s.connect()
			require.Equal(t, "OK", c.ask("CONFIG SET tcp-keepalive "+next))
			fd := servedEnd(t, c)
			on, _ := syscall.GetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_KEEPALIVE)
			seconds, _ := syscall.GetsockoptInt(fd, syscall.IPPROTO_TCP, syscall.TCP_KEEPIDLE)
			return on * seconds
		}
		assert.Equal(t, []int{300, 77, 0}, []int{probesAfter("77"), probesAfter("0"), probesAfter("0")})
	})
}
