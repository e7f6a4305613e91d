//go:build linux

package main

import "io"

// A crowd is clients that stay connected beside a load, each sending a template for its own number.
type crowd struct {
	n        int
	template string
	again    bool // send it again after each reply, instead of only listening
}

// join connects the crowd, which leaves when the server stops.
func (w crowd) join(s server) error {
	t := parse(w.template)
	for i := range w.n {
		c, err := s.dial()
		if err != nil {
			return err
		}
		request := t.batch(1, func() int { return i })
		if !w.again {
			if _, err := c.exchange(request); err != nil {
				return err
			}
		}
		go func() {
			defer c.Close()
			for w.again {
				if _, err := c.exchange(request); err != nil {
					return
				}
			}
			_, _ = io.Copy(io.Discard, c.in)
		}()
	}
	return nil
}
