package prior

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// The fitting of the weights. A step moves none by more than about fitRate, so
// with few examples they stay near where they began.
const (
	fitPasses      = 6
	fitBatch       = 16
	fitRate        = 0.02
	fitSquareDecay = 0.99 // of the gradient's mean square
)

// initialWeights returns the starting weights, which stay if there is no validation data.
func initialWeights() (combined, alone Weights) {
	combined[networkFeature], combined[firstProperty], alone[firstProperty] = 0.7, 0.1, 0.8
	for feature := firstShared; feature < repeatFeature; feature++ {
		combined[feature], alone[feature] = 0.15, 0.3
	}
	return combined, alone
}

// Example is a held-out query whose slot holds the true opinion.
type Example struct {
	Query
	// Network has the network's score of every opinion.
	Network []float32
}

// Fit moves both sets of weights towards those under which the examples are most
// likely, by RMSprop with a rate that falls to 0. The problem is convex.
func (m *Model) Fit(ctx context.Context, examples []Example, random *rand.Rand) error {
	lifts := make([][featureCount]counts, len(examples))
	for i := range examples {
		lifts[i] = m.lifts(&examples[i].Query)
	}
	probabilities := make([]float32, len(m.AsOpinion))
	for _, w := range []*Weights{&m.Combined, &m.Alone} {
		var order []int
		for range fitPasses {
			order = append(order, random.Perm(len(examples))...)
		}
		var square Weights
		for step, batch := range slices.Collect(slices.Chunk(order, fitBatch)) {
			if err := ctx.Err(); err != nil {
				return err
			}
			var gradient Weights
			for _, i := range batch {
				m.addGradient(&gradient, w, &examples[i], lifts[i], probabilities)
			}
			if w == &m.Alone {
				gradient[networkFeature] = 0
			}
			rate := fitRate * (1 - float64(step*fitBatch)/float64(len(order)))
			update := kernel.Adam{Beta2: fitSquareDecay}.Step(step+1, rate, 0)
			update.Apply(w[:], gradient[:], gradient[:], square[:])
		}
	}
	return nil
}

// addGradient adds the gradient of an example's log loss: the expected features less
// the true opinion's. probabilities is scratch space.
func (m *Model) addGradient(sum, w *Weights, c *Example, lifts [featureCount]counts, probabilities []float32) {
	copy(probabilities, c.Network)
	m.score(probabilities, lifts, w)
	kernel.Softmax(probabilities)
	probabilities[c.Tokens[c.Slot]-1]--
	sum[networkFeature] += kernel.Dot(probabilities, c.Network)
	for t, property := range m.properties {
		sum[firstProperty+t] += kernel.Dot(probabilities, property)
	}
	for feature, entries := range lifts {
		for _, e := range entries {
			sum[feature] += probabilities[e.opinion()] * e.lift
		}
	}
}
