//go:build !unix

package server

import "net"

func socketTransport(nc net.Conn) transport { return opaque{nc} }
