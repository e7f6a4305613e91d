package clock

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90000": 90 * time.Second, "90S": 90 * time.Second, "1.5d": 36 * time.Hour, "1d12h": 36 * time.Hour,
		"65536d": 65536 * day, "106751d": 106751 * day,
	} {
		got, err := ParseDuration(text)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
		again, _ := ParseDuration(FormatMillis(want.Milliseconds()))
		assert.Equal(t, want, again, text)
	}
	for _, text := range []string{"", "d", "106752d", "106751d24h", "-1d", "1m2d", "1d2d", "soon"} {
		_, err := ParseDuration(text)
		assert.Error(t, err, text)
	}
}
