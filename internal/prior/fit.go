package prior

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// The fitting of the weights. A step moves none by more than about fitRate, so
// with few cases they stay near where they began.
const (
	fitPasses = 6
	fitBatch  = 16
	fitRate   = 0.02
	fitMemory = 0.99 // of the gradient's mean square
)

// initialWeights returns weights that serve where there is nothing to fit them to.
func initialWeights() (combined, alone Weights) {
	combined[networkFeature], combined[firstTrait], alone[firstTrait] = 0.7, 0.1, 0.8
	for feature := firstShared; feature < repeatFeature; feature++ {
		combined[feature], alone[feature] = 0.15, 0.3
	}
	return combined, alone
}

// Case is a held-out query whose slot holds the true opinion.
type Case struct {
	Query
	// Network has the network's score of every opinion.
	Network []float32
}

// Fit moves both sets of weights towards those under which the cases are most
// likely, by RMSprop with a rate that falls to 0. The problem is convex.
func (m *Model) Fit(ctx context.Context, cases []Case, random *rand.Rand) error {
	lifts := make([][featureCount]counts, len(cases))
	for i := range cases {
		lifts[i] = m.lifts(&cases[i].Query)
	}
	chances := make([]float32, len(m.Given))
	for _, w := range []*Weights{&m.Combined, &m.Alone} {
		var order []int
		for range fitPasses {
			order = append(order, random.Perm(len(cases))...)
		}
		var squares [featureCount]float64
		var done, mass float64 // the latter is what squares would be for gradients of 1
		for batch := range slices.Chunk(order, fitBatch) {
			if err := ctx.Err(); err != nil {
				return err
			}
			var ascent Weights
			for _, i := range batch {
				m.addGradient(&ascent, w, &cases[i], lifts[i], chances)
			}
			if w == &m.Alone {
				ascent[networkFeature] = 0
			}
			mass = fitMemory*mass + 1
			for f, g := range ascent {
				if squares[f] = fitMemory*squares[f] + float64(g)*float64(g); squares[f] > 0 {
					w[f] += g * float32(fitRate*(1-done/float64(len(order)))/math.Sqrt(squares[f]/mass))
				}
			}
			done += float64(len(batch))
		}
	}
	return nil
}

// addGradient adds that of a case's log-likelihood: the true opinion's features
// less the expected ones. chances is scratch space.
func (m *Model) addGradient(sum, w *Weights, c *Case, lifts [featureCount]counts, chances []float32) {
	copy(chances, c.Network)
	m.score(chances, lifts, w)
	kernel.Softmax(chances)
	chances[c.Tokens[c.Slot]-1]--
	sum[networkFeature] -= vek32.Dot(chances, c.Network)
	for t, trait := range m.traits {
		sum[firstTrait+t] -= vek32.Dot(chances, trait)
	}
	for feature, entries := range lifts {
		for _, e := range entries {
			sum[feature] -= chances[e.opinion()] * e.lift
		}
	}
}
