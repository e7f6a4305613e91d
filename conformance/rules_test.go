package conformance

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A rule is checked by a case with @rules or, where no conversation can show it, by a Go test with a comment.
func TestEveryRuleIsChecked(t *testing.T) {
	project := os.DirFS("..")
	numbers := func(path, pattern string) (found []string) {
		text, err := fs.ReadFile(project, path)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
			found = append(found, match[1])
		}
		return found
	}
	checked := map[string]bool{}
	check := func(rules []string) {
		for _, rule := range rules {
			checked[rule] = true
		}
	}
	require.NoError(t, fs.WalkDir(project, ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, "/node_modules") {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, "_test.go") {
			check(numbers(path, `// Rule (\d+)\.`))
		}
		return err
	}))
	for _, f := range loadFiles(t, allCases) {
		for _, c := range f.Cases {
			check(c.Rules)
		}
	}
	for _, rule := range numbers("docs/semantics.md", `(?m)^(\d+)\. `) {
		assert.True(t, checked[rule], "nothing checks rule %s", rule)
		delete(checked, rule)
	}
	assert.Empty(t, checked, "these rules do not exist")
}
