package acl

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/internal/spec"
)

var latest = Dialect{Version: spec.Latest}

// FuzzRules holds that bad rules change nothing, and that good ones are shown as rules that make the same user.
func FuzzRules(f *testing.F) {
	f.Add("on >a ~k* %R~r %W~r &c* +@read -get +config|get +select|0", "get k1")
	f.Add("nopass (+set %W~k*) (+@all ~x &y) -@all", "set k v get")
	f.Add("+@all -migrate allkeys resetchannels &a", "psubscribe a b")
	f.Add("+@all %R~a (+sort", "sort a store b")
	f.Add("+@all ~a #"+digestOf("a")+" <a", "xread streams a b 0 0")
	f.Fuzz(func(t *testing.T, rules, command string) {
		u := NewUser("u", latest)
		require.NoError(t, u.Apply([]string{"~first", "+ping", ">old"}, latest))
		before := u.Rules()
		if u.Apply(strings.Split(rules, " "), latest) != nil {
			require.Equal(t, before, u.Rules())
			return
		}
		again := NewUser("u", latest)
		require.NoError(t, again.Apply(u.Rules(), latest))
		words := strings.Split(command, " ")
		if cmd := spec.Latest.Find(words); spec.Latest.WellFormed(cmd, words) {
			require.Equal(t, u.Check(cmd, words), again.Check(cmd, words))
		}
	})
}

func TestACopyIsIndependent(t *testing.T) {
	u := NewUser("u", latest)
	require.NoError(t, u.Apply(strings.Fields(">a >b %R~k +get +set"), latest))
	copied, before := u, u.Rules()
	require.NoError(t, u.Apply(strings.Fields("<a %W~k -get"), latest))
	assert.Equal(t, before, copied.Rules())
}

func TestTooManyRulesAreRefused(t *testing.T) {
	u := NewUser("u", latest)
	assert.ErrorContains(t, u.Apply([]string{"(" + strings.Repeat("~k ", maxRules+1) + ")"}, latest), "more than 10000")
}

func TestTheLogCountsRecentRepeats(t *testing.T) {
	var l Log
	start, first, second := time.Unix(0, 0), Offence{Object: "a"}, Offence{Object: "b"}
	l.Add(first, "", start, 2)
	l.Add(second, "", start, 2)
	l.Add(first, "again", start.Add(time.Minute), 2)
	assert.Equal(t, Entry{first, 0, 2, start, start.Add(time.Minute), "again"}, l.Entries[0])
	l.Add(first, "", start.Add(time.Hour), 2)
	require.Len(t, l.Entries, 2)
	assert.Equal(t, []int64{2, 0}, []int64{l.Entries[0].ID, l.Entries[1].ID})
}
