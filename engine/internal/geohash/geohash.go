// Package geohash maps places on the earth to the scores that Redis gives them,
// and finds the ranges of scores in which to look for places near one.
package geohash

import "math"

// The limits of the Web Mercator projection, in degrees either side of zero.
const (
	MaxLongitude = 180
	MaxLatitude  = 85.05112878
)

// finest is the number of bits that a score has for each axis.
const finest = 26

// A Point is a place, in degrees.
type Point struct {
	Longitude, Latitude float64
}

// An axis runs from minus its value to its value.
type axis float64

const (
	longitudes axis = MaxLongitude
	latitudes  axis = MaxLatitude
)

// part returns in which of 2^depth equal parts of the axis a coordinate lies.
func (a axis) part(degrees float64, depth int) uint32 {
	return uint32(math.Ldexp((degrees+float64(a))/float64(2*a), depth))
}

// edge returns the coordinate at which a part starts.
func (a axis) edge(part uint32, depth int) float64 {
	// The conversion forbids a fused multiply-add, which would round differently on some processors.
	return float64(math.Ldexp(float64(part), -depth)*float64(2*a)) - float64(a)
}

func (a axis) middle(part uint32) float64 {
	return max(-float64(a), min((a.edge(part, finest)+a.edge(part+1, finest))/2, float64(a)))
}

// A cell is one of a grid of 2^depth by 2^depth, counted from the south-west.
type cell struct {
	x, y  uint32
	depth int
}

func cellOf(p Point, depth int) cell {
	return cell{longitudes.part(p.Longitude, depth), latitudes.part(p.Latitude, depth), depth}
}

// code interleaves the bits of the cell's column and row.
func (c cell) code() uint64 { return spread(c.x)<<1 | spread(c.y) }

// masks[i] has runs of 2^i ones and as many zeros.
var masks = [...]uint64{
	0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f,
	0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff,
}

// spread moves each bit to twice its position.
func spread(n uint32) uint64 {
	word := uint64(n)
	for i := len(masks) - 2; i >= 0; i-- {
		word = (word | word<<(1<<i)) & masks[i]
	}
	return word
}

// gather is the inverse of spread, and ignores the odd bits.
func gather(word uint64) uint32 {
	word &= masks[0]
	for i, mask := range masks[1:] {
		word = (word | word>>(1<<i)) & mask
	}
	return uint32(word)
}

// Score returns the score of a point within the limits.
func Score(p Point) float64 { return float64(cellOf(p, finest).code()) }

// Decode returns the middle of the cell that a score stands for. Any score gives some point.
func Decode(score float64) Point {
	var code uint64
	switch {
	case score < 0:
		code = uint64(int64(max(score, math.MinInt64)))
	case score < 1<<64:
		code = uint64(score)
	}
	return Point{longitudes.middle(gather(code >> 1)), latitudes.middle(gather(code))}
}

// Text returns the standard geohash of a point, whose latitudes run to the poles.
// There are bits for ten characters, and Redis adds a zero.
func Text(p Point) string {
	const alphabet = "0123456789bcdefghjkmnpqrstuvwxyz"
	code := cell{x: longitudes.part(p.Longitude, finest), y: axis(90).part(p.Latitude, finest)}.code()
	text := []byte("00000000000")
	for i := range 10 {
		text[i] = alphabet[code>>(2*finest-5*(i+1))%32]
	}
	return string(text)
}
