package eval

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
)

// Experiment is a model with all that the methods and the measures of explanations draw on.
type Experiment struct {
	// Corpus has every split, and library only train.
	Corpus  *corpus.Corpus
	library *baseline.Library
	sample  *Sample
	model   *seer.Model
	tree    *hierarchy.Tree
	// extractor reads generated text, and ruleClaims is readClaims, which only such text needs.
	extractor  *extract.Extractor
	ruleClaims func() map[claim]corpus.Split
	// sentences has each review's that hold a mention. texts has its whole text, or
	// for a profile those sentences.
	sentences  [][]baseline.Sentence
	texts      []string
	vectoriser *baseline.Vectoriser
	// claims has what any review says of an aspect or implies of it, and trainClaims what a train review does.
	claims, trainClaims map[claim]bool
	usualPolarities     map[string]int
}

// claim is praise (+1) or a complaint (−1) of an aspect of an item.
type claim struct {
	item, aspect string
	sign         int
}

// NewExperiment prepares the data of a model, which must be open with seer.TrainOnly.
func NewExperiment(ctx context.Context, model *seer.Model, data *Data) (e *Experiment, err error) {
	folder := bundle.Of(model)
	e = &Experiment{Corpus: &data.Corpus, sample: data.Sample, model: model, claims: map[claim]bool{}, trainClaims: map[claim]bool{}}
	if e.tree, err = folder.Tree(); err != nil {
		return nil, err
	}
	var learnt extract.Learnt
	if err := folder.Decode(bundle.Extractor, &learnt); err != nil {
		return nil, err
	}
	e.extractor, e.ruleClaims = extract.New(learnt), sync.OnceValue(e.readClaims)
	e.sentences = baseline.Reviews(e.Corpus, e.Corpus.Mentions)
	for _, m := range slices.Concat(data.Mentions, data.Implied) {
		review := &data.Reviews[m.Review]
		c := claim{review.Item, m.Aspect, int(m.Polarity)}
		if e.claims[c] = true; review.Split == corpus.Train {
			e.trainClaims[c] = true
		}
	}
	if err := e.readTexts(ctx, folder.Store(bundle.All), data.ReviewIDs); err != nil {
		return nil, err
	}
	e.library, e.vectoriser = baseline.NewLibrary(e.Corpus), baseline.NewVectoriser(e.Corpus, e.texts)
	e.usualPolarities = usualPolarities(e.Corpus)
	return e, nil
}

func (e *Experiment) readTexts(ctx context.Context, store bundle.Store, ids []int) error {
	for r, id := range ids {
		text, err := store.Text(id)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if text == "" {
			text = paragraph(e.sentences[r])
		}
		e.texts = append(e.texts, text)
	}
	return nil
}
