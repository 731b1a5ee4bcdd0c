package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/s2"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/parallel"
)

func init() {
	// Steps are called by reflection. They are few and large, and package register would take a minute to compile them.
	beam.RegisterDoFn(&numberParts{})
	beam.RegisterFunction(keyOf)
}

// workFolder holds the files through which a job's launcher and steps hand on their data, in numbered parts.
// A file appears whole or not at all, and a step that runs again writes the same files. So a runner
// may retry any step, and the launcher, which reads each part once, neither loses nor doubles a row.
type workFolder string

// newWorkFolder makes a folder that only its owner can enter. It must be removed.
func newWorkFolder(c *cli.Context) (workFolder, error) {
	out, name := c.String("out"), ".seer-beam-"+strings.ToLower(rand.Text()[:10])
	parent := cmp.Or(c.String("temp_location"), out[:strings.LastIndex(out, "/")+1])
	if isRemote(parent) {
		return workFolder(strings.TrimSuffix(parent, "/") + "/" + name), nil
	}
	path, err := filepath.Abs(filepath.Join(parent, name))
	if err == nil {
		err = os.Mkdir(path, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("making the job's work folder (--temp_location says where): %w", err)
	}
	return workFolder(path), nil
}

// remove deletes the folder, and adds any failure to err. It does so also after an interrupt.
func (w workFolder) remove(ctx context.Context, err *error) {
	if failure := w.removeAll(context.WithoutCancel(ctx)); failure != nil {
		*err = errors.Join(*err, fmt.Errorf("the work folder %s is left, and holds some of the input: %w", w, failure))
	}
}

func (w workFolder) removeAll(ctx context.Context) error {
	if !isRemote(string(w)) {
		// A step that is still running can add no file once the folder has another name.
		gone := string(w) + "-removed"
		return cmp.Or(os.Rename(string(w), gone), os.RemoveAll(gone))
	}
	store, err := storeOf(string(w))
	if err != nil {
		return err
	}
	names, err := list(ctx, w.path("*"))
	if err != nil {
		return err
	}
	remove := func(name string) (struct{}, error) { return struct{}{}, store.(filesystem.Remover).Remove(ctx, name) }
	return parallel.Ordered(ctx, slices.Values(names), remove, func(struct{}) error { return nil })
}

func (w workFolder) path(name string) string { return string(w) + "/" + name }

// partName names one file of a series.
func partName(series string, part int) string { return fmt.Sprintf("%s-%06d", series, part) }

// put writes a value to a file.
func (w workFolder) put(ctx context.Context, name string, value any) error {
	data, err := encode(value)
	if err != nil {
		return err
	}
	if data = compress(data); !isRemote(string(w)) {
		return renameio.WriteFile(w.path(name), data, 0o600, renameio.WithTempDir(string(w)))
	}
	store, err := storeOf(string(w))
	if err != nil {
		return err
	}
	return filesystem.Write(ctx, store, w.path(name), data)
}

// get reads the value that put wrote to a file.
func get[T any](ctx context.Context, w workFolder, name string) (value T, err error) {
	store, err := storeOf(string(w))
	if err != nil {
		return value, err
	}
	data, err := filesystem.Read(ctx, store, w.path(name))
	if err != nil {
		return value, fmt.Errorf("reading a work file, which the launcher and all workers must see under one path (--temp_location says where): %w", err)
	}
	if data, err = s2.Decode(nil, data); err == nil {
		value, err = decode[T](data)
	}
	if err != nil {
		return value, fmt.Errorf("the work file %s is damaged: %w", w.path(name), err)
	}
	return value, nil
}

// putParts writes a series of files, several at once, of size items each. It returns their number.
func putParts[T any](ctx context.Context, w workFolder, series string, size int, items iter.Seq[T]) (parts int, err error) {
	type part struct {
		number int
		items  []T
	}
	cut := func(yield func(part) bool) {
		var next part
		for item := range items {
			if next.items = append(next.items, item); len(next.items) == size {
				if !yield(next) {
					return
				}
				next = part{number: next.number + 1}
			}
		}
		if len(next.items) > 0 {
			yield(next)
		}
	}
	err = parallel.Ordered(ctx, cut, func(p part) (int, error) {
		return p.number + 1, w.put(ctx, partName(series, p.number), p.items)
	}, func(written int) error {
		parts = written
		return nil
	})
	return parts, err
}

// getParts yields the items in a series of files, in order. It reads several files ahead.
func getParts[T any](ctx context.Context, w workFolder, series string, parts int, yield func(T) error) error {
	return parallel.Ordered(ctx, parallel.Ranges(parts, 1), func(part [2]int) ([]T, error) {
		return get[[]T](ctx, w, partName(series, part[0]))
	}, func(items []T) (err error) {
		for i := 0; i < len(items) && err == nil; i++ {
			err = yield(items[i])
		}
		return err
	})
}

// compress uses the quickest codec of the library that seer has already.
func compress(data []byte) []byte {
	return s2.Encode(nil, data) //nolint:staticcheck // its successor is another dependency, and these bytes last only for a job
}

func encode(value any) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(value)
	return data.Bytes(), err
}

func decode[T any](data []byte) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&value)
	return value, err
}

// partNumbers returns the numbers from 0 to parts−1, once the one element of signal has come. They pass
// through a shuffle, which spreads them over the workers. A side input would keep a core of Prism spinning.
func partNumbers(s beam.Scope, parts int, signal beam.PCollection) beam.PCollection {
	s = s.Scope("Spread")
	return beam.ParDo(s, keyOf, beam.GroupByKey(s, beam.ParDo(s, &numberParts{parts}, signal)))
}

// finish takes the numbers of the parts that a last step has done. Prism spins while a step with no output runs.
func finish(s beam.Scope, done beam.PCollection) {
	s = s.Scope("Finish")
	beam.ParDo(s, keyOf, beam.GroupByKey(s, beam.AddFixedKey(s, done)))
}

type numberParts struct{ Parts int }

func (n *numberParts) ProcessElement(_ []byte, emit func(int, int)) {
	for part := range n.Parts {
		emit(part, part)
	}
}

func keyOf(key int, _ func(*int) bool) int { return key }
