package bundle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// Contents is what goes into a model folder besides its Reviews and its Params.
type Contents struct {
	Seed uint64
	// Settings and Metrics are each stage's record, by the stage's name. They
	// go into the manifest as JSON.
	Settings, Metrics map[string]any

	// Titles holds items' titles, by item.
	Titles map[string]string
	Parts

	// Tune, if not nil, is given the model before it is published, and must close it.
	// It returns the Wording that takes the place of the one above.
	Tune func(context.Context, *Bundle) (wording []byte, err error)
}

// Parts holds the files of a model other than its databases. One that is nil is not written.
type Parts struct {
	Tallies  []corpus.Tally
	Tree     *hierarchy.Tree
	Models   [2]models.Model // of sentiment, by View
	Removals *Removals
	// These parts are kept as their own packages encode them.
	Network, Vocabulary, Wording, Implicit []byte
	// SetLearnt fills these. ExtractorNetworks is nil for a model with no encoder.
	Extractor, ExtractorNetworks []byte
	// PairModels holds ONNX files, by the name of their δ.
	PairModels map[string][]byte
}

// addParts stages the parts that are not nil.
func (d *Draft) addParts(p *Parts) error {
	var errs [5]error
	files := map[Part][]byte{
		Network: p.Network, Vocabulary: p.Vocabulary, Wording: p.Wording,
		Extractor: p.Extractor, ExtractorNetworks: p.ExtractorNetworks, implicitPart: p.Implicit,
	}
	for delta, file := range p.PairModels {
		files[pairPart(delta)] = file
	}
	for view, model := range p.Models {
		if model != nil {
			files[sentimentParts[view]], errs[view] = models.Marshal(model)
		}
	}
	if p.Tree != nil {
		files[hierarchyPart], errs[2] = json.Marshal(p.Tree)
	}
	if p.Tallies != nil {
		files[aspectsPart], errs[3] = json.Marshal(p.Tallies)
	}
	if p.Removals != nil && p.Removals.IsEmpty() {
		delete(d.files, removalsPart)
	} else if p.Removals != nil {
		files[removalsPart], errs[4] = json.Marshal(p.Removals)
	}
	err := errors.Join(errs[:]...)
	for part, data := range files {
		if data != nil && err == nil {
			err = d.add(part, withBytes(data))
		}
	}
	return err
}

// tune opens the staged files as a model, and stages the wording that tune makes of it.
func (d *Draft) tune(ctx context.Context, m Manifest, tune func(context.Context, *Bundle) ([]byte, error)) error {
	m.FormatVersion, m.Files = FormatVersion, d.files
	b := &Bundle{Manifest: &m, dir: d.staging, loaded: map[Part][]byte{}}
	if err := b.open(); err != nil {
		return errors.Join(err, b.Close())
	}
	wording, err := tune(ctx, b)
	if err != nil {
		return err
	}
	if err := os.Remove(b.Path(Wording)); err != nil {
		return err
	}
	return d.add(Wording, withBytes(wording))
}

// Commit writes the rest of a model, after WriteReviews and AddParams, and makes it
// the folder's, in one atomic step.
func (d *Draft) Commit(ctx context.Context, c *Contents) error {
	if err := d.commit(ctx, c); err != nil {
		return d.blame(err)
	}
	return os.RemoveAll(d.Checkpoints())
}

func (d *Draft) blame(err error) error { return fmt.Errorf("writing the model to %s: %w", d.dir, err) }

func (d *Draft) commit(ctx context.Context, c *Contents) error {
	var settingsErr, metricsErr error
	m := &Manifest{Seed: c.Seed, ByTime: d.reviews.byTime, HasTexts: d.reviews.hasTexts, Counts: d.reviews.counts}
	m.Settings, settingsErr = encodeByStage(c.Settings)
	m.Metrics, metricsErr = encodeByStage(c.Metrics)
	all := c.Parts
	all.Tallies = append([]corpus.Tally{}, c.Tallies...) // so that it is written even if empty
	if err := errors.Join(settingsErr, metricsErr, d.addParts(&all)); err != nil {
		return err
	}
	err := d.add(sentencesPart, func(f *os.File) (err error) {
		m.DatabaseHash, err = writeRows(ctx, f, FormatVersion, func(w *rowWriter) (err error) {
			w.rowsHashes, m.Counts.Aspects = d.reviews.rowsHashes, len(c.Tallies)
			if m.Counts.Users, err = w.writeOwners(Users, d.params, nil); err == nil {
				m.Counts.Items, err = w.writeOwners(Items, d.params, c.Titles)
			}
			return err
		})
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", sentencesPart, err)
	}
	if c.Tune != nil {
		if err := d.tune(ctx, *m, c.Tune); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return d.publish(m)
}

func encodeByStage(stages map[string]any) (map[string]json.RawMessage, error) {
	encoded := map[string]json.RawMessage{}
	for stage, record := range stages {
		var err error
		if encoded[stage], err = json.Marshal(record); err != nil {
			return nil, fmt.Errorf("the record of %s: %w", stage, err)
		}
	}
	return encoded, nil
}
