package cmdline

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/privacy"
	"github.com/seer-toolkit/seer/internal/table"
)

// FileKind is a kind of file that a command writes, known by how it starts. An
// output replaces only a file of its own kind.
type FileKind struct {
	name  string
	start *regexp.Regexp
}

// NewFileKind returns the kind of file that messages call name, and whose start matches a pattern.
func NewFileKind(name, start string) FileKind { return FileKind{name, regexp.MustCompile(start)} }

// CheckReplace returns an error unless the file at a flag's path, which open opens, is of this kind or empty.
func (k FileKind) CheckReplace(flag, path string, open func() (io.ReadCloser, error)) error {
	if existing, err := open(); err == nil {
		defer existing.Close()
		if k.matches(existing) {
			return nil
		}
	}
	return Usagef("--%s %s exists and is not %s; give another name, or delete the file first", flag, path, k.name)
}

func (k FileKind) matches(existing io.Reader) bool {
	const enough = 16 << 10
	file, err := table.Open("-", table.Options{Stdin: existing})
	if err != nil {
		return false
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, enough))
	return err == nil && len(head) == 0 || k.start.Match(head)
}

// WriteOutput is WriteFile for the file that a flag names. If the flag was not
// given, what write writes is discarded.
func WriteOutput(c *cli.Context, flag string, kind FileKind, write func(io.Writer) error, inputs ...string) error {
	if !c.IsSet(flag) {
		return write(io.Discard)
	}
	return WriteFile(c, flag, c.String(flag), kind, write, inputs...)
}

// WriteFile has write fill the file at path, which appears only when it is complete,
// and is gzipped if its name says so. An unusable path is refused before
// write starts its work.
func WriteFile(c *cli.Context, flag, path string, kind FileKind, write func(io.Writer) error, inputs ...string) error {
	target, err := outputTarget(c, flag, path, kind, inputs)
	if err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(target, renameio.WithTempDir(filepath.Dir(target)), renameio.WithPermissions(0o666&privacy.Mask(target, inputs...)), renameio.WithExistingPermissions())
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	defer file.Cleanup() //nolint:errcheck // it only removes a draft
	return Fill(file, path, write, file.CloseAtomicallyReplace)
}

// Fill has write fill the draft of the file at path, through gzip if its name says so. Only if that succeeds does it commit.
func Fill(draft io.Writer, path string, write func(io.Writer) error, commit func() error) error {
	finish := func() error { return nil }
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		zipped := gzip.NewWriter(draft)
		draft, finish = zipped, zipped.Close
	}
	if err := write(draft); err != nil {
		return err
	}
	err := finish()
	if err == nil {
		err = commit()
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// outputTarget returns path with links resolved, so that writing keeps a link.
// It refuses to replace an input, or anything but a plain file of the given kind.
func outputTarget(c *cli.Context, flag, path string, kind FileKind, inputs []string) (string, error) {
	existing, err := os.Stat(path)
	same := func(input os.FileInfo, err error) bool { return err == nil && os.SameFile(existing, input) }
	stdin, redirected := c.App.Reader.(interruptible)
	switch {
	case path == "-" || err == nil && !existing.Mode().IsRegular():
		return "", Usagef("--%s %s is not a plain file; give a file's name", flag, path)
	case existing == nil:
		return path, nil
	case redirected && same(stdin.file.Stat()), slices.ContainsFunc(inputs, func(input string) bool { return same(os.Stat(input)) }):
		return "", Usagef("--%s %s is also an input; give it another name", flag, path)
	}
	if err := kind.CheckReplace(flag, path, func() (io.ReadCloser, error) { return os.Open(path) }); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
