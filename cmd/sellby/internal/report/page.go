package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/lab"
)

//go:embed head.html
var head string

// A page is built without html/template, whose reflection keeps the linker from
// dropping unused methods, and so swells the binary that also is the server.
type page struct{ bytes.Buffer }

// Page returns one HTML page that needs no other file and no script.
func Page(r lab.Report) ([]byte, error) {
	var p page
	p.WriteString(head)
	p.elements("p", fmt.Sprintf("Measured by sellby sweep on %s, from %s, with keys of %d bytes and values of %d.",
		r.Started.Format("2 January 2006 at 15:04 MST"), r.Machine, r.KeyBytes, r.ValueBytes))
	p.elements("p", legend(r)...)
	for _, s := range sections(r) {
		charts, err := s.charts()
		if err != nil {
			return nil, err
		}
		p.elements("h2", s.Name)
		p.elements("p", s.heading())
		p.elements("p", s.notes()...)
		p.table(s.rows())
		p.WriteString(`<div class="charts">`)
		for _, c := range charts {
			fmt.Fprintf(&p, "<figure id=%q>%s</figure>\n", c.Name, c.SVG)
		}
		p.WriteString("</div>\n")
	}
	return p.Bytes(), nil
}

func (p *page) elements(tag string, texts ...string) {
	for _, text := range texts {
		fmt.Fprintf(p, "<%s>%s</%[1]s>\n", tag, html.EscapeString(text))
	}
}

func (p *page) table(rows [][]string) {
	p.WriteString(`<div class="table"><table><thead><tr>`)
	p.elements("th", rows[0]...)
	p.WriteString("<tbody>")
	for _, row := range rows[1:] {
		p.WriteString("<tr>")
		p.elements("th", row[0])
		p.elements("td", row[1:]...)
	}
	p.WriteString("</table></div>\n")
}
