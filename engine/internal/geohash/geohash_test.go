package geohash

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func anyPoint(rng *rand.Rand) Point {
	return Point{(2*rng.Float64() - 1) * MaxLongitude, (2*rng.Float64() - 1) * MaxLatitude}
}

func TestAScoreKeepsAPointToWithinAMetre(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		p := anyPoint(rng)
		stored := Decode(Score(p))
		require.Less(t, Distance(p, stored), 1.0, p)
		require.Equal(t, Score(p), Score(stored), p)
	}
}

func TestAnyScoreIsAPoint(t *testing.T) {
	for _, score := range []float64{math.Inf(-1), -1, 0, 0.5, 1 << 60, 1e300, math.Inf(1)} {
		p := Decode(score)
		assert.LessOrEqual(t, math.Abs(p.Longitude), float64(MaxLongitude))
		assert.LessOrEqual(t, math.Abs(p.Latitude), MaxLatitude)
	}
}

func TestSpansCoverTheAreaOnce(t *testing.T) {
	rng, inside := rand.New(rand.NewPCG(1, 2)), 0
	for range 20000 {
		center, size := anyPoint(rng), math.Pow(10, 1+6.5*rng.Float64())
		area := Circle(center, size)
		if rng.IntN(2) == 0 {
			area = Box(center, 2*size*rng.Float64(), 2*size)
		}
		spans, reach := area.AppendSpans(nil), size/earthRadius/radiansPerDegree
		for range 20 {
			east, north := reach*(2*rng.Float64()-1)/math.Cos(radians(center.Latitude)), reach*(2*rng.Float64()-1)
			p := Point{math.Remainder(center.Longitude+east, 360), center.Latitude + north}
			if _, ok := area.Locate(Decode(Score(p))); !ok || math.Abs(p.Latitude) >= MaxLatitude {
				continue
			}
			covers := 0
			for _, span := range spans {
				if span.Min <= Score(p) && Score(p) < span.Max {
					covers++
				}
			}
			inside++
			if covers != 1 {
				t.Errorf("%+v covers %v %d times", area, p, covers)
			}
		}
	}
	assert.Greater(t, inside, 100000)
}
