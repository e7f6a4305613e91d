package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// DefaultSavePoints are Redis's.
const DefaultSavePoints = "3600 1 300 100 60 10000"

// Persistence holds the settings about files.
type Persistence struct {
	Dir, FileName   string
	SavePoints      string // pairs of seconds and changes
	SavePointsGiven bool
	StopWrites      bool // after a save in the background has failed, if there are save points
}

// Path returns the file to load and save, or "" if there is none.
func (p Persistence) Path() string {
	if p.Dir == "" && p.FileName == "" {
		return ""
	}
	return filepath.Join(p.Dir, p.name())
}

func (p Persistence) name() string { return cmp.Or(p.FileName, "dump.rdb") }

// Due reports whether a save point has been reached.
func (p Persistence) Due(sinceSave time.Duration, changes int64) bool {
	for point := range slices.Chunk(strings.Fields(p.SavePoints), 2) {
		seconds, _ := strconv.ParseInt(point[0], 10, 64) // savePoints has checked both
		least, _ := strconv.ParseInt(point[1], 10, 64)
		if int64(sinceSave/time.Second) >= seconds && changes >= least {
			return true
		}
	}
	return false
}

var errSavePoints = errors.New("Invalid save parameters") //nolint:staticcheck // Redis's words

func savePoints(s string) (string, error) {
	words := strings.Fields(s)
	if len(words)%2 != 0 {
		return "", errSavePoints
	}
	for i, word := range words {
		n, err := strconv.ParseUint(word, 10, 63)
		if isSeconds := i%2 == 0; err != nil || isSeconds && n == 0 {
			return "", errSavePoints
		}
	}
	return strings.Join(words, " "), nil
}

var persistenceSettings = []*Setting{
	fixed(text("dir", func(v *Values) *string { return &v.Persistence.Dir })),
	{
		Names: []string{"dbfilename"}, Fixed: true, parse: anyText,
		load:  func(v *Values) string { return v.Persistence.name() },
		store: func(v *Values, s string) { v.Persistence.FileName = s },
	},
	{
		Names: []string{"save"}, list: true, parse: savePoints,
		load:  func(v *Values) string { return v.Persistence.SavePoints },
		store: func(v *Values, s string) { v.Persistence.SavePoints, v.Persistence.SavePointsGiven = s, true },
	},
	only("appendonly", "no", yesOrNo, "has only snapshots (see --dir and --save)"),
	inert("appendfsync", "everysec", oneOf("everysec always no")),
	flag("stop-writes-on-bgsave-error", func(v *Values) *bool { return &v.Persistence.StopWrites }),
}
