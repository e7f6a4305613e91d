package conformance

import (
	"bytes"
	"go/build"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const modulePath = "github.com/sellby-dev/sellby/"

// layers runs from the top down. A folder takes in those beneath it that are not listed themselves.
var layers = [][]string{
	{"conformance"},
	{"cmd", "server/sellbytest"},
	{"server"},
	{"server/internal/session"},
	{"server/internal/command", "server/internal/config", "server/internal/acl"},
	{"server/internal/spec", "server/internal/script", "server/internal/pubsub", "server/internal/tracking", "server/internal"},
	{"server/resp", "server/internal/lua"},
	{"engine/frontend"},
	{"engine"},
	{"engine/internal/keyspace"},
	{"engine/rdb", "engine/sweepmodel"},
	{"engine/internal"},
	{"engine/clock", "engine/glob", "engine/number"},
	{"engine/view"},
}

// barred lists what a package must not import though it is beneath it.
var barred = map[string]string{
	"engine":                  "/engine/internal/table$", // the data types reach keys only through the TTL core
	"server/internal/command": "/server/internal/(script|pubsub|tracking|fault)$",
	"cmd/sellby":              "/engine/frontend$",
}

// layerOf returns the listed folder that holds a package, and how far down it is.
func layerOf(t *testing.T, pkg string) (folder string, depth int) {
	for folder = pkg; folder != "."; folder = path.Dir(folder) {
		depth = slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folder) })
		if depth >= 0 {
			return folder, depth
		}
	}
	require.Fail(t, "a package is in no layer", pkg)
	return "", 0
}

func TestImportsRunOneWay(t *testing.T) {
	imports := 0
	require.NoError(t, fs.WalkDir(os.DirFS(".."), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); dir != "." && name[0] == '.' || name == "node_modules" {
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(path.Join("..", dir), 0) // a folder without Go has no imports
		for _, imported := range pkg.Imports {
			if pattern, ok := barred[dir]; ok {
				assert.NotRegexp(t, pattern, imported, dir)
			}
			from, fromDepth := layerOf(t, dir)
			if own, ok := strings.CutPrefix(imported, modulePath); ok {
				imports++
				to, toDepth := layerOf(t, own)
				assert.True(t, from == to || fromDepth < toDepth, "%s imports %s", dir, own)
			} else if strings.HasPrefix(dir, "engine") {
				assert.NotRegexp(t, `^net\b|redcon|redis`, imported, "%s must know nothing of sockets or RESP", dir)
			}
		}
		return nil
	}))
	assert.NotZero(t, imports)
}

// An importer compiles each generic type that the engine's declarations lead to, which for these trees takes over a second.
func TestImportersDoNotCompileTheTreesOfStreams(t *testing.T) {
	path, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f={{.Export}}", "../server").Output()
	require.NoError(t, err)
	archive, err := os.ReadFile(strings.TrimSpace(string(path)))
	require.NoError(t, err)
	assert.Zero(t, bytes.Count(archive, []byte("tidwall/btree.(*")))
}
