package train

import (
	"context"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/prior"
)

// maxKeptScores bounds the network's scores that are kept in memory to weight the priors.
const maxKeptScores = 16 << 20

// fitPriors counts the priors on the train sentences, and weights them on the
// validation ones. It returns the rank of each validation sentence's true opinion.
func (tr *trainer) fitPriors(ctx context.Context) (model *prior.Model, ranks []int, err error) {
	sentences := make([]encode.Sentence, len(tr.data.train))
	for i := range sentences {
		sentences[i] = tr.data.train[i].Sentence
	}
	if model, err = prior.Count(tr.data.vocabulary, sentences); err != nil {
		return nil, nil, err
	}
	heldOut := metrics.EvenlySpaced(tr.data.validation, maxKeptScores/len(model.AsOpinion))
	users := tr.data.histories(model, heldOut, func(r *corpus.Review) string { return r.User })
	items := tr.data.histories(model, heldOut, func(r *corpus.Review) string { return r.Item })
	examples := make([]prior.Example, len(heldOut))
	if err := tr.score(ctx, heldOut, func(i int, scores []float32) {
		query := prior.Query{Sentence: heldOut[i].Sentence, User: users[heldOut[i].review.User], Item: items[heldOut[i].review.Item]}
		examples[i] = prior.Example{Query: query, Network: slices.Clone(scores)}
	}); err != nil {
		return nil, nil, err
	}
	if err := model.Fit(ctx, examples, tr.random(0)); err != nil {
		return nil, nil, err
	}
	for _, c := range examples {
		model.Combine(c.Network, &c.Query)
		ranks = append(ranks, metrics.Rank(c.Network, int(c.Tokens[c.Slot]-1)))
	}
	return model, ranks, nil
}

// histories returns the train history of each owner, a user or an item, of some examples.
func (d *dataset) histories(model *prior.Model, of []example, owner func(*corpus.Review) string) map[string]*prior.History {
	sentences := map[string][]encode.Sentence{}
	for _, ex := range of {
		sentences[owner(ex.review)] = nil
	}
	delete(sentences, "") // anonymous reviews are in no user's history
	for _, ex := range d.train {
		if past, wanted := sentences[owner(ex.review)]; wanted {
			sentences[owner(ex.review)] = append(past, ex.Sentence)
		}
	}
	histories := make(map[string]*prior.History, len(sentences))
	for id, past := range sentences {
		histories[id] = model.History(metrics.EvenlySpaced(past, prior.MaxHistory))
	}
	return histories
}
