package mter

import (
	"math"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// The BPR loss shares the rating slice with the squared error. With cornac's weight of 10
// and scale of 1 it spreads the items over several stars, which ruins the predicted
// ratings. At this scale a fraction of a star is enough to order two items.
const (
	pairWeight = 0.2
	gapScale   = 5
)

// ranking is the BPR loss, −pairWeight·log σ(gapScale·uᵀM(i − j)) where the user prefers
// item i to item j. M is the sentiment core contracted with the rating's row of A.
type ranking struct {
	sentiment *tensor
	// aspect is the rating's row of A.
	aspect, users, rated, others *batch
	m, transposed, grad          [width * width]float32
}

func newRanking(sentiment *tensor, rating int32) *ranking {
	users, items := sentiment.outer.table, sentiment.inner.table
	r := &ranking{
		sentiment: sentiment, aspect: sentiment.aspect.table.newBatch(1),
		users: users.newBatch(pairsPerStep), rated: items.newBatch(pairsPerStep), others: items.newBatch(pairsPerStep),
	}
	r.aspect.rows[0], r.aspect.weights[0] = rating, 1
	r.others.grads = r.rated.grads // they differ only in their weights' sign
	return r
}

// differentiate leaves the gradient of a sample's pairs in the batches, and adds
// to that of the sentiment core.
func (r *ranking) differentiate(s *sample) {
	r.users.rows, r.rated.rows, r.others.rows = s.users[:], s.rated[:], s.others[:]
	for _, b := range [...]*batch{r.aspect, r.users, r.rated, r.others} {
		b.gather()
	}
	r.contract()
	gaps, scaled := r.rated.values, r.others.values
	kernel.Axpy(gaps, -1, r.others.values)
	clear(scaled)
	kernel.Product(r.rated.grads, r.users.values, r.m[:], padded(pairsPerStep), UserRank, width, width, 1)
	kernel.Product(r.users.grads, gaps, r.transposed[:], padded(pairsPerStep), ItemRank, width, width, 1)
	for k, sign := range &s.signs {
		r.users.weights[k] = sign * kernel.Dot(at(r.rated.grads, k), at(gaps, k))
	}
	for k, margin := range r.users.weights {
		slope := -pairWeight * gapScale * s.signs[k] / float32(1+math.Exp(float64(gapScale*margin)))
		r.users.weights[k], r.rated.weights[k], r.others.weights[k] = slope, slope, -slope
	}
	for k, slope := range r.users.weights {
		kernel.Axpy(at(scaled, k), slope, at(gaps, k))
	}
	kernel.Product(r.grad[:], r.users.values, scaled, width, pairsPerStep, width, 1, width)
	r.backpropagate()
}

// contract computes M, once a step.
func (r *ranking) contract() {
	clear(r.m[:])
	for p := range UserRank {
		for q, factor := range r.aspect.values[:AspectRank] {
			kernel.Axpy(at(r.m[:], p), factor, at(r.sentiment.core[:], p*AspectRank+q))
		}
	}
	transpose(r.transposed[:], r.m[:], width, width)
}

// backpropagate passes the gradient of M on to the core and the rating's row.
func (r *ranking) backpropagate() {
	clear(r.aspect.grads)
	for p := range UserRank {
		for q, factor := range r.aspect.values[:AspectRank] {
			kernel.Axpy(at(r.sentiment.grad[:], p*AspectRank+q), factor, at(r.grad[:], p))
			r.aspect.grads[q] += kernel.Dot(at(r.sentiment.core[:], p*AspectRank+q), at(r.grad[:], p))
		}
	}
}
