package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/report"
)

// outputOptions are the flags that say in which forms a report is wanted.
type outputOptions struct {
	json         bool
	html, charts string
}

func (o *outputOptions) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.json, "json", false, "print JSON instead of tables")
	flags.StringVar(&o.html, "html", "", "write a page with tables and charts to this `file`")
	flags.StringVar(&o.charts, "charts", "", "write each chart as an SVG file into this `directory`")
}

// prepare keeps a path that cannot be written from costing a whole run.
func (o *outputOptions) prepare() (err error) {
	if o.html != "" {
		err = prepareFile(o.html)
	}
	if o.charts != "" && err == nil {
		err = prepareFile(filepath.Join(o.charts, "chart.svg"))
	}
	return err
}

// prepareFile makes a file's directory and checks that the file can be written, leaving it as it was.
func prepareFile(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	_, statErr := os.Lstat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil || !errors.Is(statErr, os.ErrNotExist) {
		return err
	}
	return os.Remove(path)
}

// write takes a report both as the value to encode in JSON and as a document.
// The files come first, since a reader such as head ends this program by closing the pipe.
func (o *outputOptions) write(out io.Writer, value any, d report.Document) error {
	err := errors.Join(o.writePage(d), o.writeCharts(d))
	if o.json {
		return errors.Join(err, json.NewEncoder(out).Encode(value))
	}
	return errors.Join(err, d.WriteText(out))
}

func (o *outputOptions) writePage(d report.Document) error {
	if o.html == "" {
		return nil
	}
	page, err := d.Page()
	if err != nil {
		return err
	}
	return os.WriteFile(o.html, page, 0o666)
}

func (o *outputOptions) writeCharts(d report.Document) error {
	if o.charts == "" {
		return nil
	}
	charts, err := d.Charts()
	for _, c := range charts {
		if err := os.WriteFile(filepath.Join(o.charts, c.Name+".svg"), c.SVG, 0o666); err != nil {
			return err
		}
	}
	return err
}
