package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/privacy"
)

// writeOutput is writeFile for the file that a flag names. If the flag was not
// given, what write writes is discarded.
func writeOutput(c *cli.Context, flag string, write func(io.Writer) error, inputs ...string) error {
	if !c.IsSet(flag) {
		return write(io.Discard)
	}
	return writeFile(c, flag, c.String(flag), write, inputs...)
}

// writeFile has write fill the file at path, which appears only when it is complete,
// and is gzipped if its name says so. A path that will not do is refused before
// write starts its work.
func writeFile(c *cli.Context, flag, path string, write func(io.Writer) error, inputs ...string) error {
	target, err := outputTarget(c, flag, path, inputs)
	if err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(target, renameio.WithTempDir(filepath.Dir(target)), renameio.WithPermissions(0o666&privacy.Mask(target, inputs...)), renameio.WithExistingPermissions())
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	defer file.Cleanup() //nolint:errcheck // it only removes a draft
	var w io.Writer = file
	finish := func() error { return nil }
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		zipped := gzip.NewWriter(file)
		w, finish = zipped, zipped.Close
	}
	if err := write(w); err != nil {
		return err
	}
	if err = finish(); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// outputTarget returns the file that path stands for, since a link is to stay a link.
// It refuses anything but a plain file, and also one of inputs, a file in a folder
// among them, or the file on standard input.
func outputTarget(c *cli.Context, flag, path string, inputs []string) (string, error) {
	existing, err := os.Stat(path)
	if path == "-" || err == nil && !existing.Mode().IsRegular() {
		return "", usagef("--%s %s is not a plain file; give a file's name", flag, path)
	}
	if existing == nil {
		return path, nil
	}
	target, err := filepath.EvalSymlinks(path)
	same := func(input os.FileInfo, err error) bool { return err == nil && os.SameFile(existing, input) }
	holds := func(input string) bool {
		return input != "" && (same(os.Stat(input)) || same(os.Stat(filepath.Join(input, filepath.Base(target)))))
	}
	stdin, redirected := c.App.Reader.(interruptible)
	if redirected && same(stdin.file.Stat()) || slices.ContainsFunc(inputs, holds) {
		return "", usagef("--%s %s is also an input; give it another name", flag, path)
	}
	return target, err
}
