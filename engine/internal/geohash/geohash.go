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
	return uint32((degrees + float64(a)) / float64(2*a) * float64(int(1)<<depth))
}

// edge returns the coordinate at which a part starts.
func (a axis) edge(part uint32, depth int) float64 {
	// The conversion forbids a fused multiply-add, which would round differently on some processors.
	return float64(float64(part)/float64(int(1)<<depth)*float64(2*a)) - float64(a)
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

// Each mask has runs of so many ones, and as many zeros between them.
const (
	runsOf1  = 0x5555555555555555
	runsOf2  = 0x3333333333333333
	runsOf4  = 0x0f0f0f0f0f0f0f0f
	runsOf8  = 0x00ff00ff00ff00ff
	runsOf16 = 0x0000ffff0000ffff
)

// spread moves each bit to twice its position.
func spread(n uint32) uint64 {
	word := (uint64(n) | uint64(n)<<16) & runsOf16
	word = (word | word<<8) & runsOf8
	word = (word | word<<4) & runsOf4
	word = (word | word<<2) & runsOf2
	return (word | word<<1) & runsOf1
}

// gather is the inverse of spread, and ignores the odd bits.
func gather(word uint64) uint32 {
	word &= runsOf1
	word = (word | word>>1) & runsOf2
	word = (word | word>>2) & runsOf4
	word = (word | word>>4) & runsOf8
	word = (word | word>>8) & runsOf16
	return uint32(word | word>>16)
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
