package command

import (
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	register("geo", []row{
		{"geoadd", -5, write | denyOOM, oneKey, base, geoadd},
		{"geopos", -2, readonly | membersFollow, oneKey, base, geopos},
		{"geohash", -2, readonly | membersFollow, oneKey, base, geohash},
		{"geodist", -4, readonly | membersFollow, oneKey, base, geodist},
	})
}

func (c *call) point() engine.Point {
	p := engine.Point{Longitude: c.float(), Latitude: c.float()}
	c.fail(p.Validate())
	return p
}

var units = map[string]engine.Unit{"M": engine.Meters, "KM": engine.Kilometers, "FT": engine.Feet, "MI": engine.Miles}

func (c *call) unit() engine.Unit {
	unit, known := units[c.option()]
	switch {
	case c.hub.version < v7_0 && (!known || c.last() != strings.ToLower(c.last())):
		c.fail(failure("ERR unsupported unit provided. please use m, km, ft, mi"))
	case !known:
		c.fail(failure("ERR unsupported unit provided. please use M, KM, FT, MI"))
	}
	return unit
}

func (c *call) coordinates(p engine.Point) {
	c.w.Array(2)
	c.w.Double(p.Longitude)
	c.w.Double(p.Latitude)
}

func (c *call) distance(d float64) { c.w.Bulk(strconv.FormatFloat(d, 'f', 4, 64)) }

func geoadd(c *call) error {
	key, o := c.next(), c.addOptions(false)
	if c.left() == 0 || c.left()%3 != 0 || o.condition.Validate() != nil {
		return errSyntax
	}
	places := make([]engine.Place, 0, 4) // which for a few places stays on the stack
	for c.more() {
		places = append(places, engine.Place{Point: c.point(), Member: c.next()})
	}
	if err := c.done(); err != nil {
		return err
	}
	return c.count(o.tally(c.db.GeoAdd(key, o.condition, places...)))
}

func geopos(c *call) error {
	positions, err := c.db.GeoPos(c.next(), c.rest()...)
	return array(c, positions, err, func(p engine.Position) {
		if p.Exists {
			c.coordinates(p.Point)
		} else {
			c.w.NullArray()
		}
	})
}

func geohash(c *call) error {
	positions, err := c.db.GeoPos(c.next(), c.rest()...)
	return array(c, positions, err, func(p engine.Position) {
		_ = c.value(engine.Value{Text: p.GeoHash(), Exists: p.Exists}, nil)
	})
}

func geodist(c *call) error {
	key, from, to, unit := c.next(), c.next(), c.next(), engine.Meters
	if c.left() == 1 {
		unit = c.unit()
	}
	if err := c.done(); err != nil {
		return err
	}
	d, err := c.db.GeoDist(key, from, to, unit)
	if err == nil {
		c.distance(d)
	}
	return c.orNull(err)
}
