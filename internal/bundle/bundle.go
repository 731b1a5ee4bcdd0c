// Package bundle reads and writes the model folder, which docs/model.md describes.
//
// A folder appears whole or not at all, and whatever is read from it is checked
// first. Opening one takes the same time however many reviews it holds.
package bundle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// View says which reviews a reader may draw on.
type View uint8

const (
	// All is every review, as explanations use them.
	All View = iota
	// TrainOnly hides the validation and test reviews, and all that was learnt
	// from them, as an evaluation must.
	TrainOnly
)

var sentimentParts = [...]Part{All: sentimentPart, TrainOnly: trainSentiment}

// Bundle is an open model folder. It is safe for concurrent use, and keeps
// answering from the same model if the folder gets a new one.
type Bundle struct {
	Manifest *Manifest
	dir      string
	loaded   map[Part][]byte // the parts that requests need, but for the databases
	layers   []*layer        // the newest first
	removals *Removals
	implicit *os.File // nil if the model has no such part
	supplied sync.Map // the pair models that are only in memory, by δ
}

// Open opens the model in dir. It verifies the files that every request needs. The
// databases' rows are verified as they are read.
func Open(dir string) (*Bundle, error) {
	manifest, err := ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	for {
		b := &Bundle{Manifest: manifest, dir: dir, loaded: map[Part][]byte{}}
		failure := b.open()
		if failure == nil {
			return b, nil
		}
		_ = b.Close() // nothing was written
		// A writer may have removed the files since the manifest was read. If so, open the new model.
		if manifest, err = ReadManifest(dir); err != nil || manifest.Checksum == b.Manifest.Checksum {
			return nil, failure
		}
	}
}

func (b *Bundle) open() error {
	root, err := os.OpenRoot(b.dir) // refuses symbolic links that lead out of the folder
	if err != nil {
		return err
	}
	defer root.Close()
	for _, part := range parts {
		if !b.Manifest.has(part) {
			continue
		}
		if err := b.openPart(root, part); err != nil {
			return damaged(b.Path(part), err)
		}
	}
	if b.removals = new(Removals); b.Manifest.has(removalsPart) {
		return b.Decode(removalsPart, b.removals)
	}
	return nil
}

func (b *Bundle) openPart(root *os.Root, part Part) error {
	file := b.Manifest.Files[part]
	info, err := root.Stat(file.Name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Size() != file.Bytes {
		return fmt.Errorf("it has %d bytes, not %d", info.Size(), file.Bytes)
	}
	switch m := b.Manifest; part {
	case changesPart, sentencesPart:
		l := &layer{part: part, path: b.Path(part), entry: file, version: m.FormatVersion, hasTexts: true}
		if b.layers = append(b.layers, l); part == sentencesPart {
			l.version, l.hasTexts = cmp.Or(m.Changes.BaseVersion, m.FormatVersion), m.HasTexts
		}
		return l.connect(root, *m.contentHash(part))
	case implicitPart:
		b.implicit, err = root.Open(file.Name)
		return err
	}
	if b.loaded[part], err = root.ReadFile(file.Name); err != nil {
		return err
	}
	return file.verify(bytes.NewReader(b.loaded[part]))
}

func (b *Bundle) base() *layer { return b.layers[len(b.layers)-1] }

// Close frees the bundle's files.
func (b *Bundle) Close() (err error) {
	if b.implicit != nil {
		err = b.implicit.Close()
	}
	for _, l := range b.layers {
		err = errors.Join(err, l.close())
	}
	return err
}

// Path returns the path of a part's file.
func (b *Bundle) Path(part Part) string { return filepath.Join(b.dir, b.Manifest.Files[part].Name) }

// Bytes returns the contents of a part, for the caller to decode. The caller must not change it.
func (b *Bundle) Bytes(part Part) []byte { return b.loaded[part] }

// Decode reads a part that is JSON into value.
func (b *Bundle) Decode(part Part, value any) error {
	if err := json.Unmarshal(b.loaded[part], value); err != nil {
		return damaged(b.Path(part), err)
	}
	return nil
}

// Tree returns the aspect hierarchy, which was learnt from the train reviews.
func (b *Bundle) Tree() (*hierarchy.Tree, error) {
	tree := new(hierarchy.Tree)
	return tree, b.Decode(hierarchyPart, tree)
}

// Tallies returns the counts of each aspect over all reviews, the most mentioned first.
func (b *Bundle) Tallies() (tallies []corpus.Tally, err error) {
	err = b.Decode(aspectsPart, &tallies)
	return tallies, err
}

// Sentiment returns the global part of the sentiment model. Each user's and
// item's own part is in their Record.
func (b *Bundle) Sentiment(view View) (models.Model, error) {
	part := sentimentParts[view]
	model, err := models.Unmarshal(b.loaded[part])
	if err != nil {
		return nil, damaged(b.Path(part), err)
	}
	return model, nil
}

// Implicit reads the encoded classifier of implied aspects, or returns nil if the model has none.
func (b *Bundle) Implicit() ([]byte, error) {
	if b.implicit == nil {
		return nil, nil
	}
	var data bytes.Buffer
	file := b.Manifest.Files[implicitPart]
	if err := file.verify(io.TeeReader(io.NewSectionReader(b.implicit, 0, file.Bytes), &data)); err != nil {
		return nil, damaged(b.Path(implicitPart), err)
	}
	return data.Bytes(), nil
}

// Verify checks the files that Open does not read whole. It passes over a database
// that is the very same file in one of verified, which must be open.
func (b *Bundle) Verify(verified ...*Bundle) error {
	for _, l := range b.layers {
		if slices.ContainsFunc(verified, func(other *Bundle) bool { return slices.ContainsFunc(other.layers, l.isSameFile) }) {
			continue
		}
		if err := l.entry.verify(l.contents()); err != nil {
			return l.blame(err)
		}
	}
	_, err := b.Implicit()
	return err
}
