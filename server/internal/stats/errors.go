package stats

import "strings"

// Errors counts error replies by their codes. The zero Errors is ready to use.
type Errors struct {
	Total  int64
	ByCode map[string]int64
}

// Add counts a reply. Scripts and faults can make up codes, so only the first so many are told apart.
func (e *Errors) Add(reply string) {
	const maxCodes, longestCode = 128, 32
	e.Total++
	code, _, found := strings.Cut(reply, " ")
	breaksInfo := func(r rune) bool { return r < '!' || r > '~' || r == ':' || r == ',' }
	if !found || code == "" || len(code) > longestCode || strings.ContainsFunc(code, breaksInfo) {
		code = "ERR"
	}
	if e.ByCode == nil {
		e.ByCode = map[string]int64{}
	}
	if len(e.ByCode) < maxCodes || e.ByCode[code] > 0 {
		e.ByCode[strings.Clone(code)]++
	}
}
