package main

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// terminal returns w if a person is looking at it, and else a writer that discards.
func terminal(w io.Writer) io.Writer {
	if file, ok := w.(*os.File); ok {
		if stat, err := file.Stat(); err == nil && stat.Mode()&os.ModeCharDevice != 0 {
			return w
		}
	}
	return io.Discard
}

// A progressBar is drawn only between runs, so that it takes nothing from what is measured.
type progressBar struct{ out io.Writer }

func (b progressBar) show(done, total int, what string) {
	const width = 24
	b.clear()
	fmt.Fprintf(b.out, "[%-*s] %d/%d %.40s", width, strings.Repeat("=", width*done/total), done+1, total, what)
}

func (b progressBar) clear() { fmt.Fprint(b.out, "\r\x1b[K") }
