// Package bundle reads and writes the model folder, which docs/model.md describes.
//
// A folder appears whole or not at all, and whatever is read from it is checked
// first. Opening one takes the same time however many reviews it holds.
package bundle

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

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

// Bundle is an open model folder. It is safe for concurrent use, and keeps
// answering from the same model if the folder gets a new one.
type Bundle struct {
	Manifest *Manifest
	dir      string
	loaded   map[Part][]byte // every part but the database
	file     *os.File        // the database's
	db       *database
}

// Open opens the model in dir. It verifies every file but the database, whose
// rows are verified as they are read.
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
		// A retraining may have removed the files since the manifest was read. If so, open the new model.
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
	if part == sentencesPart {
		return b.connect(root, file.Name)
	}
	if b.loaded[part], err = root.ReadFile(file.Name); err != nil {
		return err
	}
	return file.verify(bytes.NewReader(b.loaded[part]))
}

func (b *Bundle) connect(root *os.Root, name string) (err error) {
	if b.file, err = root.Open(name); err != nil {
		return err
	}
	if b.db, err = openDatabase(b.file, readOptions); err != nil {
		return err
	}
	var r userVersionRow
	if err = b.db.each(&r, func() {}, "PRAGMA user_version"); err == nil && r.contentHash != b.Manifest.DatabaseHash {
		return errors.New("it is not this model's")
	}
	return err
}

// Close frees the bundle's files.
func (b *Bundle) Close() (err error) {
	if b.db != nil {
		err = b.db.close()
	}
	if b.file != nil {
		err = errors.Join(err, b.file.Close())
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
	part := sentimentPart
	if view == TrainOnly {
		part = trainSentiment
	}
	model, err := models.Unmarshal(b.loaded[part])
	if err != nil {
		return nil, damaged(b.Path(part), err)
	}
	return model, nil
}

// Verify reads the whole database against its checksum, which Open does not.
func (b *Bundle) Verify() error {
	file := b.Manifest.Files[sentencesPart]
	return b.databaseError(file.verify(io.NewSectionReader(b.file, 0, file.Bytes)))
}

// databaseError reports an error from reading the database as damage to that file.
func (b *Bundle) databaseError(err error) error {
	if err == nil {
		return nil
	}
	return damaged(b.Path(sentencesPart), err)
}
