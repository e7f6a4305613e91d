package keyspace

// Encodings are the sizes at which Redis changes the form of a value. Clients can see
// them in OBJECT ENCODING, in orders and scans, in approximate trims and in a HyperLogLog's bytes.
type Encodings struct {
	HashEntries, HashValue           int // hash-max-listpack-*
	ListSize                         int // list-max-listpack-size
	SetIntEntries                    int // set-max-intset-entries
	SetEntries, SetValue             int // set-max-listpack-*
	SortedSetEntries, SortedSetValue int // zset-max-listpack-*
	StreamNodeEntries                int // stream-node-max-entries
	StreamNodeBytes                  int // stream-node-max-bytes
	SparseHyperLogLogBytes           int // hll-sparse-max-bytes
}

// DefaultEncodings are Redis's.
var DefaultEncodings = Encodings{
	HashEntries: 512, HashValue: 64, ListSize: -2, SetIntEntries: 512, SetEntries: 128, SetValue: 64,
	SortedSetEntries: 128, SortedSetValue: 64, StreamNodeEntries: 100, StreamNodeBytes: 4096, SparseHyperLogLogBytes: 3000,
}

// SetEncodings changes the sizes for the writes that follow.
func (core *Core) SetEncodings(encodings Encodings) { core.encodings = encodings }
