package train

import (
	"context"
	"encoding/json"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/explain"
	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// maxWordingReviews is about how many reviews the document frequencies are counted over.
const maxWordingReviews = 30_000

// learnWording counts the words of the train reviews. The weights of relevance need the
// whole model, so it leaves them to be fitted just before that is published.
func (f *fit) learnWording(ctx context.Context, train *corpus.Corpus) (err error) {
	c, style := f.model.Corpus, wording.Learn(train.Mentions)
	stride := 1 + len(train.Reviews)/maxWordingReviews
	words := map[int][]string{}
	add := func(review int, text string) error {
		if review%stride == 0 && c.Reviews[review].Split == corpus.Train {
			words[review] = append(words[review], wording.Words(corpus.Tokens(text))...)
		}
		return nil
	}
	if f.model.Texts != nil {
		if err := f.model.Texts(ctx, add); err != nil {
			return err
		}
	} else {
		for _, m := range c.Mentions {
			_ = add(m.Review, m.Text) // it never fails
		}
	}
	style.LearnReviews(words)
	f.model.Tune = func(model *bundle.Bundle) (_ []byte, err error) {
		if style.Weights, err = explain.FitRelevance(ctx, model, c.Reviews, f.Network.Runtime); err != nil {
			return nil, err
		}
		return json.Marshal(style)
	}
	f.model.Wording, err = json.Marshal(style)
	return err
}
