package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

func TestABadConfigNamesTheSetting(t *testing.T) {
	for want, config := range map[string]engine.Config{"sweep 9": {Sweep: 9}, "rounding 9": {Rounding: 9}, "1970": {Start: time.Unix(-1, 0)}} {
		require.ErrorContains(t, config.Validate(), want)
		assert.PanicsWithError(t, config.Validate().Error(), func() { engine.New(config) })
	}
	assert.Equal(t, "9", engine.Sweep(9).String())
}

func TestNowStandsStillWithinAtomically(t *testing.T) {
	e := engine.NewChecked(t, engine.Config{})
	require.NoError(t, e.DB(0).Atomically(func(db *engine.DB) error {
		began := db.Now()
		for !time.Now().After(began.Add(time.Microsecond)) {
			require.Equal(t, began, e.Now())
		}
		assert.Equal(t, began, e.Now())
		return nil
	}))
}

func TestTheZeroTimeIsNoDeadlineAnywhere(t *testing.T) {
	db, zero := engine.NewChecked(t, engine.Config{}).DB(0), engine.At(time.Time{})
	require.NoError(t, db.Set("k", "v", engine.NoExpiry))
	_, err := db.HSet("h", engine.Pair{Name: "f"})
	require.NoError(t, err)

	var errs [6]error
	errs[0] = db.Set("k", "v", zero)
	_, errs[1] = db.Expire("k", zero, engine.Always)
	_, errs[2] = db.GetEx("k", zero)
	_, errs[3] = db.HExpire("h", zero, engine.Always, "f")
	_, errs[4] = db.HGetEx("h", zero, "f")
	_, errs[5] = db.HSetEx("h", zero, engine.Guard{}, engine.Pair{Name: "f"})
	for i, err := range errs {
		assert.ErrorIs(t, err, engine.ErrInvalidExpiry, i)
	}
	assert.Equal(t, 2, db.Exists("k", "h"))
}

func TestAndKeepsEveryGuard(t *testing.T) {
	db := engine.NewChecked(t, engine.Config{}).DB(0)
	require.NoError(t, db.Set("k", "a", engine.NoExpiry))
	guards := map[engine.Guard]bool{
		{}: true, engine.IfExists: true, engine.IfEqual("a"): true, engine.IfNotEqual("b"): true,
		engine.IfMissing: false, engine.IfEqual("c"): false, engine.IfNotEqual("a"): false,
	}
	for a, aHolds := range guards {
		for b, bHolds := range guards {
			for c, cHolds := range guards {
				for _, all := range []engine.Guard{a.And(b).And(c), a.And(b.And(c))} {
					held, err := db.SetIf("k", "a", engine.NoExpiry, all)
					require.NoError(t, err)
					require.Equal(t, aHolds && bHolds && cHolds, held, "%v %v %v", a, b, c)
				}
			}
		}
	}
}
