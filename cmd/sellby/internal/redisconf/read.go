package redisconf

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

// These hold for all files together, so that includes cannot multiply the work.
const (
	maxBytes      = 4 << 20
	maxDirectives = 10_000
)

// Read returns the directives in the order in which they apply. Each include is replaced by what it names,
// and each dir is joined to those before it, since Redis changes its working directory at that line.
func (c CommandLine) Read(stdin io.Reader) ([]Directive, error) {
	var r reader
	if c.File != "" {
		if err := r.include(c.File); err != nil {
			return nil, err
		}
		if r.count == 0 { // Redis would start, without the password that the file may have
			return nil, fmt.Errorf("no file matches the pattern %s", target.Printable(c.File))
		}
	}
	if c.Stdin {
		if err := r.read("standard input", stdin); err != nil {
			return nil, err
		}
	}
	err := r.add(c.Flags)
	return r.directives, err
}

// Resolve returns what a path in a setting stands for, given the value of dir. An empty path stays empty.
func Resolve(dir, path string) string {
	if dir == "" || path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

type reader struct {
	directives   []Directive
	dir          string
	reading      []fs.FileInfo // the files that are open, outermost first
	bytes, count int
}

func (r *reader) add(directives []Directive) error {
	for _, d := range directives {
		r.count++
		switch {
		case r.count > maxDirectives:
			return d.Refuse(fmt.Errorf("there are more than %d settings and files", maxDirectives))
		case d.Name == "include" && (len(d.Words) != 1 || d.Words[0] == ""):
			return d.Refuse(errors.New("include takes one path: put quotes around one that has spaces"))
		case d.Name == "include":
			if err := r.include(d.Words[0]); err != nil {
				return d.Refuse(err)
			}
			continue
		case d.Name == "dir" && len(d.Words) == 1 && d.Words[0] != "":
			r.dir = Resolve(r.dir, d.Words[0])
			d.Words = []string{r.dir}
		}
		r.directives = append(r.directives, d)
	}
	return nil
}

// include reads a file, or in the order of their names all that match a pattern, which may be none.
func (r *reader) include(pattern string) error {
	if !strings.ContainsAny(pattern, "*?[") {
		return r.readFile(Resolve(r.dir, pattern))
	}
	literalDir := strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(r.dir)
	paths, err := filepath.Glob(Resolve(literalDir, strings.ReplaceAll(pattern, "[!", "[^")))
	if err != nil {
		return err
	}
	for _, path := range paths {
		if isHidden(path) && !isHidden(pattern) { // as in a shell
			continue
		}
		if err := r.readFile(path); err != nil {
			return err
		}
	}
	return nil
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func (r *reader) readFile(path string) error {
	name := target.Printable(path)
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot read the configuration file %s: %w", name, errors.Unwrap(err))
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(r.reading, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
		return fmt.Errorf("%s would include itself: remove this line, or narrow its pattern", name)
	}
	r.count++ // so that empty files count too
	r.reading = append(r.reading, info)
	err = r.read(name, file)
	r.reading = r.reading[:len(r.reading)-1]
	return err
}

func (r *reader) read(name string, in io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(in, int64(maxBytes-r.bytes+1)))
	if err != nil {
		return err
	}
	r.bytes += len(text)
	if r.bytes > maxBytes {
		return fmt.Errorf("%s: the configuration is larger than %d MB", name, maxBytes>>20)
	}
	directives, err := parseText(name, string(text))
	if err != nil {
		return err
	}
	return r.add(directives)
}
