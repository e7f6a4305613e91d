package spec

import "github.com/sellby-dev/sellby/engine/rdb"

// Format returns the version of the files and payloads that a version of Redis writes.
func (v Version) Format() rdb.Version {
	switch {
	case v >= v8_8:
		return rdb.Redis88
	case v >= v8_6:
		return rdb.Redis86
	case v >= v7_4:
		return rdb.Redis74
	case v >= v7_2:
		return rdb.Redis72
	case v >= v7_0:
		return rdb.Redis70
	}
	return rdb.Redis5
}

// NewestPayload returns the latest version that RESTORE takes. Only an older persona refuses any.
func (v Version) NewestPayload() rdb.Version {
	if v == Latest {
		return rdb.Valkey9
	}
	return v.Format()
}
