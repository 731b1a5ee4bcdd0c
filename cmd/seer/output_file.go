package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
	"github.com/urfave/cli/v2"
)

// createOutput starts the file that a flag names, which appears only when it is
// complete. It refuses to replace anything but a plain file, one of inputs, a
// file in a folder among them, or the file on standard input.
func createOutput(c *cli.Context, flag string, inputs ...string) (*renameio.PendingFile, error) {
	return createFile(c, flag, c.String(flag), inputs...)
}

// createFile is createOutput for a path that is made from the flag's value.
func createFile(c *cli.Context, flag, path string, inputs ...string) (*renameio.PendingFile, error) {
	if path == "" {
		return nil, usagef("--%s is empty", flag)
	}
	if existing, err := os.Stat(path); err == nil {
		if !existing.Mode().IsRegular() {
			return nil, usagef("--%s %s is not a plain file; give a file's name", flag, path)
		}
		same := func(input os.FileInfo, err error) bool { return err == nil && os.SameFile(existing, input) }
		holds := func(input string) bool {
			return input != "" && (same(os.Stat(input)) || same(os.Stat(filepath.Join(input, filepath.Base(path)))))
		}
		stdin, redirected := c.App.Reader.(interruptible)
		if redirected && same(stdin.file.Stat()) || slices.ContainsFunc(inputs, holds) {
			return nil, usagef("--%s %s is also an input; give it another name", flag, path)
		}
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return file, nil
}

// writeOutput has write fill the file that a flag names, as createOutput makes it,
// or nothing if the flag was not given. A path that will not do is refused before
// write starts its work.
func writeOutput(c *cli.Context, flag string, write func(io.Writer) error, inputs ...string) error {
	if !c.IsSet(flag) {
		return write(io.Discard)
	}
	file, err := createOutput(c, flag, inputs...)
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it only removes a draft
	if err := write(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
