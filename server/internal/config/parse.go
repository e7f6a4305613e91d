package config

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine/number"
)

// A parser checks a value and returns its canonical form.
type parser func(string) (string, error)

var (
	anyCount   = integerIn(0, math.MaxInt32)
	anySize    = integerIn(0, math.MaxInt64)
	anyInteger = integerIn(math.MinInt64, math.MaxInt64)
	anyPort    = integerIn(0, math.MaxUint16)
)

func anyText(s string) (string, error) { return s, nil }

func anyWord(s string) (string, error) { return strings.ToLower(s), nil }

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

func yesOrNo(s string) (string, error) {
	s = strings.ToLower(s)
	if s != "yes" && s != "no" {
		return "", errors.New("argument must be 'yes' or 'no'")
	}
	return s, nil
}

func oneOf(list string) parser {
	return func(s string) (string, error) {
		choices := strings.Fields(list)
		s = strings.ToLower(s)
		if !slices.Contains(choices, s) {
			return "", fmt.Errorf("argument(s) must be one of the following: %s", strings.Join(choices, ", "))
		}
		return s, nil
	}
}

func integerIn(low, high int64) parser {
	return func(s string) (string, error) {
		switch n, ok := number.ParseInt(s); {
		case !ok:
			return "", errors.New("argument couldn't be parsed into an integer")
		case n < low || n > high:
			return "", fmt.Errorf("argument must be between %d and %d inclusive", low, high)
		}
		return s, nil
	}
}

var errMemory = errors.New("argument must be a memory value")

func memory(s string) (string, error) {
	units := map[string]uint64{"": 1, "b": 1, "k": 1e3, "kb": 1 << 10, "m": 1e6, "mb": 1 << 20, "g": 1e9, "gb": 1 << 30}
	digits := strings.TrimRight(s, "bkmgBKMG")
	n, err := strconv.ParseUint(digits, 10, 64)
	unit := units[strings.ToLower(s[len(digits):])]
	if err != nil || unit == 0 || n > math.MaxUint64/unit {
		return "", errMemory
	}
	return strconv.FormatUint(n*unit, 10), nil
}

// meaning takes any text, and turns these lower-case spellings into one value.
func meaning(value string, spellings ...string) parser {
	return func(s string) (string, error) {
		if slices.Contains(spellings, strings.ToLower(s)) {
			return value, nil
		}
		return s, nil
	}
}

func permissions(s string) (string, error) {
	bits, err := strconv.ParseUint(s, 8, 9)
	if err != nil {
		return "", errors.New("argument must be octal digits such as 770")
	}
	return strconv.FormatUint(bits, 8), nil
}
