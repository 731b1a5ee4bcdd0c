package infer

import (
	"context"
	"math"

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

// Likelihoods returns the Likelihood of each of opinions for the query of the same index.
func (r *Ranker) Likelihoods(ctx context.Context, queries []Query, opinions []string) ([]Likelihood, error) {
	all, priors := make([]Likelihood, len(queries)), r.tables.Priors
	err := r.score(ctx, queries, func(i int, _ prior.Query, scores []float32) {
		k, ranked := r.tables.Opinion(r.tables.Word(opinions[i]))
		switch {
		case !ranked:
		case priors != nil: // the scores are log-probabilities
			all[i] = Likelihood{float32(math.Exp(float64(scores[k]))), priors.Share(k)}
		default:
			vek32.MulNumber_Inplace(scores, cosineScale)
			kernel.Softmax(scores)
			all[i] = Likelihood{scores[k], 1 / float32(len(scores))}
		}
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}
