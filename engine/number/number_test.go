package number_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine/number"
)

func TestParseIntTakesOnlyTheCanonicalForm(t *testing.T) {
	for _, want := range []int64{0, 7, -7, 1000, math.MaxInt64, math.MinInt64} {
		n, ok := number.ParseInt(strconv.FormatInt(want, 10))
		assert.True(t, ok, want)
		assert.Equal(t, want, n)
	}
	for s := range strings.SplitSeq(",-,-0,+1,01, 1,1 ,1.0,1e3,9223372036854775808,-9223372036854775809,18446744073709551617", ",") {
		_, ok := number.ParseInt(s)
		assert.False(t, ok, "%q", s)
	}
}

// The results are Redis 8.8's, for a score and for INCRBYFLOAT on a missing key. An empty one is an error.
func TestFloatsAreReadAndWrittenAsInRedis(t *testing.T) {
	for input, want := range map[string][2]string{
		"+1": {"1", "1"}, "01": {"1", "1"}, "1.": {"1", "1"}, ".5": {"0.5", "0.5"}, "-0": {"-0", "0"},
		"1E+5": {"100000", "100000"}, "0x10": {"16", "16"}, "0x1p-2": {"0.25", "0.25"}, "0e999999999999": {"0", "0"},
		"0.00001": {"0.00001", "0.00001"}, "1e-7": {"1e-7", "0.0000001"}, "1e19": {"1e+19", "10000000000000000000"},
		"12345.678": {"12345.678", "12345.67799999999999994"}, "9223372036854775807": {"9223372036854776000", "9223372036854775807"},
		"1e-320": {"1e-320", "0"}, "1e-400": {"", "0"}, "-INF": {"-inf", ""}, "+infinity": {"inf", ""},
		"": {}, " 1": {}, ".": {}, "1e": {}, "0x": {}, "1p3": {}, "1_0": {}, "0b1": {}, "nan": {}, "infi": {},
		"1e4933": {}, "1e-4960": {}, "1e999999999": {}, "1e-999999999": {},
	} {
		var got [2]string
		if f, ok := number.ParseFloat(input); ok {
			got[0] = string(number.AppendFloat(nil, f))
		}
		if f, ok := number.ParseLong(input); ok && number.FiniteLong(f) {
			got[1] = number.FormatLong(f)
		}
		assert.Equal(t, want, got, "%q", input)
	}
}

func TestLongDoublesAreRoundedAsMathBigRoundsThem(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	digits := func() (s string) { // in runs, to come near powers of ten
		for range 1 + rng.IntN(3) {
			s += []string{"0000000", "9999999", "5", strconv.Itoa(rng.IntN(1e7))}[rng.IntN(4)]
		}
		return s
	}
	inputs := []string{"9223372036854775808.5", "9223372036854775809.5", "0.000003814697265625", "0.000011444091796875", "1023.9999999999999999999"}
	for range 20_000 {
		inputs = append(inputs, []string{"", "-"}[rng.IntN(2)]+[]string{"0", digits()}[rng.IntN(2)]+"."+digits())
	}
	for _, input := range inputs {
		exact, _ := new(big.Rat).SetString(input)
		want := number.NewLong().SetRat(exact)
		got, _ := number.ParseLong(input)
		require.Zero(t, want.Cmp(got), input)
		text := strings.TrimSuffix(strings.TrimRight(want.Text('f', 17), "0"), ".")
		if text == "-0" {
			text = "0"
		}
		require.Equal(t, text, number.FormatLong(got), input)
	}
}
