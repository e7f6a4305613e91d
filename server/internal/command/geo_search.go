package command

import (
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"geosearch":            geosearch,
		"geosearchstore":       geosearch,
		"georadius":            georadius,
		"georadius_ro":         georadius,
		"georadiusbymember":    georadiusbymember,
		"georadiusbymember_ro": georadiusbymember,
	})
}

// A geoSearch is a command of the GEOSEARCH or GEORADIUS kind, as far as it has been read.
type geoSearch struct {
	*Call
	query                         engine.GeoQuery
	key                           string
	target                        engine.Value
	store                         engine.GeoStoreOptions
	withDist, withHash, withCoord bool
}

func (s *geoSearch) fromMember() {
	s.query.Member, s.query.FromMember = s.Next(), true
	// Redis reports a missing member before it reads on.
	if db := s.DB.Quiet(); db.Type(s.key) == engine.TypeSortedSet {
		if _, err := db.ZScore(s.key, s.query.Member); err != nil {
			s.Fail(engine.ErrNoSuchPlace)
		}
	}
}

func (s *geoSearch) byRadius() {
	s.query.Radius = s.floatOr(failure("ERR need numeric radius"))
	if s.query.Radius < 0 {
		s.Fail(engine.ErrNegativeRadius)
	}
	s.query.Unit = s.unit()
}

func (s *geoSearch) byBox() {
	q := &s.query
	q.Width, q.Height = s.floatOr(failure("ERR need numeric width")), s.floatOr(failure("ERR need numeric height"))
	if q.Width < 0 || q.Height < 0 {
		s.Fail(engine.ErrNegativeBox)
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
		q.Count = s.Int()
		if q.Count < 1 {
			s.Fail(engine.ErrGeoCount)
		}
	default:
		s.Fail(errSyntax)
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
		s.Fail(spec.Errorf("ERR %s is not compatible with WITHDIST, WITHHASH and WITHCOORD options", what))
	}
}

func (s *geoSearch) run() error {
	if err := s.doneOn(s.key, engine.TypeSortedSet); err != nil {
		return err
	}
	if s.target.Exists {
		return s.Count(s.DB.GeoSearchStore(s.target.Text, s.key, s.query, s.store))
	}
	matches, err := s.DB.GeoSearch(s.key, s.query)
	return Array(s.Call, matches, err, s.match)
}

func (s *geoSearch) match(m engine.GeoMatch) {
	if n := s.details(); n > 0 {
		s.W.Array(1 + n)
	}
	s.W.Bulk(m.Member)
	if s.withDist {
		s.distance(m.Distance)
	}
	if s.withHash {
		s.W.Int64(int64(m.Score))
	}
	if s.withCoord {
		s.coordinates(m.Point)
	}
}

func geosearch(c *Call) error {
	s := geoSearch{Call: c}
	if c.Cmd.Is(spec.Write) {
		s.target = engine.Value{Text: c.Next(), Exists: true}
	}
	s.key = c.Next()
	var fromPoint, byRadius bool
	for c.More() {
		switch option := c.Option(); {
		case option == "FROMMEMBER" && c.Left() >= 1 && !fromPoint:
			s.fromMember()
		case option == "FROMLONLAT" && c.Left() >= 2 && !s.query.FromMember:
			s.query.Center, fromPoint = c.point(), true
		case option == "BYRADIUS" && c.Left() >= 2 && !s.query.ByBox:
			s.byRadius()
			byRadius = true
		case option == "BYBOX" && c.Left() >= 3 && !byRadius:
			s.byBox()
		case option == "STOREDIST" && s.target.Exists:
			s.store.Distances = true
		default:
			s.commonOption(option)
		}
	}
	s.refuseStoredDetails("GEOSEARCHSTORE")
	switch {
	case !fromPoint && !s.query.FromMember:
		c.Fail(spec.Errorf("ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for %s", c.Words[0]))
	case !byRadius && !s.query.ByBox:
		c.Fail(spec.Errorf("ERR exactly one of BYRADIUS and BYBOX can be specified for %s", c.Words[0]))
	}
	return s.run()
}

func georadius(c *Call) error {
	s := geoSearch{Call: c, key: c.Next()}
	s.query.Center = c.point()
	s.byRadius()
	return s.runRadius()
}

func georadiusbymember(c *Call) error {
	s := geoSearch{Call: c, key: c.Next()}
	s.fromMember()
	if c.DB.Quiet().Type(s.key) == engine.TypeNone {
		c.Take(2, nil) // Redis does not read the radius for a missing key
	} else {
		s.byRadius()
	}
	return s.runRadius()
}

// runRadius reads the options of the older commands, and runs one.
func (s *geoSearch) runRadius() error {
	for s.More() {
		if option := s.Option(); (option == "STORE" || option == "STOREDIST") && s.Cmd.Is(spec.Write) {
			s.target = engine.Value{Text: s.Next(), Exists: true}
			s.store = engine.GeoStoreOptions{Distances: option == "STOREDIST", AsGeoRadius: true}
		} else {
			s.commonOption(option)
		}
	}
	s.refuseStoredDetails("STORE option in GEORADIUS")
	return s.run()
}
