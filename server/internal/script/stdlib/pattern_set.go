package stdlib

// A byteSet has a bit for each byte.
type byteSet [4]uint64

func (s *byteSet) has(b byte) bool { return s[b/64]>>(b%64)&1 != 0 }

func (s byteSet) complement() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

func (s byteSet) union(t byteSet) byteSet {
	return byteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func rangeSet(first, last byte) (s byteSet) {
	const all = ^uint64(0)
	for i := range s {
		lowest := 64 * i
		s[i] = (all << max(0, int(first)-lowest)) &^ (all << max(0, int(last)+1-lowest))
	}
	return s
}

// namedSets has the classes, such as %d, by their letters.
var namedSets = map[byte]byteSet{}

func init() {
	for name, members := range map[byte]string{
		'a': "a-zA-Z", 'c': "\x00-\x1f\x7f", 'd': "0-9", 'l': "a-z", 'p': "!-/:-@[-`{-~",
		's': " \t-\r", 'u': "A-Z", 'w': "a-zA-Z0-9", 'x': "a-fA-F0-9", 'z': "\x00",
	} {
		namedSets[name] = setOf(members)
		namedSets[name-'a'+'A'] = setOf(members).complement()
	}
}

// escapedSet returns what a percent sign and then b match.
func escapedSet(b byte) byteSet {
	if set, isNamed := namedSets[b]; isNamed {
		return set
	}
	return rangeSet(b, b)
}

// setOf reads what stands between brackets: bytes, ranges and classes.
func setOf(members string) (set byteSet) {
	for members != "" {
		switch {
		case members[0] == '%' && len(members) > 1:
			set, members = set.union(escapedSet(members[1])), members[2:]
		case len(members) > 2 && members[1] == '-':
			set, members = set.union(rangeSet(members[0], members[2])), members[3:]
		default:
			set, members = set.union(rangeSet(members[0], members[0])), members[1:]
		}
	}
	return set
}
