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
	Texts   func(ctx context.Context, yield func(review int, text string) error) error
	Tallies []corpus.Tally
	Tree    *hierarchy.Tree
	// Sentiment is fitted to all reviews, and TrainSentiment to the train reviews.
	Sentiment, TrainSentiment *models.Fitted

	// These parts are kept as their own packages encode them.
	Network, Vocabulary, Wording, Extractor []byte
	// ExtractorNetworks is nil for a model with no encoder. SetLearnt fills it and Extractor.
	ExtractorNetworks []byte

	// Tune, if not nil, is given the model before it is published, and must close it.
	// It returns the Wording that takes the place of the one above.
	Tune func(*Bundle) (wording []byte, err error)

	// Progress, if not nil, is told how many rows have been written.
	Progress func(done, total int)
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
	var errs [6]error
	files := map[Part][]byte{Network: c.Network, Vocabulary: c.Vocabulary, Wording: c.Wording, Extractor: c.Extractor}
	if c.ExtractorNetworks != nil {
		files[ExtractorNetworks] = c.ExtractorNetworks
	}
	m := &Manifest{Seed: c.Seed, ByTime: c.Corpus.ByTime, HasTexts: c.Texts != nil}
	files[hierarchyPart], errs[0] = json.Marshal(c.Tree)
	files[aspectsPart], errs[1] = json.Marshal(c.Tallies)
	files[sentimentPart], errs[2] = models.Marshal(c.Sentiment.Model)
	files[trainSentiment], errs[3] = models.Marshal(c.TrainSentiment.Model)
	m.Settings, errs[4] = encodeByStage(c.Settings)
	m.Metrics, errs[5] = encodeByStage(c.Metrics)
	err := errors.Join(errs[:]...)
	if err != nil {
		return err
	}
	for part, data := range files {
		if err := d.add(part, withBytes(data)); err != nil {
			return err
		}
	}
	if err := d.add(sentencesPart, func(f *os.File) error { return writeDatabase(ctx, f, c, m) }); err != nil {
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
