package main

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// serveBriefly starts a server and stops it cleanly.
func serveBriefly(t *testing.T, args ...string) (log string, err error) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, log, err = execute(ctx, append([]string{"serve", "--port", "0"}, args...)...)
	return log, err
}

func TestServeSavesAtACleanStopAndLoadsAtTheStart(t *testing.T) {
	dir := t.TempDir()
	_, err := serveBriefly(t, "--dir", dir)
	require.NoError(t, err)
	log, err := serveBriefly(t, "--dbfilename", filepath.Join(dir, "dump.rdb"), "--start-time", "Saved")
	require.NoError(t, err)
	assert.Contains(t, log, "msg=loaded")
}

func TestServeNamesWhatIsWrongWithItsFile(t *testing.T) {
	dir := t.TempDir()
	data, err := os.ReadFile("../../engine/rdb/testdata/redis-8.8.rdb")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "dump.rdb"), data, 0o600))
	for want, args := range map[string][]string{
		"--skip-unsupported":      {"--dir", dir},
		"--save":                  {"--appendonly", "yes"},
		"Invalid save parameters": {"--dir", dir, "--save", "60"},
		"make that folder":        {"--dir", filepath.Join(dir, "missing")},
		"dmup.rdb":                {"--dir", dir, "--dbfilename", "dmup.rdb", "--start-time", "saved"},
		"no file to load":         {"--start-time", "saved"},
		"not seconds":             {"--start-time", "1800000000"},
		"want saved":              {"--start-time", "yesterday"},
	} {
		_, err := serveBriefly(t, args...)
		assert.ErrorContains(t, err, want)
	}
	log, err := serveBriefly(t, "--dir", dir, "--skip-unsupported")
	require.NoError(t, err)
	assert.Contains(t, log, "2 of its records were skipped")
}
