// Package atomicfile replaces a file so that a crash or a full disk leaves either the old one or the new one, whole.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Write has fill write a temporary file, which is synced and then renamed. A file
// that is replaced keeps its permissions, and a new one is for its owner alone.
func Write(path string, fill func(io.Writer) error) error {
	dir := filepath.Dir(path)
	if err := replace(dir, path, fill); err != nil {
		return fmt.Errorf("%s is left as it was: %w", path, err)
	}
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync() // not every system can, and the file is whole either way
		_ = folder.Close()
	}
	return nil
}

func replace(dir, path string, fill func(io.Writer) error) error {
	temp, err := os.CreateTemp(dir, "temp-*.rdb")
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		_ = temp.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	err = fill(temp)
	if err == nil {
		err = temp.Sync()
	}
	err = errors.Join(err, temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}
