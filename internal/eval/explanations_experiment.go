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

// NewExperiment reads the reviews of a model, which must be open with seer.TrainOnly.
func NewExperiment(ctx context.Context, model *seer.Model) (e *Experiment, err error) {
	folder := bundle.Of(model)
	e = &Experiment{model: model, claims: map[claim]bool{}, trainClaims: map[claim]bool{}}
	if e.tree, err = folder.Tree(); err != nil {
		return nil, err
	}
	if e.Corpus, err = folder.Corpus(); err != nil {
		return nil, err
	}
	var learnt extract.Learnt
	if err := folder.Decode(bundle.Extractor, &learnt); err != nil {
		return nil, err
	}
	e.extractor, e.ruleClaims = extract.New(learnt), sync.OnceValue(e.readClaims)
	e.sentences = baseline.Reviews(e.Corpus, e.Corpus.Mentions)
	if err := e.readItems(ctx, folder.Store(bundle.All)); err != nil {
		return nil, err
	}
	e.library, e.vectoriser = baseline.NewLibrary(e.Corpus), baseline.NewVectoriser(e.Corpus, e.texts)
	e.usualPolarities = usualPolarities(e.Corpus)
	return e, nil
}

// readItems adds what the corpus lacks: the reviews' texts, and the sentences that only imply an aspect.
func (e *Experiment) readItems(ctx context.Context, store bundle.Store) error {
	items, ids := map[string]bool{}, map[corpus.Review][]int{} // anonymous reviews can be alike in all but their texts
	e.texts = make([]string, len(e.Corpus.Reviews))
	for r, review := range e.Corpus.Reviews {
		if !items[review.Item] {
			items[review.Item] = true
			record, err := store.Record(bundle.Items, review.Item)
			if err = errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			if record == nil {
				continue
			}
			for k, own := range record.Reviews {
				ids[own] = append(ids[own], record.ReviewIDs[k])
			}
			for _, m := range slices.Concat(record.Mentions, record.Implied) {
				c := claim{review.Item, m.Aspect, int(m.Polarity)}
				if e.claims[c] = true; record.Reviews[m.Review].Split == corpus.Train {
					e.trainClaims[c] = true
				}
			}
		}
		if own := ids[review]; len(own) > 0 {
			text, err := store.Text(own[0])
			if err != nil {
				return err
			}
			if e.texts[r], ids[review] = text, own[1:]; text == "" {
				e.texts[r] = paragraph(e.sentences[r])
			}
		}
	}
	return nil
}
