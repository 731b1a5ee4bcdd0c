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

// Contents is everything that goes into a model folder.
type Contents struct {
	Seed uint64
	// Settings and Metrics are each stage's record, by the stage's name. They
	// go into the manifest as JSON.
	Settings, Metrics map[string]any

	Corpus *corpus.Corpus
	// Implied holds sentences that imply an aspect without naming it. Their
	// Review indexes Corpus.Reviews.
	Implied []corpus.Mention
	// Texts streams the reviews' whole texts. It is nil for a profile, which has none.
	Texts func(ctx context.Context, yield func(review int, text string) error) error
	// Titles holds items' titles, by item.
	Titles map[string]string
	// Sentiment is fitted to all reviews, and TrainSentiment to the train reviews.
	// Their Models take the place of those in Parts.
	Sentiment, TrainSentiment *models.Fitted
	Parts

	// Tune, if not nil, is given the model before it is published, and must close it.
	// It returns the Wording that takes the place of the one above.
	Tune func(*Bundle) (wording []byte, err error)

	// Progress, if not nil, is told how many rows have been written.
	Progress func(done, total int)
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
func (d *Draft) tune(m Manifest, tune func(*Bundle) ([]byte, error)) error {
	m.FormatVersion, m.Files = FormatVersion, d.files
	b := &Bundle{Manifest: &m, dir: d.staging, loaded: map[Part][]byte{}}
	if err := b.open(); err != nil {
		return errors.Join(err, b.Close())
	}
	wording, err := tune(b)
	if err != nil {
		return err
	}
	if err := os.Remove(b.Path(Wording)); err != nil {
		return err
	}
	return d.add(Wording, withBytes(wording))
}

// Commit writes a model and makes it the folder's, in one atomic step.
func (d *Draft) Commit(ctx context.Context, c *Contents) error {
	if err := d.commit(ctx, c); err != nil {
		return fmt.Errorf("writing the model to %s: %w", d.dir, err)
	}
	return os.RemoveAll(d.Checkpoints())
}

func (d *Draft) commit(ctx context.Context, c *Contents) error {
	var settingsErr, metricsErr error
	m := &Manifest{Seed: c.Seed, ByTime: c.Corpus.ByTime, HasTexts: c.Texts != nil}
	m.Settings, settingsErr = encodeByStage(c.Settings)
	m.Metrics, metricsErr = encodeByStage(c.Metrics)
	all := c.Parts
	all.Tallies = append([]corpus.Tally{}, c.Tallies...) // so that it is written even if empty
	all.Models = [...]models.Model{All: c.Sentiment.Model, TrainOnly: c.TrainSentiment.Model}
	if err := errors.Join(settingsErr, metricsErr, d.addParts(&all)); err != nil {
		return err
	}
	err := d.add(sentencesPart, func(f *os.File) (err error) {
		m.DatabaseHash, err = writeRows(ctx, f, FormatVersion, func(w *rowWriter) (err error) {
			m.Counts, err = w.writeContents(c)
			return err
		})
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", sentencesPart, err)
	}
	if c.Tune != nil {
		if err := d.tune(*m, c.Tune); err != nil {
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
