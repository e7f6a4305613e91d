package redisconf

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// read runs a command line among some files, and gives each directive as its place, its name and its quoted words.
func read(t *testing.T, files map[string]string, args ...string) (lines []string, err error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	line, err := ParseArgs(args)
	if err != nil {
		return nil, err
	}
	directives, err := line.Read(strings.NewReader(files["stdin"]))
	for _, d := range directives {
		lines = append(lines, filepath.ToSlash(fmt.Sprintf("%s %s %q", d.Place, d.Name, d.Words)))
	}
	return lines, err
}

func TestAFileReadsAsInRedis(t *testing.T) {
	lines, err := read(t, map[string]string{"a": "\uFEFFPORT 1\r\n\r\n  # it's a comment\r\n\tSave \"\"\nrequirepass 'A #b' \nlogfile \"\\x41 b\""}, "a")
	require.NoError(t, err)
	assert.Equal(t, []string{`a:1 port ["1"]`, `a:4 save [""]`, `a:5 requirepass ["A #b"]`, `a:6 logfile ["A b"]`}, lines)
}

func TestFlags(t *testing.T) {
	for want, args := range map[string][]string{
		`--save save ["900" "1"]; --PORT port ["1"]`:      {"--save", "900", "1", "--PORT", "1"},
		`--save save [""]; --frozen frozen []`:            {"--save", "", "--frozen"},
		`--save save []; --hz hz ["1"]`:                   {"--save", "--hz=1"},
		`--bind bind ["127.0.0.1" "-::1"]`:                {"--bind", "127.0.0.1", "-::1"},
		`--save save ["900" "1"]`:                         {"--save 900 1"},
		`--requirepass requirepass ["a \"b="]`:            {`--requirepass=a "b=`},
		`--requirepass requirepass ["it's"]`:              {"--requirepass", "it's"},
		`--requirepass requirepass ["--x"]; --hz hz []`:   {"--requirepass", "--x", "--hz"},
		`--requirepass requirepass ["-"]; --help help []`: {"--requirepass", "-", "-h"},
	} {
		lines, err := read(t, nil, args...)
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(lines, "; "))
	}
}

func TestTheOrderIsFileThenInputThenFlags(t *testing.T) {
	lines, err := read(t, map[string]string{"a": "hz 1", "stdin": "hz 2"}, "a", "--hz", "3", "-")
	require.NoError(t, err)
	assert.Equal(t, []string{`a:1 hz ["1"]`, `standard input:1 hz ["2"]`, `--hz hz ["3"]`}, lines)
}

func TestIncludesAreReadInPlaceAndUnderDir(t *testing.T) {
	lines, err := read(t, map[string]string{
		"main": "INCLUDE once\ninclude none/*\ndir d[1]\ninclude *.conf\ninclude [!b].conf\nhz 4", "once": "hz 1",
		"d[1]/b.conf": "hz 3", "d[1]/a.conf": "hz 2", "d[1]/.hidden.conf": "hz 9",
	}, "main", "--dir", "e")
	require.NoError(t, err)
	assert.Equal(t, []string{
		`once:1 hz ["1"]`, `main:3 dir ["d[1]"]`, `d[1]/a.conf:1 hz ["2"]`, `d[1]/b.conf:1 hz ["3"]`, `d[1]/a.conf:1 hz ["2"]`,
		`main:6 hz ["4"]`, `--dir dir ["d[1]/e"]`,
	}, lines)
}

func TestRefusalsNameTheirPlace(t *testing.T) {
	doubling := map[string]string{"a": "include 0", "40": ""}
	for i := range 40 {
		doubling[fmt.Sprint(i)] = strings.Repeat(fmt.Sprintln("include", i+1), 2)
	}
	for want, files := range map[string]map[string]string{
		"a:2: unbalanced quotes":                        {"a": "hz 1\nrequirepass \"hunter2"},
		"a:1: b:1: unbalanced quotes":                   {"a": "include b", "b": `requirepass "hunter2"x`},
		"a:1: cannot read the configuration file b":     {"a": "include b"},
		"cannot read the configuration file a":          {},
		"a:1: b:2: ./a would include itself":            {"a": "include b", "b": "\ninclude ./a"},
		"a:1: a would include itself":                   {"a": "include *"},
		"a:1: include takes one path":                   {"a": "include b c"},
		"a:1: syntax error in pattern":                  {"a": "include ["},
		"a is an RDB file":                              {"a": "REDIS0012"},
		"a is not text in UTF-8":                        {"a": "\xff\xfeh\x00z\x00"},
		"a:1: b: the configuration is larger than 4 MB": {"a": "include b", "b": strings.Repeat("#", maxBytes)},
		"there are more than 10000 settings and files":  doubling,
	} {
		_, err := read(t, files, "a")
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	_, err := read(t, map[string]string{"a[1]": "requirepass hunter2"}, "a[1]")
	assert.ErrorContains(t, err, "no file matches")
	for _, args := range [][]string{{"a", "b"}, {"-p", "1"}, {"redis://:hunter2@host"}, {""}} {
		_, err := read(t, nil, args...)
		assert.ErrorContains(t, err, "flags with two dashes")
	}
}

// quoted writes any bytes as one word of a file.
func quoted(word string) string {
	var b strings.Builder
	for _, c := range []byte(word) {
		fmt.Fprintf(&b, `\x%02x`, c)
	}
	return `"` + b.String() + `"`
}

// FuzzSyntax checks that line endings change nothing, and that what was read can be written and read back, as a file and as flags.
func FuzzSyntax(f *testing.F) {
	for _, seed := range []string{
		"port 1\n# c\n\nsave \"\"", "\uFEFFHZ\t1\r\n", "user a on >'p\\'q' (+get ~*)", "a\"b\\x4\" 'c'", "\"\" x", "\v#\f\"",
		"--save\n900\n1\n-\n--requirepass\n--x\n--a=b\n--port 1", "--\n--=\n-- \n-h",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line, _ := ParseArgs(strings.Split(text, "\n"))
		for _, d := range line.Flags {
			require.Regexp(t, `^--[\w.-]*$`, d.Place)
		}

		directives, err := parseText("f", text)
		fromWindows, windowsErr := parseText("f", strings.ReplaceAll(text, "\n", "\r\n"))
		require.Equal(t, err, windowsErr)
		require.Equal(t, directives, fromWindows)
		for _, d := range directives {
			written := quoted(d.Name)
			for _, word := range d.Words {
				written += " " + quoted(word)
			}
			inFile, err := parseText("f", written)
			require.NoError(t, err)
			inFlag, err := ParseArgs([]string{"--" + written})
			require.NoError(t, err)
			for _, again := range []Directive{inFile[0], inFlag.Flags[0]} {
				again.Place = d.Place
				require.Equal(t, d, again)
			}
		}
	})
}
