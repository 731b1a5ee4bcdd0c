package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/urfave/cli/v2"

	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/gcs"   // gs://
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local" // paths with no scheme
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/s3"    // s3://

	"github.com/seer-toolkit/seer/internal/cmdline"
)

// maxDepth is how many levels of a folder in an object store are read. Beam can list only by pattern.
const maxDepth = 8

// isRemote reports whether a path is a URL, such as that of an object store.
func isRemote(path string) bool { return strings.Index(path, "://") > 0 }

var stores perProcess[filesystem.Interface]

// storeOf returns the Beam file system of a path.
func storeOf(path string) (filesystem.Interface, error) {
	scheme := ""
	if isRemote(path) {
		scheme, _, _ = strings.Cut(path, "://")
	}
	return stores.get(scheme, func() (filesystem.Interface, error) {
		store, err := filesystem.New(context.Background(), path) // it outlives any one step
		if err != nil {
			return nil, fmt.Errorf("%s: no file system is known as %s://; there are gs://, s3:// and plain paths", path, scheme)
		}
		return store, nil
	})
}

// list returns the files that a pattern matches, in the order of their names.
func list(ctx context.Context, pattern string) ([]string, error) {
	store, err := storeOf(pattern)
	if err != nil {
		return nil, err
	}
	names, err := store.List(ctx, pattern)
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", pattern, err)
	}
	slices.Sort(names)
	return names, nil
}

// expand puts the files that a pattern matches in its place. It must match some.
func expand(ctx context.Context, paths []string) (all []string, err error) {
	for _, path := range paths {
		matches := []string{path}
		if _, missing := os.Stat(path); missing != nil && strings.ContainsAny(path, "*?[") {
			if matches, err = list(ctx, path); err != nil {
				return nil, err
			} else if len(matches) == 0 {
				return nil, fmt.Errorf("%s matches no file", path)
			}
		}
		all = append(all, matches...)
	}
	return all, nil
}

// downloads keeps private local copies of files in object stores, so that seer's own readers can read
// them. A copy's path is the folder, and then its URL. The zero downloads has none. It must be closed.
type downloads struct{ folder string }

// fetch returns the local path of a file or a folder, which it first copies if it is remote.
func (d *downloads) fetch(ctx context.Context, path string) (_ string, err error) {
	if !isRemote(path) {
		return path, nil
	}
	if d.folder == "" {
		if d.folder, err = os.MkdirTemp("", "seer-beam-"); err != nil {
			return "", err
		}
	}
	names, err := filesAt(ctx, path)
	for i := 0; i < len(names) && err == nil; i++ {
		if err = d.copy(ctx, names[i]); err != nil {
			err = fmt.Errorf("copying %s to a temporary folder (TMPDIR says where): %w", names[i], err)
		}
	}
	return d.folder + "/" + path, err
}

// filesAt returns the remote file of this name, or else those below it.
func filesAt(ctx context.Context, path string) (names []string, err error) {
	store, err := storeOf(path)
	if err != nil {
		return nil, err
	}
	if _, err := store.Size(ctx, path); err == nil && !strings.HasSuffix(path, "/") {
		return []string{path}, nil
	}
	for depth := 1; depth <= maxDepth; depth++ {
		level, err := list(ctx, strings.TrimSuffix(path, "/")+strings.Repeat("/*", depth))
		if err != nil {
			return nil, err
		}
		names = append(names, slices.DeleteFunc(level, func(name string) bool { return strings.HasSuffix(name, "/") })...)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s: no such file or folder", path)
	}
	return names, nil
}

func (d *downloads) copy(ctx context.Context, name string) error {
	if !filepath.IsLocal(name) {
		return errors.New("its name leads out of the folder")
	}
	store, err := storeOf(name)
	if err != nil {
		return err
	}
	from, err := store.OpenRead(ctx, name)
	if err != nil {
		return err
	}
	defer from.Close()
	local := filepath.Join(d.folder, name)
	if err := os.MkdirAll(filepath.Dir(local), 0o700); err != nil {
		return err
	}
	to, err := os.Create(local)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// fetchFlags points those of the named flags that have a remote path to its copy.
func (d *downloads) fetchFlags(c *cli.Context, flags ...string) error {
	for _, name := range flags {
		if !isRemote(c.String(name)) {
			continue
		}
		local, err := d.fetch(c.Context, c.String(name))
		if err != nil {
			return err
		}
		if err := c.Set(name, local); err != nil {
			return err
		}
	}
	return nil
}

// withURLs returns a text with the URL in place of each copy's path.
func (d *downloads) withURLs(text string) string {
	if d.folder == "" {
		return text
	}
	pieces := strings.Split(text, d.folder+"/")
	for i, piece := range pieces[1:] {
		scheme, rest, _ := strings.Cut(piece, ":/") // a path that was cleaned has lost a slash
		pieces[i+1] = scheme + "://" + strings.TrimPrefix(rest, "/")
	}
	return strings.Join(pieces, "")
}

// withURLsEach is withURLs for each of some texts, in place.
func (d *downloads) withURLsEach(texts []string) []string {
	for i, text := range texts {
		texts[i] = d.withURLs(text)
	}
	return texts
}

// close deletes the copies, and makes an error that names one name its URL.
func (d *downloads) close(err *error) {
	if *err != nil && d.withURLs((*err).Error()) != (*err).Error() {
		*err = errors.New(d.withURLs((*err).Error()))
	}
	*err = errors.Join(*err, os.RemoveAll(d.folder))
}

// publish is cmdline.WriteFile for any path. In an object store too, the file appears only when it is complete.
func publish(c *cli.Context, flag, path string, kind cmdline.FileKind, write func(io.Writer) error, inputs ...string) error {
	if !isRemote(path) {
		return cmdline.WriteFile(c, flag, path, kind, write, inputs...)
	}
	store, err := storeOf(path)
	if err != nil {
		return err
	}
	if slices.Contains(inputs, path) {
		return cmdline.Usagef("--%s %s is also an input; give it another name", flag, path)
	}
	if _, missing := store.Size(c.Context, path); missing == nil {
		if err := kind.CheckReplace(flag, path, func() (io.ReadCloser, error) { return store.OpenRead(c.Context, path) }); err != nil {
			return err
		}
	}
	// Close would commit whatever has been written, so an upload that fails is cancelled instead.
	ctx, cancel := context.WithCancel(c.Context)
	defer cancel()
	upload, err := store.OpenWrite(ctx, path)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return cmdline.Fill(upload, path, write, upload.Close)
}
