package infer

import (
	"context"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/internal/prior"
)

// Likelihood says how well an opinion fits a slot. It is zero for one that the network does not rank.
type Likelihood struct {
	// Probability is the network's own, without the priors.
	Probability float32
	// Share is the opinion's probability in any slot, to compare that with.
	Share float32
}

// cosineScale turns the paper recipe's cosines into logits.
const cosineScale = 10

// Likelihoods returns, for each query, the Likelihood of each of its opinions.
func (r *Ranker) Likelihoods(ctx context.Context, queries []Query, opinions [][]string) ([][]Likelihood, error) {
	all, priors := make([][]Likelihood, len(queries)), r.tables.Priors
	err := r.score(ctx, queries, func(i int, _ prior.Query, scores []float32) {
		if priors == nil {
			vek32.MulNumber_Inplace(scores, cosineScale)
		}
		kernel.Softmax(scores)
		all[i] = make([]Likelihood, len(opinions[i]))
		for n, opinion := range opinions[i] {
			if k, ok := r.tables.Opinion(r.tables.Word(opinion)); ok && priors != nil {
				all[i][n] = Likelihood{scores[k], priors.Share(k)}
			} else if ok {
				all[i][n] = Likelihood{scores[k], 1 / float32(len(scores))}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}
