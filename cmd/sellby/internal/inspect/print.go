package inspect

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

// A Printer writes each sample as it comes.
type Printer func(Sample) error

// JSONLines prints one object a line.
func JSONLines(out io.Writer) Printer {
	return func(s Sample) error {
		// A JSON string cannot hold every name, so such a name is given as bytes too.
		line, err := json.Marshal(struct {
			Sample
			KeyBytes   []byte `json:"key_base64,omitempty"`
			FieldBytes []byte `json:"field_base64,omitempty"`
		}{s, bytesUnlessText(&s.Key), bytesUnlessText(s.Field)})
		if err == nil {
			_, err = fmt.Fprintln(out, escapeUnprintable(string(line)))
		}
		return err
	}
}

func bytesUnlessText(name *string) []byte {
	if name == nil || utf8.ValidString(*name) {
		return nil
	}
	return []byte(*name)
}

// escapeUnprintable escapes the control characters that JSON allows but a terminal would obey.
func escapeUnprintable(line string) string {
	var b strings.Builder
	for _, r := range line {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// Table prints a row for each sample. Its widths are fixed at the start, so that the rows of a watch line up.
func Table(out io.Writer, q Query) Printer {
	header := []string{"TIME", "TARGET", "DB", "KEY", "COMMAND", "RAW", "UNIT", "STATE", "DETAIL"}
	if q.Field != nil {
		header[3] = "KEY FIELD"
	}
	widths := make([]int, len(header))
	for n := range q.Keys {
		widest := q.blank(n)
		widest.Raw, widest.State = new((3 * 365 * 24 * time.Hour).Milliseconds()), NoExpiry
		for i, cell := range cells(widest) {
			widths[i] = max(widths[i], len(header[i]), utf8.RuneCountInString(cell))
		}
	}
	printRow := func(row []string) error {
		var line strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&line, "%-*s  ", widths[i], cell)
		}
		_, err := fmt.Fprintln(out, strings.TrimRight(line.String(), " "))
		return err
	}
	headed := false
	return func(s Sample) error {
		if !headed {
			headed = true
			_ = printRow(header) // the row would fail too
		}
		return printRow(cells(s))
	}
}

func cells(s Sample) []string {
	name, raw := quote(s.Key), "-"
	if s.Field != nil {
		name += " " + quote(*s.Field)
	}
	if s.Raw != nil {
		raw = strconv.FormatInt(*s.Raw, 10)
	}
	return []string{
		s.Time.Local().Format("15:04:05.000"), s.Target, strconv.Itoa(s.DB), name,
		s.Command, raw, s.Unit, string(cmp.Or(s.State, "failed")), target.Printable(detail(s)),
	}
}

// quote leaves a name bare only if it cannot be misread.
func quote(name string) string {
	if name == "" || strings.ContainsAny(name, ` "`) {
		return strconv.Quote(name)
	}
	return target.Printable(name)
}

func detail(s Sample) string {
	unit := time.Second
	if s.Unit == "ms" {
		unit = time.Millisecond
	}
	switch {
	case s.State == Expiring && *s.Raw <= int64(math.MaxInt64/unit):
		return fmt.Sprint(time.Duration(*s.Raw)*unit, " left")
	case s.Cause != "":
		return cmp.Or(s.History, "cause "+s.Cause)
	}
	return s.Error
}
