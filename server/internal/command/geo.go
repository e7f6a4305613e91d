package command

import (
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"geoadd":  geoadd,
		"geopos":  geopos,
		"geohash": geohash,
		"geodist": geodist,
	})
}

func (c *Call) point() engine.Point {
	p := engine.Point{Longitude: c.float(), Latitude: c.float()}
	c.Fail(p.Validate())
	return p
}

var units = map[string]engine.Unit{"M": engine.Meters, "KM": engine.Kilometers, "FT": engine.Feet, "MI": engine.Miles}

func (c *Call) unit() engine.Unit {
	unit, known := units[c.Option()]
	switch {
	case !c.Version.Has(spec.GeoUnitsInAnyCase) && (!known || c.Last() != strings.ToLower(c.Last())):
		c.Fail(failure("ERR unsupported unit provided. please use m, km, ft, mi"))
	case !known:
		c.Fail(failure("ERR unsupported unit provided. please use M, KM, FT, MI"))
	}
	return unit
}

func (c *Call) coordinates(p engine.Point) {
	c.W.Array(2)
	c.W.Double(p.Longitude)
	c.W.Double(p.Latitude)
}

func (c *Call) distance(d float64) { c.W.Bulk(strconv.FormatFloat(d, 'f', 4, 64)) }

func geoadd(c *Call) error {
	key, o := c.Next(), c.addOptions(false)
	if c.Left() == 0 || c.Left()%3 != 0 || o.condition.Validate() != nil {
		return errSyntax
	}
	places := make([]engine.Place, 0, 4) // which for a few places stays on the stack
	for c.More() {
		places = append(places, engine.Place{Point: c.point(), Member: c.Next()})
	}
	if err := c.Done(); err != nil {
		return err
	}
	return c.Count(o.tally(c.DB.GeoAdd(key, o.condition, places...)))
}

func geopos(c *Call) error {
	positions, err := c.DB.GeoPos(c.Next(), c.Rest()...)
	return Array(c, positions, err, func(p engine.Position) {
		if p.Exists {
			c.coordinates(p.Point)
		} else {
			c.W.NullArray()
		}
	})
}

func geohash(c *Call) error {
	positions, err := c.DB.GeoPos(c.Next(), c.Rest()...)
	return Array(c, positions, err, func(p engine.Position) {
		_ = c.Value(engine.Value{Text: p.GeoHash(), Exists: p.Exists}, nil)
	})
}

func geodist(c *Call) error {
	key, from, to, unit := c.Next(), c.Next(), c.Next(), engine.Meters
	if c.Left() == 1 {
		unit = c.unit()
	}
	if err := c.Done(); err != nil {
		return err
	}
	d, err := c.DB.GeoDist(key, from, to, unit)
	if err == nil {
		c.distance(d)
	}
	return c.orNull(err)
}
