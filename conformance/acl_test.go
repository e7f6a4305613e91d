package conformance

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/conformance/internal/grammar"
	"github.com/sellby-dev/sellby/engine"
)

var (
	// The first words of a user, so that most commands get as far as their keys.
	firstRules = []string{"+@all", "+@all", "+@all", "+@read", "+@write", "-@all"}
	otherRules = strings.Fields(`~k1 ~k[12] ~k? ~* %R~k1 %R~k* %W~k2 %W~k* %RW~k3 %w~k1 allkeys resetkeys
		&a &[a-c] &k* &* resetchannels -@all +@all +select|1 -select -config|set +object -object|encoding +xinfo|stream
		on off nopass resetpass clearselectors +nosuch -@nosuch %X~k ) #abc -sync`)
	otherCommands = [][]string{
		{"PUBLISH", "a", "1"}, {"SPUBLISH", "d", "1"}, {"SUBSCRIBE", "a", "b"}, {"PSUBSCRIBE", "k*"}, {"PSUBSCRIBE", "a", "k1*"},
		{"SSUBSCRIBE", "k1"}, {"UNSUBSCRIBE", "e"}, {"SELECT", "1"}, {"SELECT", "2"}, {"CONFIG", "SET", "a", "b"}, {"CONFIG", "GET", "a"}, {"AUTH", "a"},
	}
)

func pick[T any](rng *rand.Rand, choices []T) T { return choices[rng.IntN(len(choices))] }

// drawRules draws rules about the categories and about some of the commands.
func drawRules(rng *rand.Rand, categories []string, commands [][]string) []string {
	rules := []string{pick(rng, firstRules)}
	for range rng.IntN(6) {
		switch sign := pick(rng, []string{"+", "-"}); rng.IntN(5) {
		case 0:
			rules = append(rules, sign+"@"+pick(rng, categories))
		case 1:
			rules = append(rules, sign+pick(rng, commands)[0])
		default:
			rules = append(rules, pick(rng, otherRules))
		}
	}
	return rules
}

// hasLooseCount picks out a word that Redis may take for a number of keys here, though the command itself refuses it.
func hasLooseCount(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains([]string{" 1", "+1", "01", "1.5"}, word) })
}

// storesTwice picks out a command of which Redis checks the first destination, though it writes to the last.
func storesTwice(words []string) bool {
	isStore := func(word string) bool { return strings.HasPrefix(strings.ToUpper(word), "STORE") }
	first := slices.IndexFunc(words, isStore)
	return first >= 0 && slices.ContainsFunc(words[first+1:], isStore)
}

// TestDifferentialACL gives a user random rules, and compares how they are shown and what they permit.
func TestDifferentialACL(t *testing.T) {
	g, err := grammar.Load("grammar")
	require.NoError(t, err)
	families := slices.Sorted(maps.Keys(g.Families))
	redis, sellby := realRedis(t), inProcess(t, engine.Config{})
	defer func() { assert.NoError(t, sellby.stop()) }()
	both, categories := pair{redis.connect(3), sellby.connect(3)}, texts(redis.control.do("ACL", "CAT"))
	// With a bad number of keys, Redis checks none and then refuses the command. sellby checks those that it can find.
	hasBadCount := func(words []string) bool {
		return strings.HasPrefix(redis.control.do(append([]string{"COMMAND", "GETKEYS"}, words...)...).Text, "ERR Invalid arguments")
	}
	for seed := *seedFlag; seed < *seedFlag+*programsFlag; seed++ {
		rng := rand.New(rand.NewPCG(seed, 1))
		commands := [][]string{pick(rng, otherCommands), pick(rng, otherCommands)}
		for range 20 {
			commands = append(commands, g.Draw(rng, g.Families[pick(rng, families)])...)
		}
		commands = slices.DeleteFunc(commands, hasLooseCount)
		commands = slices.DeleteFunc(commands, storesTwice)
		commands = slices.DeleteFunc(commands, hasBadCount)
		rules := drawRules(rng, categories, commands)
		for range rng.IntN(3) {
			rules = append(rules, "("+strings.Join(drawRules(rng, categories, commands), " ")+")")
		}
		program := [][]string{{"ACL", "SETUSER", "u", "reset", ">a"}, append([]string{"ACL", "SETUSER", "u"}, rules...), {"ACL", "GETUSER", "u"}}
		for _, words := range commands {
			program = append(program, append([]string{"ACL", "DRYRUN", "u"}, words...))
		}
		c := new(comparison)
		c.run(both, program)
		require.Nil(t, c.first, "-seed %d, with the rules %q", seed, rules)
	}
}

func TestRulesMayNameEveryCommandOfRedis(t *testing.T) {
	redis, sellby := realRedis(t), inProcess(t, engine.Config{})
	defer func() { assert.NoError(t, sellby.stop()) }()
	for _, name := range texts(redis.control.do("COMMAND", "LIST")) {
		assert.Equal(t, "OK", sellby.control.do("ACL", "SETUSER", "u", "-"+name).Text)
	}
}
