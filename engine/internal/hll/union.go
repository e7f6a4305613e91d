package hll

import "encoding/binary"

// An octet is eight registers of a dense sketch, in the low bits of a word.
const (
	octetSize  = registerBits // in bytes
	octetCount = registerCount / 8
)

func octetOf(b []byte) uint64 {
	return uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint16(b[4:]))<<32
}

// maxOfTens compares the ten pairs of registers in the low 60 bits of two words at once. The other bits are a's.
func maxOfTens(a, b uint64) uint64 {
	const tops = (1<<(10*registerBits) - 1) / registerMask << (registerBits - 1)
	// Where the top bits differ they decide, and elsewhere a subtraction of the other bits does.
	differ, lowNotLess := a^b, (a|tops)-(b&^tops)
	less := tops &^ (lowNotLess ^ (lowNotLess^a)&differ)
	return a ^ differ&(less<<1-less>>(registerBits-1))
}

// A Union is the registers of any number of sketches together. The zero Union is of none.
type Union struct {
	bytes          [MaxSize]byte // laid out as a dense sketch
	used, hasDense bool
	raised         [registerMask + 1]int // how sparse sketches have changed the number of registers of each rank
}

func (u *Union) registers() Sketch { return u.bytes[:] }

func octetAt(s *[MaxSize]byte, i int) []byte { return s[headerSize+i*octetSize:][:octetSize] }

// Include adds a sketch, and reports false if it is corrupt.
func (u *Union) Include(s Sketch) bool {
	first := !u.used
	u.used = true
	if !s.Dense() {
		return u.includeSparse(s)
	}
	other := (*[MaxSize]byte)(s)
	u.hasDense = true
	if first {
		u.bytes = *other
		return true
	}
	// Twenty registers fill 15 bytes. Starting within the header, which means nothing here, leaves none over.
	const stride = 15
	order := binary.LittleEndian
	for at := MaxSize % stride; at <= MaxSize-stride; at += stride {
		a, b := (*[stride]byte)(u.bytes[at:]), (*[stride]byte)(other[at:])
		low := maxOfTens(order.Uint64(a[:]), order.Uint64(b[:]))
		high := maxOfTens(order.Uint64(a[7:])>>4, order.Uint64(b[7:])>>4)
		order.PutUint64(a[:], low)
		order.PutUint64(a[7:], high<<4|low>>56&0xf)
	}
	return true
}

// histogram counts the registers of each rank.
func (u *Union) histogram() (withRank [registerMask + 1]int) {
	if !u.hasDense {
		withRank = u.raised
		withRank[0] += registerCount
		return withRank
	}
	// Neighbours are often equal, so each place in an octet has its own counters, and none waits for the last.
	var counters [8][registerMask + 1]uint32
	for i := range octetCount {
		octet := octetOf(octetAt(&u.bytes, i))
		counters[0][octet&registerMask]++
		counters[1][octet>>6&registerMask]++
		counters[2][octet>>12&registerMask]++
		counters[3][octet>>18&registerMask]++
		counters[4][octet>>24&registerMask]++
		counters[5][octet>>30&registerMask]++
		counters[6][octet>>36&registerMask]++
		counters[7][octet>>42&registerMask]++
	}
	for place := range counters {
		for rank, n := range &counters[place] {
			withRank[rank] += int(n)
		}
	}
	return withRank
}

// Sketch encodes the union behind the header of another sketch, sparsely if all
// its parts were and it fits. A dense result is the Union's own bytes.
func (u *Union) Sketch(header Sketch, maxSparseSize int) Sketch {
	if !u.hasDense {
		if s := u.sparse(header); len(s) <= maxSparseSize {
			return s
		}
	}
	return u.dense(header)
}

func (u *Union) dense(header Sketch) Sketch {
	copy(u.bytes[:], header[:headerSize])
	u.bytes[encodingAt] = dense
	return u.bytes[:]
}
