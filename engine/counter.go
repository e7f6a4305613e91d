package engine

import (
	"math"
	"math/big"
	"strconv"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/engine/view"
)

// The errors of arithmetic.
const (
	ErrOverflow          Error = "ERR increment or decrement would overflow"
	ErrNotFinite         Error = "ERR increment would produce NaN or Infinity"
	ErrAppliedOverflow   Error = "ERR applied increment would overflow"
	ErrBoundsCrossed     Error = "ERR LBOUND can't be greater than UBOUND"
	ErrInfiniteIncrement Error = "ERR BYFLOAT increment cannot be Infinity"
	ErrInfiniteCounter   Error = "ERR value cannot be Infinity"
)

// A Decimal is a number as text, such as "0.1". Redis computes with 64 bits of
// precision, which a float64 cannot carry: here too, 0.1 plus 0.2 is 0.3.
type Decimal string

// IncrBy adds to the integer in a key, keeping its TTL, and returns the sum. A missing key counts as 0.
func (db *DB) IncrBy(key string, by int64) (int64, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	it, n, err := ks.integer(key)
	if err != nil {
		return 0, err
	}
	sum, ok := add(n, by)
	if !ok {
		return 0, ErrOverflow
	}
	ks.update(it, key, ks.scratch.formatInt(sum))
	ks.Notify(keyspace.ClassString, "incrby", key)
	return sum, nil
}

func (ks *space) integer(key string) (item, int64, error) {
	it, err := ks.write(key, TypeString)
	if !it.Exists() {
		return it, 0, err
	}
	n, ok := number.ParseInt(it.Value())
	if !ok {
		return it, 0, ErrNotInteger
	}
	return it, n, nil
}

func add(a, b int64) (sum int64, ok bool) { return a + b, (a+b > a) == (b > 0) }

// formatInt returns n as text that holds until the next call.
func (s *scratch) formatInt(n int64) string {
	return view.String(strconv.AppendInt(s.digits[:0], n, 10))
}

// IncrByFloat is [DB.IncrBy] for decimals.
func (db *DB) IncrByFloat(key string, by Decimal) (Decimal, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return "", ErrOutOfMemory
	}
	it, f, err := ks.decimal(key)
	if err != nil {
		return "", err
	}
	increment, ok := number.ParseLong(string(by))
	if !ok {
		return "", ErrNotFloat
	}
	sum, err := addDecimals(f, increment)
	if err != nil {
		return "", err
	}
	ks.update(it, key, string(sum))
	ks.Notify(keyspace.ClassString, "incrbyfloat", key)
	return sum, nil
}

func (ks *space) decimal(key string) (item, *big.Float, error) {
	it, err := ks.write(key, TypeString)
	if !it.Exists() {
		return it, number.NewLong(), err
	}
	f, ok := number.ParseLong(it.Value())
	if !ok {
		return it, nil, ErrNotFloat
	}
	return it, f, nil
}

func addDecimals(a, b *big.Float) (Decimal, error) {
	if a.IsInf() || b.IsInf() || !number.FiniteLong(a.Add(a, b)) {
		return "", ErrNotFinite
	}
	return Decimal(number.FormatLong(a)), nil
}

// An Increment describes the step of INCREX, in integers or in decimals.
type Increment[N int64 | Decimal] struct {
	By N
	// Min and Max bound the result, unless they are nil. A step that would pass
	// one is not taken, or with Saturate stops at it.
	Min, Max *N
	Saturate bool
	// Expiry is applied if the step is taken. By default the TTL is kept.
	Expiry Expiry
	// OnlyIfNoTTL applies the expiry only to a key that has no TTL.
	OnlyIfNoTTL bool
}

// IncrEx is [DB.IncrBy] with bounds and an expiry. It returns the key's value and how much was added.
func (db *DB) IncrEx(key string, step Increment[int64]) (value, added int64, err error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, 0, ErrOutOfMemory
	}
	low, high := valueOr(step.Min, math.MinInt64), valueOr(step.Max, math.MaxInt64)
	d, err := ks.checkIncrement(step.Expiry, low > high)
	if err != nil {
		return 0, 0, err
	}
	it, n, err := ks.integer(key)
	if err != nil {
		return 0, 0, err
	}
	sum, ok := add(n, step.By)
	switch {
	case ok && low <= sum && sum <= high:
	case !step.Saturate:
		return n, 0, nil
	case ok:
		sum = min(max(sum, low), high)
	case step.By > 0:
		sum = high
	default:
		sum = low
	}
	added = sum - n
	if (added < 0) != (sum < n) {
		return 0, 0, ErrAppliedOverflow
	}
	ks.applyIncrement(it, key, ks.scratch.formatInt(sum), "incrby", step.Expiry, d, step.OnlyIfNoTTL)
	return sum, added, nil
}

// IncrExFloat is [DB.IncrEx] for decimals.
func (db *DB) IncrExFloat(key string, step Increment[Decimal]) (value, added Decimal, err error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return "", "", ErrOutOfMemory
	}
	largest := number.MaxLong()
	by, byOK := number.ParseLong(string(step.By))
	low, lowOK := decimalOr(step.Min, number.NewLong().Neg(largest))
	high, highOK := decimalOr(step.Max, largest)
	if !byOK || !lowOK || !highOK {
		return "", "", ErrNotFloat
	}
	if by.IsInf() {
		return "", "", ErrInfiniteIncrement
	}
	d, err := ks.checkIncrement(step.Expiry, low.Cmp(high) > 0)
	if err != nil {
		return "", "", err
	}
	it, f, err := ks.decimal(key)
	if err != nil {
		return "", "", err
	}
	if f.IsInf() {
		return "", "", ErrInfiniteCounter
	}
	sum := number.NewLong().Add(f, by)
	switch below := sum.Cmp(low) < 0; {
	case !below && sum.Cmp(high) <= 0:
	case !step.Saturate:
		return Decimal(number.FormatLong(f)), "0", nil
	case below:
		sum = low
	default:
		sum = high
	}
	if !number.FiniteLong(sum) || !number.FiniteLong(f.Sub(sum, f)) {
		return "", "", ErrNotFinite
	}
	text := number.FormatLong(sum)
	ks.applyIncrement(it, key, text, "incrbyfloat", step.Expiry, d, step.OnlyIfNoTTL)
	return Decimal(text), Decimal(number.FormatLong(f)), nil
}

func valueOr(n *int64, fallback int64) int64 {
	if n == nil {
		return fallback
	}
	return *n
}

func decimalOr(d *Decimal, fallback *big.Float) (*big.Float, bool) {
	if d == nil {
		return fallback, true
	}
	return number.ParseLong(string(*d))
}

func (ks *space) checkIncrement(expiry Expiry, boundsCrossed bool) (deadline, error) {
	if boundsCrossed {
		return 0, ErrBoundsCrossed
	}
	return ks.onTTLClock(expiry).positiveDeadline(ks.Now())
}

func (ks *space) applyIncrement(it item, key, text, event string, expiry Expiry, d deadline, onlyIfNoTTL bool) {
	if onlyIfNoTTL && it.Exists() && keyspace.DeadlineOf(it) != never {
		expiry, d = KeepTTL, never
	}
	if d <= ks.Now() {
		ks.StoreOverdue(it, key, d)
		return
	}
	it = ks.update(it, key, text)
	ks.Notify(keyspace.ClassString, event, key)
	ks.renew(it, expiry, d)
}
