package train

import (
	"context"
	"encoding/json"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/explain"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/text/clean"
)

// maxWordingReviews is about how many reviews the document frequencies are counted over.
const maxWordingReviews = 30_000

// learnWording counts the words of the train reviews. The weights of relevance need the
// whole model, so it leaves them to be fitted just before that is published.
func (f *fit) learnWording(ctx context.Context, sample *corpus.Corpus) (err error) {
	style, words := wording.Learn(sample.Mentions), map[int][]string{}
	chosen := f.data().trainShard(0, shardsFor(f.in.Summary.Train, maxWordingReviews))
	add := func(review int, text string) {
		words[review] = append(words[review], wording.Words(corpus.Tokens(text))...)
	}
	if f.in.Profile {
		for m := range f.mentions.Mentions(chosen) {
			add(m.Review, m.Text)
		}
	} else if err := f.in.Texts(ctx, func(review int, raw string) error {
		if chosen(review) {
			add(review, clean.Text(raw))
		}
		return nil
	}); err != nil {
		return err
	}
	style.LearnReviews(words)
	f.model.Tune = func(ctx context.Context, model *bundle.Bundle) (_ []byte, err error) {
		if style.Weights, err = explain.FitRelevance(ctx, model, f.in.Reviews, f.Network.Runtime); err != nil {
			return nil, err
		}
		return json.Marshal(style)
	}
	f.model.Wording, err = json.Marshal(style)
	return err
}
