package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
	"github.com/sellby-dev/sellby/engine/rdb"
	"github.com/sellby-dev/sellby/engine/sweepmodel"
)

// recordsPerCheck is how many records are read between two looks at the context.
const recordsPerCheck = 1024

// File audits an RDB file as of when it was saved. If it fails after
// it has read some keys, it returns a partial report beside the error, and else none.
func File(ctx context.Context, path string, o Options) (*Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	c := newCensus(o, target.Printable(path))
	reader, err := rdb.NewReader(file)
	if err != nil {
		return nil, c.explainFileError(err)
	}
	c.nodes = []sweepmodel.Settings{sweepmodel.Defaults}
	c.report.BytesBasis = "estimates of the size in memory, from what the file holds"
	c.report.Software, c.report.At = target.Printable(reader.Server()), reader.Time().UnixMilli()
	if reader.Time().IsZero() {
		c.report.At = stat.ModTime().UnixMilli()
		c.couldNotSee("When the file was saved, since it does not say: its time of modification stands in.")
	}
	keys, err := c.readRecords(ctx, reader, stat.Size())
	if err != nil {
		err = c.explainFileError(err)
	}
	if err != nil && keys == 0 {
		return nil, err
	}
	c.report.Partial = err != nil
	report := c.finish()
	return &report, err
}

func (c *census) readRecords(ctx context.Context, reader *rdb.Reader, size int64) (keys int64, err error) {
	values := newValueReader(reader)
	for ; ; keys++ {
		if keys%recordsPerCheck == 0 {
			c.Progress(reader.Offset(), size)
			if ctx.Err() != nil {
				return keys, ErrInterrupted
			}
		}
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return keys, nil
		}
		if err != nil {
			return keys, err
		}
		if !record.IsKey() {
			continue
		}
		k := Key{DB: record.DB, Name: record.Key, Type: cmp.Or(record.Module, record.Type.String()), Unmatched: !c.matches(record.Key)}
		if record.Deadline != rdb.NoDeadline {
			k.Deadline = max(1, record.Deadline)
		}
		if !k.Unmatched {
			if err := values.describe(&k, record.Type); err != nil {
				return keys, err
			}
		}
		c.add(&k)
	}
}

func (c *census) explainFileError(err error) error {
	var damage *rdb.Error
	if !errors.As(err, &damage) {
		return err
	}
	if c.Redact {
		damage.Key = ""
	}
	return fmt.Errorf("%s: %w", c.report.Source, damage)
}
