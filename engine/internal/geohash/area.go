package geohash

import (
	"cmp"
	"math"
	"slices"
)

// Redis's figures, in metres.
const (
	earthRadius = 6372797.560856
	halfEquator = 20037726.37
)

const radiansPerDegree = math.Pi / 180

func radians(degrees float64) float64 { return float64(degrees * radiansPerDegree) }

// Distance returns the metres between two points on a sphere, by the haversine formula.
func Distance(a, b Point) float64 {
	across := math.Sin((radians(b.Longitude) - radians(a.Longitude)) / 2)
	if across == 0 {
		return alongMeridian(a, b)
	}
	from, to := radians(a.Latitude), radians(b.Latitude)
	along := math.Sin((to - from) / 2)
	haversine := float64(along*along) + float64(math.Cos(from)*math.Cos(to)*across*across)
	return 2 * earthRadius * math.Asin(math.Sqrt(min(haversine, 1)))
}

func alongMeridian(a, b Point) float64 {
	return earthRadius * math.Abs(radians(b.Latitude)-radians(a.Latitude))
}

// An Area is a circle or a box around a point.
type Area struct {
	center                Point
	halfWidth, halfHeight float64
	radius                float64 // of a box, to its corners
	box                   bool
}

// Circle returns the area within some metres of a point.
func Circle(center Point, radius float64) Area { return Area{center, radius, radius, radius, false} }

// Box returns an area whose sides, in metres, run along the parallels and meridians.
func Box(center Point, width, height float64) Area {
	return Area{center, width / 2, height / 2, math.Hypot(width/2, height/2), true}
}

// Locate reports whether a point is in the area, and if so how many metres from its centre.
func (a Area) Locate(p Point) (distance float64, inside bool) {
	const margin = 1 + 1e-6 // far more than any rounding
	switch up := alongMeridian(p, a.center); {
	case up > a.halfHeight*margin: // which rules out many points without trigonometry
		return 0, false
	case a.box && (up > a.halfHeight || Distance(p, Point{a.center.Longitude, p.Latitude}) > a.halfWidth):
		return 0, false
	}
	distance = Distance(a.center, p)
	return distance, a.box || distance <= a.radius
}

// A Span is the scores from Min up to but not including Max.
type Span struct {
	Min, Max float64
}

// The steps east and north from a cell to itself and its neighbours. Their
// order, with the size of the cells, is the order of an unsorted reply in Redis.
var compass = [...]struct{ east, north int }{
	{0, 0}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1},
}

// UsualSpans is the most spans of an area that does not reach a pole: a cell and its neighbours.
const UsualSpans = len(compass)

// AppendSpans fills an empty slice with ranges of scores that cover the area.
func (a Area) AppendSpans(spans []Span) []Span {
	low, high := a.corners()
	home := cellOf(a.center, a.depth())
	if from, to := home.step(-1, -1).corner(0), home.step(1, 1).corner(1); home.depth > 1 &&
		(from.Longitude > low.Longitude || from.Latitude > low.Latitude || to.Longitude < high.Longitude || to.Latitude < high.Latitude) {
		home = cellOf(a.center, home.depth-1)
	}
	from, to := home.corner(0), home.corner(1)
	for _, way := range compass {
		needless := way.east < 0 && from.Longitude < low.Longitude || way.east > 0 && to.Longitude > high.Longitude ||
			way.north < 0 && from.Latitude < low.Latitude || way.north > 0 && to.Latitude > high.Latitude
		if span := home.step(way.east, way.north).span(); (!needless || home.depth == 1) && !slices.Contains(spans, span) {
			spans = append(spans, span)
		}
	}
	if high.Latitude >= 90 || low.Latitude <= -90 {
		// Over a pole an area has every longitude. Redis misses what is beyond the nine cells.
		spans = append(spans, gaps(spans)...)
	}
	return spans
}

// gaps returns the rest of the earth.
func gaps(spans []Span) (rest []Span) {
	const end = 1 << (2 * finest)
	from := 0.0
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return cmp.Compare(a.Min, b.Min) }) {
		rest, from = append(rest, Span{min(from, end), min(span.Min, end)}), span.Max
	}
	return append(rest, Span{min(from, end), end})
}

// depth returns that of a grid whose cells are about as large as the area.
func (a Area) depth() int {
	depth := -1
	for reach := a.radius; reach < halfEquator && depth < finest+2; reach *= 2 {
		depth++
	}
	// Cells narrow towards the poles.
	for _, latitude := range [...]float64{66, 80} {
		if math.Abs(a.center.Latitude) > latitude {
			depth--
		}
	}
	return max(1, min(depth, finest))
}

// corners returns the south-west and north-east of the area, which is widest in degrees on its poleward side.
func (a Area) corners() (low, high Point) {
	c := a.center
	up := a.halfHeight / earthRadius / radiansPerDegree
	across := a.halfWidth / earthRadius / math.Cos(radians(math.Abs(c.Latitude)+up)) / radiansPerDegree
	return Point{c.Longitude - across, c.Latitude - up}, Point{c.Longitude + across, c.Latitude + up}
}

// step returns a neighbour, going round the edges of the grid.
func (c cell) step(east, north int) cell {
	last := uint32(1)<<c.depth - 1
	if east != 0 {
		c.x = (c.x + uint32(east)) & last
	}
	if north != 0 {
		c.y = (c.y + uint32(north)) & last
	}
	return c
}

// corner returns the south-west for 0, and the north-east for 1.
func (c cell) corner(far uint32) Point {
	return Point{longitudes.edge(c.x+far, c.depth), latitudes.edge(c.y+far, c.depth)}
}

func (c cell) span() Span {
	shift := 2 * (finest - c.depth)
	return Span{float64(c.code() << shift), float64((c.code() + 1) << shift)}
}
