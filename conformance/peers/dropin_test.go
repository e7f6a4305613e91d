package peers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	_ "github.com/sellby-dev/sellby/server/sellbytest/miniredis" // so that a change to it outdates the cached results
)

const (
	theirMiniredis = "github.com/alicebob/miniredis/v2"
	ourMiniredis   = "github.com/sellby-dev/sellby/server/sellbytest/miniredis"
)

// dropInTests returns the source of the tests in ./dropin by path. As they stand, they run on miniredis.
func dropInTests(t *testing.T) map[string][]byte {
	paths, err := filepath.Glob("dropin/*_test.go")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	sources := map[string][]byte{}
	for _, path := range paths {
		sources[path], err = os.ReadFile(path)
		require.NoError(t, err)
	}
	return sources
}

func TestDropInTestsPassWithOnlyTheImportChanged(t *testing.T) {
	t.Parallel()
	dir, replacements := t.TempDir(), map[string]string{}
	for path, source := range dropInTests(t) {
		require.Contains(t, string(source), theirMiniredis)
		replacements[path] = filepath.Join(dir, filepath.Base(path))
		changed := bytes.Replace(source, []byte(theirMiniredis), []byte(ourMiniredis), 1)
		require.NoError(t, os.WriteFile(replacements[path], changed, 0o600))
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replacements})
	require.NoError(t, err)
	overlayPath := filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(overlayPath, overlay, 0o600))

	output, err := exec.CommandContext(t.Context(), "go", "test", "-timeout=1m", "-overlay", overlayPath, "./dropin").CombinedOutput()
	assert.NoError(t, err, "%s", output)
}

func TestDropInCoversOrListsEveryNameOfMiniredis(t *testing.T) {
	t.Parallel()
	doc, err := os.ReadFile("../../docs/miniredis.md")
	require.NoError(t, err)
	_, leftOut, _ := strings.Cut(string(doc), "## Left out")
	leftOut, _, _ = strings.Cut(leftOut, "\n## ")
	var tests []byte
	for _, source := range dropInTests(t) {
		tests = append(tests, source...)
	}

	theirs, ours := exportedAPI(t, theirMiniredis), exportedAPI(t, ourMiniredis)
	require.Contains(t, theirs, "RedisDB.Get")
	for name, want := range theirs {
		got, covered := ours[name]
		listed := strings.Contains(leftOut, "`"+name+"`")
		assert.NotEqual(t, covered, listed, "%s must be either covered or listed as left out", name)
		if covered {
			assert.Equal(t, want, got, "the type of %s", name)
			used := regexp.MustCompile(`\b` + name[strings.Index(name, ".")+1:] + `\b`).Match(tests)
			assert.True(t, used, "no test in ./dropin uses %s", name)
		}
	}
}

// exportedAPI returns the type of each exported name of a package, with its types' fields and methods.
func exportedAPI(t *testing.T, path string) map[string]string {
	pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		archive, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f={{.Export}}", path).Output()
		require.NoError(t, err)
		return os.Open(strings.TrimSpace(string(archive)))
	}).Import(path)
	require.NoError(t, err)

	api := map[string]string{}
	add := func(prefix string, object types.Object) {
		if object.Exported() {
			api[prefix+object.Name()] = shapeOf(object.Type(), pkg)
		}
	}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		add("", object)
		if _, isType := object.(*types.TypeName); !isType || !object.Exported() {
			continue
		}
		for _, receiver := range []types.Type{object.Type(), types.NewPointer(object.Type())} {
			for method := range types.NewMethodSet(receiver).Methods() {
				add(name+".", method.Obj())
			}
		}
		if record, ok := object.Type().Underlying().(*types.Struct); ok {
			for field := range record.Fields() {
				add(name+".", field)
			}
		}
	}
	return api
}

// shapeOf writes a type without the names of its parameters or of its own package.
func shapeOf(typ types.Type, pkg *types.Package) string {
	signature, ok := typ.(*types.Signature)
	if !ok {
		return strings.ReplaceAll(types.TypeString(typ, types.RelativeTo(pkg)), "interface{}", "any")
	}
	shapes := func(tuple *types.Tuple) (all []string) {
		for v := range tuple.Variables() {
			all = append(all, shapeOf(v.Type(), pkg))
		}
		return all
	}
	return fmt.Sprint(shapes(signature.Params()), signature.Variadic(), shapes(signature.Results()))
}
