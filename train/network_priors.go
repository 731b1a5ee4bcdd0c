package train

import (
	"context"
	"slices"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/prior"
)

// maxKeptScores bounds the network's scores that are kept in memory to weight the priors.
const maxKeptScores = 16 << 20

// fitPriors counts the priors on one shard of the train sentences, and weights them on the
// validation ones. It returns the rank of each validation sentence's true opinion.
func (tr *trainer) fitPriors(ctx context.Context) (model *prior.Model, ranks []int, err error) {
	if model, err = tr.data.countPriors(ctx); err != nil {
		return nil, nil, err
	}
	heldOut := metrics.EvenlySpaced(tr.data.validation, maxKeptScores/len(model.AsOpinion))
	earlier, err := tr.data.readHistories(ctx, heldOut)
	if err != nil {
		return nil, nil, err
	}
	sentence := func(i int) encode.Sentence { return earlier[i].Sentence }
	user := model.Histories(len(earlier), func(i int) string { return earlier[i].review.User }, sentence)
	item := model.Histories(len(earlier), func(i int) string { return earlier[i].review.Item }, sentence)
	examples := make([]prior.Example, len(heldOut))
	if err := tr.score(ctx, heldOut, func(i int, scores []float32) {
		query := prior.Query{Sentence: heldOut[i].Sentence, User: user(heldOut[i].review.User), Item: item(heldOut[i].review.Item)}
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

// countPriors counts the first shard, whichever was read last, so that a resumed run ends as any other.
func (d *dataset) countPriors(ctx context.Context) (*prior.Model, error) {
	if err := d.loadShard(ctx, 0); err != nil {
		return nil, err
	}
	sentences := make([]encode.Sentence, len(d.train))
	for i := range sentences {
		sentences[i] = d.train[i].Sentence
	}
	return prior.Count(d.vocabulary, sentences)
}
