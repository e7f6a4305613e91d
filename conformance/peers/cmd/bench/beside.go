//go:build linux

package main

import "path/filepath"

// ordered shows what the exact index costs. The other sweeps store deadlines just as the default does.
func (b *bench) ordered() {
	ordered := program{"sellby ordered", b.programs[0].path, []string{"serve", "--sweep", "ordered"}}
	b.beside(ordered, func(n int) []group { return []group{keys(n, deep, onStrings...), fieldRenewal(n)} })
}

// miniredis repeats the rows that miniredis can run. It has no HGETEX and no sweep.
func (b *bench) miniredis() {
	miniredis, ok := b.build("miniredis")
	if !ok {
		return
	}
	b.beside(miniredis, func(n int) []group { return []group{keys(n, deep, onStrings...)} })
	programs := []program{b.programs[0], miniredis}
	printCosts("Beside miniredis, Lua", programs, b.compare(programs, lockRenewal()))
}

// nothing shows the greatest lead that a server could have.
func (b *bench) nothing() {
	nothing, ok := b.build("nothing")
	if !ok {
		return
	}
	const n = 500_000
	programs := append([]program{nothing}, b.programs[1:]...)
	printCosts("A server that does nothing", programs, b.compare(programs, keys(n, deep, onStrings...), fieldRenewal(n)))
}

// build compiles a server of this module.
func (b *bench) build(name string) (program, bool) {
	p := program{name: name, path: filepath.Join(b.dir, name)}
	_, err := b.output("go", "build", "-o", p.path, "./cmd/"+name)
	return p, b.note(name, err)
}

// beside compares sellby with one other server, in tables of their own so that the lead over Redis and Valkey stays plain.
func (b *bench) beside(other program, pipelined func(keys int) []group) {
	title, programs := "Beside "+other.name, []program{b.programs[0], other}
	printCosts(title+", pipelined", programs, b.compare(programs, append(pipelined(5_000), pipelined(500_000)...)...))
	b.printRates(title+", without pipelining", programs)
	b.printTrials(title+", memory", programs, footprints(b.million())...)
}
