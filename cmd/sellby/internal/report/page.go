package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html"
	"regexp"
)

//go:embed head.html
var head string

// A page is built without html/template, whose reflection keeps the linker from
// dropping unused methods, and so swells the binary that also is the server.
type page struct{ bytes.Buffer }

// Page returns one HTML page that needs no other file and no script.
func (d Document) Page() ([]byte, error) {
	var p page
	p.WriteString(head)
	p.elements("title", d.title)
	p.elements("h1", d.title)
	if d.warning != "" {
		p.elements("strong", d.warning)
	}
	p.WriteString("<ul>")
	p.sentences("li", d.lead)
	p.WriteString("</ul>\n")
	for _, s := range d.sections {
		charts, err := draw(s.charts)
		if err != nil {
			return nil, err
		}
		p.elements("h2", s.heading)
		p.sentences("p", s.text)
		p.WriteString(`<div class="figures">`)
		p.table(s)
		for _, c := range charts {
			fmt.Fprintf(&p, "<figure id=%q>%s</figure>\n", c.Name, c.SVG)
		}
		p.WriteString("</div>\n")
	}
	p.WriteString("<footer>")
	p.sentences("p", d.notes)
	p.WriteString("</footer>\n")
	return p.Bytes(), nil
}

func (p *page) elements(tag string, texts ...string) {
	for _, text := range texts {
		fmt.Fprintf(p, "<%s>%s</%[1]s>\n", tag, html.EscapeString(text))
	}
}

var quotedName = regexp.MustCompile("`(.*)`")

func (p *page) sentences(tag string, texts []string) {
	for _, text := range texts {
		fmt.Fprintf(p, "<%s>%s</%[1]s>\n", tag, quotedName.ReplaceAllString(html.EscapeString(text), "<code>$1</code>"))
	}
}

// beforeUnit finds the spaces at which a narrow cell must not break.
var beforeUnit = regexp.MustCompile(`(\d) `)

func (p *page) table(s section) {
	if len(s.table) == 0 {
		return
	}
	p.WriteString(`<div class="table"><table>`)
	for _, row := range s.table {
		p.WriteString("<tr>")
		p.elements("th", row[:s.textColumns]...)
		for _, figures := range row[s.textColumns:] {
			p.elements("td", beforeUnit.ReplaceAllString(figures, "$1\u00a0"))
		}
	}
	p.WriteString("</table></div>\n")
}
