package rdb

// An ID names an entry of a stream.
type ID struct {
	Millis, Seq uint64
}

func (id ID) before(other ID) bool {
	return id.Millis < other.Millis || id.Millis == other.Millis && id.Seq < other.Seq
}

// An Entry is an entry of a stream.
type Entry struct {
	ID     ID
	Fields []Field
}

// A Field is a name with its value.
type Field struct {
	Name, Value string
}

// A Stream is what a stream holds beside its entries. What an old version lacks is filled in as Redis does it.
type Stream struct {
	LastID     ID
	MaxDeleted ID
	Added      int64 // counts the entries that it has ever had
	Groups     []Group
	Dedup      Dedup
}

// A Group is a consumer group. All its times are in Unix milliseconds.
type Group struct {
	Name      string
	LastID    ID
	Read      int64      // the place of LastID among the entries ever added, or -1 if that is unknown
	Pending   []Delivery // in the order of their IDs
	Consumers []Consumer
	Unowned   []ID // the pending entries that were given back, in that order
}

// A Delivery is an entry that awaits acknowledgement.
type Delivery struct {
	ID          ID
	Time, Count int64
}

// A Consumer is a member of a group.
type Consumer struct {
	Name         string
	Seen, Active int64
	Pending      []ID
}

// Dedup is a stream's memory of idempotent writes. It is zero in versions before [Redis86].
type Dedup struct {
	Seconds, Size  int64 // how long, and how many of each producer's messages, it remembers
	Producers      []Producer
	Added, Repeats int64
}

// A Producer has the messages that are remembered of it, oldest first.
type Producer struct {
	Name     string
	Messages []Message
}

// A Message is a producer's name for an entry.
type Message struct {
	Name  string
	Entry ID
}
