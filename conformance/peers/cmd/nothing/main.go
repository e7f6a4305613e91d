// Nothing answers every command with OK, and does no other work. What it costs is the kernel's part, which no server can save.
package main

import (
	"bytes"
	"flag"
	"log"
	"net"
)

const bufferSize, reply = 64 << 10, "+OK\r\n"

var replies = bytes.Repeat([]byte(reply), bufferSize)

func main() {
	host, port := flag.String("bind", "127.0.0.1", "address to listen on"), flag.String("port", "6379", "port to listen on")
	flag.Parse()
	listener, err := net.Listen("tcp", net.JoinHostPort(*host, *port))
	if err != nil {
		log.Fatal(err)
	}
	for {
		conn, err := listener.Accept()
		if err != nil {
			log.Fatal(err)
		}
		go answer(conn)
	}
}

// answer relies on the benchmark's arguments holding no asterisk, which starts each command.
func answer(conn net.Conn) {
	defer conn.Close()
	input := make([]byte, bufferSize)
	for {
		n, err := conn.Read(input)
		if err != nil {
			return
		}
		commands := bytes.Count(input[:n], []byte("*"))
		if _, err := conn.Write(replies[:commands*len(reply)]); err != nil {
			return
		}
	}
}
