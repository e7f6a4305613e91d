package inspect

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
	"github.com/sellby-dev/sellby/engine/clock"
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

// Table prints a row for each sample. Its widths are fixed at the start, by these keys, so that the rows of a watch line up.
func (in *Inspector) Table(out io.Writer, keys []string) Printer {
	header := []string{"TIME", "TARGET", "DB", "KEY", "COMMAND", "RAW", "UNIT", "STATE", "DETAIL"}
	if len(in.Fields) > 0 {
		header[nameColumn] = "KEY FIELD"
	}
	widest, threeYears := in.blank, (3 * 365 * 24 * time.Hour).Milliseconds()
	widest.Raw, widest.State = &threeYears, NoExpiry
	widths := make([]int, len(header))
	for i, cell := range cells(widest) {
		widths[i] = max(len(header[i]), utf8.RuneCountInString(cell))
	}
	for n, key := range keys {
		for _, q := range in.questions(key, n) {
			widths[nameColumn] = max(widths[nameColumn], utf8.RuneCountInString(name(q.Sample)))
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

const nameColumn = 3

func name(s Sample) string {
	if s.Field != nil {
		return quote(s.Key) + " " + quote(*s.Field)
	}
	return quote(s.Key)
}

func cells(s Sample) []string {
	raw := "-"
	if s.Raw != nil {
		raw = strconv.FormatInt(*s.Raw, 10)
	}
	return []string{
		s.Time.Local().Format("15:04:05.000"), s.Target, strconv.Itoa(s.DB), name(s),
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
	var parts []string
	switch {
	case s.Error != "":
		return s.Error
	case s.State == Expiring:
		parts = append(parts, clock.FormatMillis(s.millis())+" left")
	case s.Cause != "":
		parts = append(parts, cmp.Or(s.History, "cause "+s.Cause))
	}
	if s.keyMillis != nil {
		parts = append(parts, "the whole key expires in "+clock.FormatMillis(*s.keyMillis))
	}
	return strings.Join(parts, ", but ")
}
