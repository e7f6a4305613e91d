package rdb

import "errors"

var errLZF = errors.New("a compressed string is damaged")

// decompress expands LZF data into an empty buffer. The data is a series of
// literal runs and of references to earlier output, each led by a control byte.
func decompress(out, in []byte, size uint64) ([]byte, error) {
	const (
		longestRun = 32
		longMatch  = 7 // another byte adds to the length
	)
	for len(in) > 1 && uint64(len(out)) < size {
		control := int(in[0])
		in = in[1:]
		if control < longestRun {
			if control >= len(in) {
				return out, errLZF
			}
			out, in = append(out, in[:control+1]...), in[control+1:]
			continue
		}
		n := control >> 5
		if n == longMatch {
			n, in = n+int(in[0]), in[1:]
		}
		if len(in) == 0 {
			return out, errLZF
		}
		from := len(out) - (control&0x1F)<<8 - int(in[0]) - 1
		in = in[1:]
		if from < 0 {
			return out, errLZF
		}
		for end := len(out) + n + 2; len(out) < end; { // a match may overlap its own output
			out = append(out, out[from:min(len(out), from+end-len(out))]...)
		}
	}
	if len(in) > 0 || uint64(len(out)) != size {
		return out, errLZF
	}
	return out, nil
}
