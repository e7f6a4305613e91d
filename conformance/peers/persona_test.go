package peers

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/conformance/reference"
	"github.com/sellby-dev/sellby/server/resp"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

// A pair is real Redis, and a sellby that poses as it.
type pair struct{ redis, sellby client }

// outcome is the text of an error, or else only the word that there was none.
func outcome(r resp.Reply) string {
	if r.Kind == resp.Error {
		return r.Text
	}
	return "accepted"
}

// agree checks that both accept a command, or refuse it with the same text.
func (p pair) agree(t *testing.T, words ...string) {
	t.Helper()
	if want, got := outcome(p.redis.do(words...)), outcome(p.sellby.do(words...)); got != want {
		t.Errorf("%q\n Redis: %s\nsellby: %s", words, want, got)
	}
}

// agreeOnFile checks each command in a file of testdata.
func (p pair) agreeOnFile(t *testing.T, name string) {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		if words := split(strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n")); len(words) > 0 && words[0] != "#" {
			p.agree(t, words...)
		}
	}
}

// commandNames lists every command and subcommand of Redis that sellby has.
func commandNames(t *testing.T) (names [][]string) {
	for _, name := range connect(t, sellbytest.Start(t).Addr()).say("COMMAND LIST").Items {
		if words := strings.Split(name.Text, "|"); words[0] != "sellby" && words[0] != "debug" {
			names = append(names, words)
		}
	}
	require.NotEmpty(t, names)
	return names
}

// agreeOnQueueing tries every command with each number of different arguments, in a transaction so that none runs.
// It leaves out the commands and subcommands named.
func (p pair) agreeOnQueueing(t *testing.T, except ...string) {
	arguments := strings.Fields("2 3 4 5 6 7 8 9")
	except = append(except, "multi", "exec", "discard", "watch", "quit", "reset")
	for _, name := range commandNames(t) {
		if slices.Contains(except, name[0]) || slices.Contains(except, strings.Join(name, " ")) {
			continue
		}
		p.agree(t, "MULTI")
		for n := range len(arguments) + 1 {
			p.agree(t, slices.Concat(name, arguments[:n])...)
		}
		p.agree(t, "DISCARD")
	}
}

// checkedOtherwise lists what a version checks at another moment than Redis 8.8, which personas do not imitate.
var checkedOtherwise = map[string][]string{
	"6.2": strings.Fields("acl client cluster command config latency memory module object pubsub save script shutdown slowlog xgroup xinfo"),
	"7.0": {"command getkeys", "command getkeysandflags"},
}

func TestVersions(t *testing.T) {
	programs := filepath.SplitList(os.Getenv("SELLBY_OLD_REDIS"))
	if len(programs) == 0 {
		reference.Missing(t, "a list like PATH of older redis-server programs, in $SELLBY_OLD_REDIS,")
	}
	for _, program := range append(programs, reference.Redis(t)) {
		version := regexp.MustCompile(`v=(\d+\.\d+)`).FindStringSubmatch(run(t, "", program, "--version"))[1]
		t.Run(version, func(t *testing.T) {
			p := pair{connect(t, reference.Start(t, program)), connect(t, sellbytest.Start(t, sellbytest.RedisVersion(version)).Addr())}
			assert.Contains(t, p.sellby.say("INFO server").Text, "redis_version:"+version+".")
			p.agreeOnQueueing(t, checkedOtherwise[version]...)
			p.agreeOnFile(t, "versions.txt")
			assert.Equal(t, p.redis.do("EVAL", "#!lua\nreturn 1", "0").Kind, p.sellby.do("EVAL", "#!lua\nreturn 1", "0").Kind)
			p.agreeOnSubcommands(t)
		})
	}
}

// agreeOnSubcommands covers Redis 6.2, which looks at a subcommand only when it runs.
func (p pair) agreeOnSubcommands(t *testing.T) {
	for _, name := range commandNames(t) {
		if len(name) == 1 || name[1] == "help" || name[0] == "cluster" { // which has no help outside a cluster
			continue
		}
		inHelp := func(line resp.Reply) bool { return strings.HasPrefix(line.Text+" ", strings.ToUpper(name[1])+" ") }
		if slices.ContainsFunc(p.redis.do(name[0], "HELP").Items, inHelp) {
			assert.True(t, slices.ContainsFunc(p.sellby.do(name[0], "HELP").Items, inHelp), name)
		} else {
			p.agree(t, name...)
		}
	}
}

func TestReplica(t *testing.T) {
	program := reference.Redis(t)
	master := reference.Start(t, program, "--repl-diskless-sync-delay", "0")
	p := pair{connect(t, reference.Start(t, program, "--replicaof", strings.Replace(master, ":", " ", 1))),
		connect(t, sellbytest.Start(t, sellbytest.Replica()).Addr())}
	eventually(t, func() bool { return strings.Contains(p.redis.say("INFO replication").Text, "master_link_status:up") })
	for _, c := range []client{p.redis, p.sellby} {
		assert.Equal(t, "slave", c.say("ROLE").Items[0].Text)
		assert.Contains(t, c.say("INFO replication").Text, "role:slave\r\n")
	}
	p.agreeOnQueueing(t)
	p.agreeOnFile(t, "replica.txt")
}

func TestCluster(t *testing.T) {
	p := pair{connect(t, redisCluster(t).addr), connect(t, sellbytest.Start(t, sellbytest.Cluster()).Addr())}
	for _, line := range []string{"CLUSTER SLOTS", "CLUSTER SHARDS", "CLUSTER NODES", "CLUSTER MYID"} {
		assert.Equal(t, shape(p.redis.say(line)), shape(p.sellby.say(line)), line)
	}
	for _, key := range []string{"", "key", "{user}:1", "a{}{b}", "a{{b}}", "}{", "\xff\x00"} {
		assert.Equal(t, p.redis.do("CLUSTER", "KEYSLOT", key), p.sellby.do("CLUSTER", "KEYSLOT", key), key)
	}
	p.agreeOnQueueing(t, "msetex") // in which Redis finds keys even if a value is missing
	p.agreeOnFile(t, "cluster.txt")
}

// shape gives the kinds in a reply, without their values.
func shape(r resp.Reply) string {
	text := string(r.Kind)
	for _, item := range r.Items {
		text += "(" + shape(item) + ")"
	}
	return text
}
