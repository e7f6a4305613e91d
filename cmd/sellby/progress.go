package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/format"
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

// A progressBar is one line that is drawn over itself.
type progressBar struct{ out io.Writer }

// show is for the start of a run of the lab, where it takes nothing from what is measured.
func (b progressBar) show(done, total int, what string) {
	b.draw(float64(done)/float64(total), fmt.Sprintf("%d/%d %.40s", done+1, total, what))
}

// counter returns a function that shows how far a long job is, at most ten times a second. A total of 0 is unknown.
func (b progressBar) counter() func(done, total int64) {
	var drawn time.Time
	return func(done, total int64) {
		if time.Since(drawn) < 100*time.Millisecond {
			return
		}
		drawn = time.Now()
		if total == 0 {
			b.draw(0, format.Counted(done, "key"))
			return
		}
		share := min(1, float64(done)/float64(total))
		b.draw(share, fmt.Sprintf("%.0f%%", 100*share))
	}
}

func (b progressBar) draw(share float64, text string) {
	const width = 24
	b.clear()
	fmt.Fprintf(b.out, "[%-*s] %s", width, strings.Repeat("=", int(width*share)), text)
}

func (b progressBar) clear() { fmt.Fprint(b.out, "\r\x1b[K") }
