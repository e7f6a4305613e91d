package rdb

import (
	"encoding/binary"
	"hash/crc64"
	"sync"
)

// checksumTables gives, at [n][b], what the byte b adds to a sum when n more bytes follow it. Package crc64
// has such tables only for its own polynomials: for Redis's it goes byte by byte, or builds them in every call.
var checksumTables = sync.OnceValue(func() *[16]crc64.Table {
	const jones = 0x95AC9329AC4BC9B5
	t := &[16]crc64.Table{*crc64.MakeTable(jones)}
	for n := 1; n < len(t); n++ {
		for b, sum := range t[n-1] {
			t[n][b] = t[0][byte(sum)] ^ sum>>8
		}
	}
	return t
})

// checksum continues Redis's CRC-64, which unlike Go's is not inverted at either end.
func checksum(sum uint64, data []byte) uint64 {
	t := checksumTables()
	for ; len(data) >= 16; data = data[16:] {
		// The second half comes first, since it need not wait for the sum so far.
		late := t[7][data[8]] ^ t[6][data[9]] ^ t[5][data[10]] ^ t[4][data[11]] ^
			t[3][data[12]] ^ t[2][data[13]] ^ t[1][data[14]] ^ t[0][data[15]]
		sum ^= binary.LittleEndian.Uint64(data)
		sum = late ^ t[15][byte(sum)] ^ t[14][byte(sum>>8)] ^ t[13][byte(sum>>16)] ^ t[12][byte(sum>>24)] ^
			t[11][byte(sum>>32)] ^ t[10][byte(sum>>40)] ^ t[9][byte(sum>>48)] ^ t[8][sum>>56]
	}
	for _, b := range data {
		sum = t[0][byte(sum)^b] ^ sum>>8
	}
	return sum
}
