//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"net"
)

// A client does the least that a client can: the servers share the machine with it.
type client struct {
	net.Conn
	in *bufio.Reader
}

func (s server) dial() (client, error) {
	c, err := net.Dial("tcp", s.Addr)
	return client{c, bufio.NewReaderSize(c, 64<<10)}, err
}

// exchange sends a batch and passes over its RESP2 replies, failing on an error
// among them. It returns the last number that it read.
func (c client) exchange(b batch) (n int, err error) {
	if _, err := c.Write(b.bytes); err != nil {
		return 0, err
	}
	for left := b.replies; left > 0; left-- {
		line, err := c.in.ReadSlice('\n')
		if err != nil {
			return 0, err
		}
		kind, text := line[0], line[1:len(line)-2]
		if kind == '-' {
			return 0, errors.New(string(text))
		}
		n = 0
		if kind == '+' || text[0] == '-' {
			continue
		}
		for _, digit := range text {
			n = n*10 + int(digit-'0')
		}
		switch kind {
		case '*':
			left += n
		case '$':
			if _, err := c.in.Discard(n + 2); err != nil {
				return 0, err
			}
		}
	}
	return n, nil
}

// A fill is a template to send for each number below n.
type fill struct {
	n        int
	template string
}

func (s server) fill(fills ...fill) error {
	c, err := s.dial()
	if err != nil {
		return err
	}
	defer c.Close()
	for _, f := range fills {
		t, sent := parse(f.template), 0
		for sent < f.n {
			if _, err := c.exchange(t.batch(min(256, f.n-sent), func() int { sent++; return sent - 1 })); err != nil {
				return fmt.Errorf("%s: %s: %w", s.name, f.template, err)
			}
		}
	}
	return nil
}
