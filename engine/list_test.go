package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sellby-dev/sellby/engine"
)

func TestListAndSetResultsOutliveChanges(t *testing.T) {
	e := engine.NewChecked(t, engine.Config{})
	db := e.DB(0)
	_, _ = db.RPush("l", "a", "b", "c")
	_, _ = db.SAdd("s", "a", "b")

	first, _ := db.LIndex("l", 0)
	elements, _ := db.LRange("l", 0, -1)
	sorted, _ := db.Sort("l", engine.SortOptions{Alpha: true, Limited: true, Count: 1})
	last, _ := db.RPop("l")
	members, _ := db.SMembers("s")
	common, _ := db.SInter("s")
	_, _ = db.RPush("l", "z")
	_ = db.LSet("l", 0, "z")
	_, _ = db.SRem("s", "a")

	assert.Equal(t, []string{"a", "a", "c"}, []string{first, sorted[0].Text, last})
	assert.Equal(t, []string{"a", "b", "c"}, elements)
	assert.Equal(t, []string{"a", "b", "a", "b"}, append(members, common...))
}

func TestAddingNothingCreatesNoListOrSet(t *testing.T) {
	e := engine.NewChecked(t, engine.Config{})
	for _, add := range []func(string, ...string) (int, error){e.DB(0).LPush, e.DB(0).SAdd} {
		n, err := add("k")
		assert.NoError(t, err)
		assert.Zero(t, n+e.DB(0).Len())
	}
}
