package hll

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// maxRank is that of a hash with no bit set beyond its index.
const maxRank = 64 - indexBits + 1

// locate returns an element's register, and its rank: the place of the first set bit in the rest of its hash.
func locate(element string) (index int, rank uint8) {
	hash := murmur64A(element, 0xadc83b19)
	return int(hash % registerCount), uint8(min(bits.TrailingZeros64(hash>>indexBits)+1, maxRank))
}

// murmur64A is Austin Appleby's MurmurHash64A, which the format prescribes.
func murmur64A(s string, seed uint64) uint64 {
	const multiplier, shift = 0xc6a4a7935bd1e995, 47
	hash := seed ^ uint64(len(s))*multiplier
	for ; len(s) >= 8; s = s[8:] {
		word := binary.LittleEndian.Uint64([]byte(s[:8])) * multiplier
		hash = (hash ^ (word^word>>shift)*multiplier) * multiplier
	}
	if len(s) > 0 {
		var tail [8]byte
		copy(tail[:], s)
		hash = (hash ^ binary.LittleEndian.Uint64(tail[:])) * multiplier
	}
	hash = (hash ^ hash>>shift) * multiplier
	return hash ^ hash>>shift
}

// Count estimates the number of distinct elements, by the improved estimator of
// Otmar Ertl's "New cardinality estimation algorithms for HyperLogLog sketches".
//
// Here and below, converting a product to float64 keeps it from being fused with
// a sum, so that every processor gives the same count.
func (u *Union) Count() int64 {
	const m, alpha = registerCount, 1 / (2 * math.Ln2)
	withRank := u.histogram()
	z := float64(m * tau(1-float64(withRank[maxRank])/m))
	for rank := maxRank - 1; rank > 0; rank-- {
		z = (z + float64(withRank[rank])) / 2
	}
	z += float64(m * sigma(float64(withRank[0])/m))
	if estimate := math.Round(alpha * m * m / z); estimate < math.MaxInt64 {
		return int64(estimate)
	}
	return math.MaxInt64
}

// sigma corrects for the share x of registers that are still zero.
func sigma(x float64) float64 {
	if x == 1 {
		return math.Inf(1)
	}
	for sum, weight := x, 1.0; ; weight *= 2 {
		x *= x
		next := sum + float64(x*weight)
		if next == sum {
			return sum
		}
		sum = next
	}
}

// tau corrects for the registers that are saturated, given the share x that are not.
func tau(x float64) float64 {
	if x == 0 || x == 1 {
		return 0
	}
	for sum, weight := 1-x, 0.5; ; weight /= 2 {
		x = math.Sqrt(x)
		next := sum - float64((1-x)*(1-x)*weight)
		if next == sum {
			return sum / 3
		}
		sum = next
	}
}
