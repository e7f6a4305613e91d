package command

import (
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	storing := oneKey
	storing.find = appendRadiusTarget
	register("geo", []row{
		{"geosearch", -7, readonly, oneKey, base, geosearch},
		{"geosearchstore", -8, write | denyOOM, twoKeys, base, geosearch},
		{"georadius", -6, write | denyOOM, storing, base, georadius},
		{"georadius_ro", -6, readonly, oneKey, base, georadius},
		{"georadiusbymember", -5, write | denyOOM, storing, base, georadiusbymember},
		{"georadiusbymember_ro", -5, readonly, oneKey, base, georadiusbymember},
	})
}

// appendRadiusTarget appends the key after each STORE or STOREDIST.
func appendRadiusTarget(dst, words []string) []string {
	for i := 5; i+1 < len(words); i++ {
		if strings.EqualFold(words[i], "STORE") || strings.EqualFold(words[i], "STOREDIST") {
			i++
			dst = append(dst, words[i])
		}
	}
	return dst
}

// A geoSearch is a command of the GEOSEARCH or GEORADIUS kind, as far as it has been read.
type geoSearch struct {
	*call
	query                         engine.GeoQuery
	key                           string
	target                        engine.Value
	store                         engine.GeoStoreOptions
	withDist, withHash, withCoord bool
}

func (s *geoSearch) fromMember() {
	s.query.Member, s.query.FromMember = s.next(), true
	// Redis reports a missing member before it reads on.
	if db := s.db.Quiet(); db.Type(s.key) == engine.TypeSortedSet {
		if _, err := db.ZScore(s.key, s.query.Member); err != nil {
			s.fail(engine.ErrNoSuchPlace)
		}
	}
}

func (s *geoSearch) byRadius() {
	if s.query.Radius = s.floatOr(failure("ERR need numeric radius")); s.query.Radius < 0 {
		s.fail(engine.ErrNegativeRadius)
	}
	s.query.Unit = s.unit()
}

func (s *geoSearch) byBox() {
	q := &s.query
	q.Width, q.Height = s.floatOr(failure("ERR need numeric width")), s.floatOr(failure("ERR need numeric height"))
	if q.Width < 0 || q.Height < 0 {
		s.fail(engine.ErrNegativeBox)
	}
	q.Unit, q.ByBox = s.unit(), true
}

// commonOption takes an option that all the searches have, or fails.
func (s *geoSearch) commonOption(option string) {
	switch q := &s.query; option {
	case "WITHDIST":
		s.withDist = true
	case "WITHHASH":
		s.withHash = true
	case "WITHCOORD":
		s.withCoord = true
	case "ASC", "DESC":
		q.Sorted, q.Order = true, option == "DESC"
	case "ANY":
		q.Any = true
	case "COUNT":
		if q.Count = s.int(); q.Count < 1 {
			s.fail(engine.ErrGeoCount)
		}
	default:
		s.fail(errSyntax)
	}
}

// details returns how many things are to be said of each match beside its name.
func (s *geoSearch) details() (n int) {
	for _, wanted := range [...]bool{s.withDist, s.withHash, s.withCoord} {
		if wanted {
			n++
		}
	}
	return n
}

func (s *geoSearch) refuseStoredDetails(what string) {
	if s.target.Exists && s.details() > 0 {
		s.fail(failf("ERR %s is not compatible with WITHDIST, WITHHASH and WITHCOORD options", what))
	}
}

func (s *geoSearch) run() error {
	if err := s.doneOn(s.key, engine.TypeSortedSet); err != nil {
		return err
	}
	if s.target.Exists {
		return s.count(s.db.GeoSearchStore(s.target.Text, s.key, s.query, s.store))
	}
	matches, err := s.db.GeoSearch(s.key, s.query)
	return array(s.call, matches, err, s.match)
}

func (s *geoSearch) match(m engine.GeoMatch) {
	if n := s.details(); n > 0 {
		s.w.Array(1 + n)
	}
	if s.w.Bulk(m.Member); s.withDist {
		s.distance(m.Distance)
	}
	if s.withHash {
		s.w.Int64(int64(m.Score))
	}
	if s.withCoord {
		s.coordinates(m.Point)
	}
}

func geosearch(c *call) error {
	s := geoSearch{call: c}
	if c.cmd.is(write) {
		s.target = engine.Value{Text: c.next(), Exists: true}
	}
	s.key = c.next()
	var fromPoint, byRadius bool
	for c.more() {
		switch option := c.option(); {
		case option == "FROMMEMBER" && c.left() >= 1 && !fromPoint:
			s.fromMember()
		case option == "FROMLONLAT" && c.left() >= 2 && !s.query.FromMember:
			s.query.Center, fromPoint = c.point(), true
		case option == "BYRADIUS" && c.left() >= 2 && !s.query.ByBox:
			s.byRadius()
			byRadius = true
		case option == "BYBOX" && c.left() >= 3 && !byRadius:
			s.byBox()
		case option == "STOREDIST" && s.target.Exists:
			s.store.Distances = true
		default:
			s.commonOption(option)
		}
	}
	switch s.refuseStoredDetails("GEOSEARCHSTORE"); {
	case !fromPoint && !s.query.FromMember:
		c.fail(failf("ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for %s", c.words[0]))
	case !byRadius && !s.query.ByBox:
		c.fail(failf("ERR exactly one of BYRADIUS and BYBOX can be specified for %s", c.words[0]))
	}
	return s.run()
}

func georadius(c *call) error {
	s := geoSearch{call: c, key: c.next()}
	s.query.Center = c.point()
	s.byRadius()
	return s.runRadius()
}

func georadiusbymember(c *call) error {
	s := geoSearch{call: c, key: c.next()}
	if s.fromMember(); c.db.Quiet().Type(s.key) == engine.TypeNone {
		c.take(2, nil) // Redis does not read the radius for a missing key
	} else {
		s.byRadius()
	}
	return s.runRadius()
}

// runRadius reads the options of the older commands, and runs one.
func (s *geoSearch) runRadius() error {
	for s.more() {
		if option := s.option(); (option == "STORE" || option == "STOREDIST") && s.cmd.is(write) {
			s.target = engine.Value{Text: s.next(), Exists: true}
			s.store = engine.GeoStoreOptions{Distances: option == "STOREDIST", AsGeoRadius: true}
		} else {
			s.commonOption(option)
		}
	}
	s.refuseStoredDetails("STORE option in GEORADIUS")
	return s.run()
}
