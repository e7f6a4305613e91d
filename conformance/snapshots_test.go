package conformance

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/conformance/internal/grammar"
	"github.com/sellby-dev/sellby/conformance/reference"
)

// fill replaces the data with the results of random commands, and with values past the sizes of the small encodings.
func (s *store) fill(g *grammar.Grammar, seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 0))
	writes := s.promptWrites()
	commands := [][]string{{"FLUSHALL"}}
	for _, family := range []string{"strings", "hashes", "lists", "sets", "zsets", "streams", "streams", "streams"} {
		for range 60 {
			for _, words := range g.Draw(rng, g.Families[family]) {
				if writes(words) && !incomparable(words) {
					commands = append(commands, withKeysOf(family, words))
				}
			}
		}
	}
	for i := range rng.IntN(200) {
		n, text := fmt.Sprint(int64(rng.Uint64())>>rng.IntN(64)), fmt.Sprint(i, strings.Repeat("x", rng.IntN(1<<rng.IntN(14))))
		commands = append(commands, []string{"RPUSH", "long list", n, text}, []string{"SADD", "integers", n}, []string{"SADD", "texts", text},
			[]string{"ZADD", "scores", fmt.Sprint(rng.NormFloat64()), text}, []string{"HSET", "fields", text, n},
			[]string{"HPEXPIRE", "fields", fmt.Sprint(1000 + i), "FIELDS", "1", text[:1]},
			[]string{"XADD", "log", fmt.Sprint(1+i*i*i, "-", rng.Uint64()), fmt.Sprint("f", i%3/2), text, "n", n})
	}
	for batch := range slices.Chunk(commands, 50) {
		s.pipeline(batch...)
	}
	s.do("XADD", "log", "*", "at the size where servers differ", strings.Repeat("x", 16378))
}

// withKeysOf keeps the families from meeting in the same few keys.
func withKeysOf(family string, words []string) []string {
	for i, word := range words {
		if len(word) == len("k1") && word[0] == 'k' {
			words[i] = family + word
		}
	}
	return words
}

// carry checks that data arrives whole, by file and by payload.
func carry(t *testing.T, from, to *store, full bool) {
	require.Equal(t, "OK", from.do("SAVE").Text)
	require.NoError(t, to.load(t, from.file))
	want := from.picture(full)
	require.NotEmpty(t, want)
	assertSameData(t, want, to.picture(full), "by file")

	to.do("FLUSHALL")
	from.eachKey(func(db, key string) {
		ttl := strings.Replace(from.do("PTTL", key).Text, "-1", "0", 1)
		to.do("SELECT", db)
		require.Equal(t, "OK", to.do("RESTORE", key, ttl, from.do("DUMP", key).Text).Text, key)
	})
	assertSameData(t, want, to.picture(full), "by payload")
}

func assertSameData(t *testing.T, want, got map[string]string, how string) {
	assert.Len(t, got, len(want), how)
	for key := range want {
		if want[key] != got[key] {
			t.Errorf("%s, %q differs:\n  want %.1500s\n  got  %.1500s", how, key, want[key], got[key])
		}
	}
}

func TestRandomDataSurvivesBothWays(t *testing.T) {
	g, err := grammar.Load("grammar")
	require.NoError(t, err)
	programs := append([]string{reference.Redis(t)}, filepath.SplitList(os.Getenv("SELLBY_OLD_REDIS"))...)
	for _, program := range programs {
		banner, err := exec.Command(program, "--version").Output()
		require.NoError(t, err)
		_, version, _ := strings.Cut(string(banner), " v=")
		version = version[:len("8.8")]
		t.Run(version, func(t *testing.T) {
			redis, sellby := realStore(t, program, version), sellbyStore(t, version)
			for seed := range *programsFlag / 300 {
				redis.fill(g, *seedFlag+seed)
				carry(t, redis, sellby, true)
				sellby.fill(g, *seedFlag+seed)
				carry(t, sellby, redis, true)
				output, err := exec.Command(strings.Replace(program, "redis-server", "redis-check-rdb", 1), sellby.file).CombinedOutput()
				require.NoError(t, err, "%s", output)
			}
		})
	}
}

func TestRandomDataArrivesFromValkey(t *testing.T) {
	program := os.Getenv("SELLBY_VALKEY")
	if program == "" {
		t.Skip("SKIPPED: $SELLBY_VALKEY does not name valkey-server")
	}
	g, err := grammar.Load("grammar")
	require.NoError(t, err)
	valkey, sellby := realStore(t, program, ""), sellbyStore(t, "")
	for seed := range *programsFlag / 300 {
		valkey.fill(g, *seedFlag+seed)
		carry(t, valkey, sellby, false)
	}
}

func TestRedisMigratesKeysIntoSellby(t *testing.T) {
	redis, sellby := realStore(t, reference.Redis(t), ""), sellbyStore(t, "")
	redis.do("SET", "ticket", "41", "PX", "70000")
	redis.do("HSETEX", "login", "PX", "40000", "FIELDS", "1", "otp", "7731")
	want := redis.picture(true)
	host, port, err := net.SplitHostPort(sellby.addr)
	require.NoError(t, err)
	require.Equal(t, "OK", redis.do("MIGRATE", host, port, "", "0", "5000", "KEYS", "ticket", "login").Text)
	assert.Equal(t, want, sellby.picture(true))
}

// Whatever Redis loads must give the same data here.
func TestFilesFromElsewhere(t *testing.T) {
	files, err := filepath.Glob(os.Getenv("SELLBY_RDB_FILES"))
	require.NoError(t, err)
	if len(files) == 0 {
		t.Skip("SKIPPED: $SELLBY_RDB_FILES is no pattern that matches files")
	}
	sellby, same := sellbyStore(t, ""), 0
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			redis, ours := realStore(t, reference.Redis(t), ""), sellby.load(t, file)
			if redis.load(t, file) != nil {
				t.Skipf("Redis refuses it, and the error of sellby is: %v", ours)
			}
			require.NoError(t, ours)
			assertSameData(t, redis.picture(true), sellby.picture(true), "by file")
			assert.Len(t, sellby.do("FUNCTION", "LIST").Items, len(redis.do("FUNCTION", "LIST").Items))
			if !t.Failed() {
				same++
			}
		})
	}
	t.Logf("%d of %d files give the same data", same, len(files))
}

// A change that is not counted would be lost at a crash, since no save point would ever be reached.
func TestWhateverChangesTheFileCountsAsAChange(t *testing.T) {
	g, err := grammar.Load("grammar")
	require.NoError(t, err)
	s, rng := sellbyStore(t, ""), rand.New(rand.NewPCG(*seedFlag, 0))
	writes := s.promptWrites()
	for _, family := range []string{"strings", "hashes", "lists", "sets", "zsets", "streams", "streams", "streams", "streams"} {
		s.do("FLUSHALL")
		file, changes := s.image(), s.changes()
		for range *programsFlag / 2 {
			for _, words := range g.Draw(rng, g.Families[family]) {
				if !writes(words) {
					continue
				}
				s.do(words...)
				fileBefore, changesBefore := file, changes
				file, changes = s.image(), s.changes()
				require.True(t, file == fileBefore || changes != changesBefore, "%q", words)
			}
		}
	}
}
