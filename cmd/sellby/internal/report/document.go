// Package report shows an audit and the results of the sweep lab. Each is first made
// a document, which is then written as text for a terminal or as a page.
package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// A Document is a report that has no form yet. Its texts are plain, but for names between backticks.
type Document struct {
	title    string
	warning  string   // that the report is partial
	lead     []string // the findings or the verdict
	sections []section
	notes    []string
}

type section struct {
	heading string
	text    []string
	table   [][]string // the first row heads the columns
	// textColumns is how many columns hold words. The others hold figures.
	textColumns int
	charts      []plot
	// looseCharts are only written as files, since on the page they would repeat the table.
	looseCharts []plot
}

// maxTextRows keeps a table to about a screen. The page and the JSON have all rows.
const maxTextRows = 20

// WriteText writes the document without its charts.
func (d Document) WriteText(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	if d.warning != "" {
		fmt.Fprintln(w, d.warning)
	}
	for _, line := range d.lead {
		fmt.Fprintln(w, line)
	}
	for _, s := range d.sections {
		fmt.Fprintf(w, "\n%s\n", s.heading)
		for _, line := range s.text {
			fmt.Fprintln(w, "  "+line)
		}
		for i, row := range s.table {
			if i > maxTextRows {
				fmt.Fprintf(w, "  and %d more, in --html and --json\n", len(s.table)-i)
				break
			}
			fmt.Fprintln(w, "  "+strings.Join(row, "\t"))
		}
	}
	fmt.Fprintf(w, "\n%s\n", strings.Join(d.notes, "\n"))
	return w.Flush()
}
