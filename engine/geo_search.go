package engine

import (
	"cmp"

	"github.com/sellby-dev/sellby/engine/internal/geohash"
	"github.com/sellby-dev/sellby/engine/internal/zset"
)

// The errors of searches for places.
const (
	ErrNoSuchPlace     Error = "ERR could not decode requested zset member"
	ErrNegativeRadius  Error = "ERR radius cannot be negative"
	ErrNegativeBox     Error = "ERR height or width cannot be negative"
	ErrGeoCount        Error = "ERR COUNT must be > 0"
	ErrAnyWithoutCount Error = "ERR the ANY argument requires COUNT argument"
)

// A GeoQuery is a search for the places in a circle or a box.
type GeoQuery struct {
	// Center is the middle of the area, unless FromMember is set: then it is the point of Member.
	Center     Point
	Member     string
	FromMember bool
	// Radius gives a circle, unless ByBox is set: then Width and Height give a box.
	Radius, Width, Height float64
	ByBox                 bool
	// Unit is that of the area and of the distances found. The zero Unit is metres.
	Unit Unit
	// Sorted puts the places in Order of their distance.
	Sorted bool
	Order  Order
	// Count, unless 0, keeps only that many: the first in Order, or with Any the first to be found.
	Count int
	Any   bool
}

// Validate reports a query that makes no sense.
func (q *GeoQuery) Validate() error {
	switch {
	case !(q.Radius >= 0 && q.Unit >= 0):
		return ErrNegativeRadius
	case !(q.Width >= 0 && q.Height >= 0):
		return ErrNegativeBox
	case q.Count < 0:
		return ErrGeoCount
	case q.Any && q.Count == 0:
		return ErrAnyWithoutCount
	}
	return q.Center.Validate()
}

// A GeoMatch is a place that a search found.
type GeoMatch struct {
	Place
	Score    float64
	Distance float64 // from the middle of the area
}

// GeoSearch returns the places in an area. A missing key has none.
func (db *DB) GeoSearch(key string, q GeoQuery) ([]GeoMatch, error) {
	ks := db.lock()
	defer db.unlock()
	matches, err := db.searchPlaces(ks, key, &q)
	for i := range matches {
		matches[i].Member = db.result(matches[i].Member)
	}
	return matches, err
}

// GeoStoreOptions shapes [DB.GeoSearchStore].
type GeoStoreOptions struct {
	// Distances makes each member's score its distance, and not its point.
	Distances bool
	// AsGeoRadius announces the change as the older commands do.
	AsGeoRadius bool
}

// GeoSearchStore makes a key hold the result of [DB.GeoSearch], with no TTL,
// and returns its size. An empty result deletes the key.
func (db *DB) GeoSearchStore(to, key string, q GeoQuery, options GeoStoreOptions) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	matches, err := db.searchPlaces(ks, key, &q)
	if err != nil {
		return 0, err
	}
	entries := make([]zset.Entry, len(matches))
	for i, m := range matches {
		entries[i] = (zset.Entry{Member: m.Member, Score: m.Score})
		if options.Distances {
			entries[i].Score = m.Distance
		}
	}
	if options.AsGeoRadius {
		return ks.storeSorted(to, entries, "georadiusstore"), nil
	}
	return ks.storeSorted(to, entries, "geosearchstore"), nil
}

func (db *DB) searchPlaces(ks *space, key string, q *GeoQuery) ([]GeoMatch, error) {
	z, err := ks.readSorted(key)
	if err = cmp.Or(err, q.Validate()); err != nil || z.Len() == 0 {
		return nil, err
	}
	center, unit := geohash.Point(q.Center), float64(cmp.Or(q.Unit, Meters))
	if q.FromMember {
		score, ok := z.score(q.Member)
		if !ok {
			return nil, ErrNoSuchPlace
		}
		center = geohash.Decode(score)
	}
	area := geohash.Circle(center, q.Radius*unit)
	if q.ByBox {
		area = geohash.Box(center, q.Width*unit, q.Height*unit)
	}
	found := ks.scratch.sightings.take(min(z.Len(), maxScratch))
search:
	for _, span := range area.AppendSpans(make([]geohash.Span, 0, geohash.UsualSpans)) {
		for e := range z.Between(span.Min, span.Max) {
			if distance, inside := area.Locate(geohash.Decode(e.Score)); inside {
				found = append(found, sighting{e, distance / unit, len(found)})
			}
			if q.Any && len(found) == q.Count {
				break search
			}
		}
	}
	found = q.arrange(found)
	matches := results(db, &db.scratch().matches, len(found))[:len(found)]
	for i, s := range found {
		matches[i] = GeoMatch{Place{s.Member, Point(geohash.Decode(s.Score))}, s.Score, s.distance}
	}
	return matches, nil
}

// A sighting is a place in the area of a search.
type sighting struct {
	zset.Entry
	distance float64
	number   int // in the order of finding, which settles ties
}

// arrange sorts sightings and cuts them to the count.
func (q *GeoQuery) arrange(found []sighting) []sighting {
	if !q.Sorted && (q.Count == 0 || q.Any) {
		return found
	}
	return top(found, cmp.Or(q.Count, len(found)), func(a, b sighting) int {
		switch {
		case a.distance == b.distance:
			return a.number - b.number
		case a.distance < b.distance == (q.Order == Ascending):
			return -1
		}
		return 1
	})
}
