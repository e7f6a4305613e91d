package engine

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine/internal/geohash"
)

// A Point is a place on the earth, in degrees.
type Point struct {
	Longitude, Latitude float64
}

// Validate reports a point that cannot be stored: the limits are 180 degrees
// of longitude and 85.05112878 of latitude, either way.
func (p Point) Validate() error {
	if math.Abs(p.Longitude) <= geohash.MaxLongitude && math.Abs(p.Latitude) <= geohash.MaxLatitude {
		return nil
	}
	return Error(fmt.Sprintf("ERR invalid longitude,latitude pair %s,%s", sixDecimals(p.Longitude), sixDecimals(p.Latitude)))
}

// sixDecimals is C's %f.
func sixDecimals(f float64) string {
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, 'f', 6, 64), "+"))
}

// GeoHash returns the point's standard geohash, in eleven characters of which the last is 0.
func (p Point) GeoHash() string { return geohash.Text(geohash.Point(p)) }

// A Place is a member of a sorted set whose score stands for a point, to within a metre.
type Place struct {
	Member string
	Point
}

// A Position is a point that may be missing.
type Position struct {
	Point
	Exists bool
}

// A Unit is a length, in metres.
type Unit float64

// The units that Redis has.
const (
	Meters     Unit = 1
	Kilometers Unit = 1000
	Feet       Unit = 0.3048
	Miles      Unit = 1609.34
)

// GeoAdd is [DB.ZAddIf] for places.
func (db *DB) GeoAdd(key string, c Condition, places ...Place) (added, moved int, err error) {
	members := make([]Scored, 0, 4) // which for a few places stays on the stack
	for _, p := range places {
		if err := p.Validate(); err != nil {
			return 0, 0, err
		}
		members = append(members, Scored{p.Member, geohash.Score(geohash.Point(p.Point))})
	}
	return db.ZAddIf(key, c, members...)
}

// GeoPos returns the points of members, in the order asked for.
func (db *DB) GeoPos(key string, members ...string) ([]Position, error) {
	scores, err := db.ZMScore(key, members...)
	positions := results(db, &db.scratch().positions, len(scores))
	for _, score := range scores {
		var position Position
		if score.Exists {
			position = Position{Point(geohash.Decode(score.Value)), true}
		}
		positions = append(positions, position)
	}
	return positions, err
}

// GeoDist returns the distance between two members, taking the earth for a sphere, or [ErrNotFound].
func (db *DB) GeoDist(key, from, to string, unit Unit) (float64, error) {
	scores, err := db.ZMScore(key, from, to)
	if err != nil || !scores[0].Exists || !scores[1].Exists {
		return 0, orNotFound(err)
	}
	return geohash.Distance(geohash.Decode(scores[0].Value), geohash.Decode(scores[1].Value)) / float64(unit), nil
}
