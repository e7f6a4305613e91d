// Miniredis serves miniredis in a process of its own, so that the benchmark can measure its CPU time and memory.
package main

import (
	"flag"
	"log"
	"net"

	"github.com/alicebob/miniredis/v2"
)

func main() {
	host, port := flag.String("bind", "127.0.0.1", "address to listen on"), flag.String("port", "6379", "port to listen on")
	flag.Parse()
	if err := miniredis.NewMiniRedis().StartAddr(net.JoinHostPort(*host, *port)); err != nil {
		log.Fatal(err)
	}
	select {}
}
