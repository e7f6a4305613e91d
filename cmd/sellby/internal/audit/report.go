package audit

// A Report is the outcome of an audit. Times are Unix milliseconds, and lengths of time milliseconds.
type Report struct {
	Source   string `json:"source"`
	Software string `json:"software,omitempty"`
	At       int64  `json:"at_ms"` // when the audit began, or the file was saved
	Partial  bool   `json:"partial"`
	// Incomplete is set if the server kept some keys or databases from the audit.
	Incomplete bool `json:"incomplete"`
	// Unseen says what the audit could not see, in sentences.
	Unseen     []string `json:"unseen"`
	BytesBasis string   `json:"bytes_basis"`

	Keys     int64 `json:"keys"`
	Bytes    int64 `json:"bytes"`
	NoExpiry int64 `json:"no_expiry"`
	// The keys of a file that had expired when it was saved. No group or total counts them.
	DeadKeys  int64 `json:"dead_keys"`
	DeadBytes int64 `json:"dead_bytes"`

	Findings []Finding `json:"findings"`
	Groups   []Group   `json:"groups"`
	Suspects []Suspect `json:"suspects"`
	Cliffs   []Cliff   `json:"cliffs"`

	Hz       int      `json:"hz"` // of the first node
	Effort   int      `json:"active_expire_effort"`
	Sampled  bool     `json:"forecast_sampled"`
	Forecast []Moment `json:"forecast"`
}

// A Group is the keys of one pattern.
type Group struct {
	Pattern        string           `json:"pattern"`
	Keys           int64            `json:"keys"`
	Bytes          int64            `json:"bytes"`
	NoExpiry       int64            `json:"no_expiry"`
	NoExpiryBytes  int64            `json:"no_expiry_bytes"`
	LikelyLostTTL  bool             `json:"likely_lost_ttl"`
	ExpiringFields int64            `json:"expiring_fields"`
	FieldsUnseen   bool             `json:"fields_unseen"` // so hashes in NoExpiry may yet go with their fields
	Types          map[string]int64 `json:"types"`
	Databases      []int            `json:"databases"`
	TTL            *TTLSpread       `json:"ttl_ms"` // nil if no key expires
}

// A TTLSpread describes the times that a group's keys have left.
type TTLSpread struct {
	Min    int64  `json:"min"`
	Median *int64 `json:"median"` // nil if the sample missed the group
	Max    int64  `json:"max"`
}

// A Suspect is the keys of a group whose TTLs look like a mistake.
type Suspect struct {
	Kind     string `json:"kind"`
	Pattern  string `json:"pattern"`
	Keys     int64  `json:"keys"`
	Intended int64  `json:"intended_ms,omitempty"`
}

// A Cliff is a second, or a few in a row, in which far more than usual falls due.
type Cliff struct {
	At      int64        `json:"at_ms"`
	Seconds int64        `json:"seconds"`
	Keys    int64        `json:"keys"`
	Fields  int64        `json:"fields"`
	Pattern string       `json:"pattern"` // of the largest group
	Groups  []CliffGroup `json:"groups"`
	Usual   int64        `json:"usual_per_second"`
	Jitter  int64        `json:"jitter_ms"` // that would flatten it
}

// A CliffGroup is one pattern's part in a cliff.
type CliffGroup struct {
	Pattern string `json:"pattern"`
	Keys    int64  `json:"keys"`
	Fields  int64  `json:"fields"`
}

// A Moment is a point of the forecast. What is held is what lives, and the dead that are not yet reclaimed.
type Moment struct {
	At        int64 `json:"at_ms"`
	LiveKeys  int64 `json:"live_keys"`
	LiveBytes int64 `json:"live_bytes"`
	HeldKeys  int64 `json:"held_keys"`
	HeldBytes int64 `json:"held_bytes"`
}
