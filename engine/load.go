package engine

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/rdb"
	"github.com/sellby-dev/sellby/engine/view"
)

// The causes of errors in loading, beside those of package rdb.
var (
	ErrUnsupported = errors.New("sellby cannot hold it")
	ErrNoSavedTime = errors.New("the file does not say when it was written, so give a time")
)

// LoadOptions say how [DB.LoadAll] reads. The zero LoadOptions are ready to use.
type LoadOptions struct {
	// Time, unless it is zero, is what the clock is set to.
	Time time.Time
	// SavedTime sets the clock to when the file was written, in place of Time.
	SavedTime bool
	// SkipUnsupported leaves out, and counts, what would be [ErrUnsupported]: arrays,
	// the data of modules, databases from [Engine.Databases] on, and functions if Library is nil.
	SkipUnsupported bool
	// Library is given the code of each library of functions, which an engine does
	// not keep. It must not call the engine. An error from it ends the loading.
	Library func(code string) error
}

// Loaded says what became of a file.
type Loaded struct {
	Keys    int       // that were loaded
	Expired int       // the keys that were left out because their time had passed
	Skipped int       // see [LoadOptions]
	SavedAt time.Time // zero if the file does not say
}

// LoadAll replaces every database with the contents of an RDB file, without what has expired
// by the engine's clock. An error changes nothing. All other calls wait for it, so in must not call the engine.
func (db *DB) LoadAll(in io.Reader, options LoadOptions) (Loaded, error) {
	r, err := rdb.NewReader(in)
	if err != nil {
		return Loaded{}, err
	}
	if options.SavedTime {
		if r.Time().IsZero() {
			return Loaded{}, ErrNoSavedTime
		}
		options.Time = r.Time()
	}
	ks := db.lock()
	defer db.unlock()
	l := loader{reader: r, options: options, builder: newBuilder(ks), result: Loaded{SavedAt: r.Time()}}
	if err := db.engine().core.Replace(options.Time, l.fill); err != nil {
		return Loaded{}, err
	}
	return l.result, nil
}

type loader struct {
	reader    *rdb.Reader
	options   LoadOptions
	builder   *builder
	result    Loaded
	batch     loadBatch
	reserveAt []int // by database, the number of keys at which its index is next given room
}

func (l *loader) fill(staged []keyspace.Space) error {
	l.reserveAt = make([]int, len(staged))
	for {
		record, err := l.reader.Next()
		switch {
		case err == io.EOF:
			return l.batch.store()
		case err != nil:
		case record.Type == rdb.TypeFunction && l.options.Library != nil:
			_, err = l.reader.Value(rdb.Visitor{Element: func(e rdb.Element) error { return l.options.Library(strings.Clone(e.Value)) }})
		case holdable(record.Type) && record.DB < len(staged):
			err = l.loadKey(&staged[record.DB], record)
		case l.options.SkipUnsupported:
			l.result.Skipped++
		case holdable(record.Type):
			err = l.refuse(record, fmt.Errorf("the database is %d, and with only %d %w", record.DB, len(staged), ErrUnsupported))
		default:
			err = l.refuse(record, unsupported(record))
		}
		if err != nil {
			return err
		}
	}
}

func (l *loader) refuse(record *rdb.Record, cause error) error {
	return &rdb.Error{Offset: l.reader.Offset(), Key: strings.Clone(record.Key), Err: cause}
}

func holdable(t rdb.Type) bool { return t <= rdb.TypeStream }

func unsupported(record *rdb.Record) error {
	switch record.Type {
	case rdb.TypeFunction:
		return fmt.Errorf("there is a library of functions, and without a server %w", ErrUnsupported)
	case rdb.TypeModuleAux:
		return fmt.Errorf("there is data of the module %s, and %w", record.Module, ErrUnsupported)
	case rdb.TypeModule:
		return fmt.Errorf("the type is %s, of a module, and %w", record.Module, ErrUnsupported)
	}
	return fmt.Errorf("the type is %s, and %w", record.Type, ErrUnsupported)
}

func (l *loader) loadKey(ks *keyspace.Space, record *rdb.Record) error {
	d := l.builder.ks.loadedDeadline(record.Deadline)
	if d <= ks.Now() {
		l.result.Expired++
		return nil
	}
	b := l.builder
	if _, err := l.reader.Value(b.start(record)); err != nil {
		return err
	}
	if b.empty() {
		l.result.Expired += min(b.expired, 1)
		return nil
	}
	l.result.Keys++
	l.reserve(ks, record.DB)
	usage := keyspace.Usage{Idle: record.Idle, HasIdle: record.HasIdle, Frequency: record.Frequency, HasFrequency: record.HasFrequency}
	return l.batch.add(ks, record.Key, loadedValue{b.text, b.value, d, usage, l.reader.Offset()})
}

// reserve grows an index in a few large steps towards the size that the file declares. Since that
// may be false, a step only goes to a few times the number of keys that have really come.
func (l *loader) reserve(ks *keyspace.Space, db int) {
	const step, least = 4, 1024
	held, declared := ks.Len(), l.reader.DeclaredKeys()
	if held >= max(l.reserveAt[db], least) && held < declared {
		l.reserveAt[db] = step * held
		ks.Reserve(min(step*held, declared))
	}
}

// A loadBatch holds keys back, so that the cache misses of storing them overlap.
type loadBatch struct {
	ks     *keyspace.Space
	keys   []string
	values []loadedValue
	copies []byte // of the keys and the strings, which the reader only lends
}

type loadedValue struct {
	text     string
	object   collection
	deadline deadline
	usage    keyspace.Usage
	offset   int64 // of its end in the file
}

func (b *loadBatch) add(ks *keyspace.Space, key string, v loadedValue) error {
	if ks != b.ks {
		if err := b.store(); err != nil {
			return err
		}
		b.ks = ks
	}
	const longestCopy = 1024
	last := len(b.keys)+1 == keyspace.PrefetchBatch || len(key)+len(v.text) > longestCopy
	if !last {
		key, v.text = b.keep(key), b.keep(v.text)
	}
	b.keys, b.values = append(b.keys, key), append(b.values, v)
	if last {
		return b.store()
	}
	return nil
}

func (b *loadBatch) keep(lent string) string {
	b.copies = append(b.copies, lent...)
	return view.String(b.copies[len(b.copies)-len(lent):])
}

func (b *loadBatch) store() error {
	if len(b.keys) == 0 {
		return nil
	}
	b.ks.Prefetch(b.keys)
	for i, key := range b.keys {
		v := &b.values[i]
		if b.ks.Peek(key).Exists() {
			return &rdb.Error{Offset: v.offset, Key: strings.Clone(key), Err: errors.New("the key is in the file twice")}
		}
		b.ks.SetUsage(b.ks.Put(item{}, key, v.text, v.object, v.deadline), v.usage)
	}
	b.keys, b.values, b.copies = b.keys[:0], b.values[:0], b.copies[:0]
	return nil
}

func (ks *space) loadedDeadline(millis int64) deadline {
	if millis == rdb.NoDeadline {
		return never
	}
	return deadline(max(shifted(max(millis, 0), -ks.WallLead()), 0))
}
