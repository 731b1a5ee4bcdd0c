package mter

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/seer-toolkit/seer/models/internal/kernel"
)

// A step's pairs are cut into a fixed number of shards, for threads to share.
const (
	shards        = 2
	pairsPerShard = pairsPerStep / shards
)

// ranking is the BPR loss, −pairWeight·log σ(uᵀM(i − j)) where the user prefers
// item i to item j. M is the sentiment core contracted with the rating's row of A.
type ranking struct {
	sentiment *tensor
	// ratings are sorted by user and item; starts[u] is where a user's begin.
	ratings []entry
	starts  []int32
	// marks has a bit set for each rating, which spares most pairs the search for one.
	marks []uint16
	// aspect is the rating's row of A.
	aspect        *batch
	m, transposed [width * width]float32
	shards        [shards]shard
}

type shard struct {
	rng                  *rand.Rand
	users, rated, others *batch
	// signs is +1 where the rated item is preferred, −1 where the other, and 0 for a tie.
	signs [pairsPerShard]float32
	grad  [width * width]float32 // of M
}

func newRanking(sentiment *tensor, rating int32, seed uint64) *ranking {
	users, items := sentiment.outer.table, sentiment.inner.table
	r := &ranking{sentiment: sentiment, starts: make([]int32, len(users.rows)+1), aspect: sentiment.aspect.table.newBatch(1)}
	r.aspect.rows[0], r.aspect.weights[0] = rating, 1
	for _, e := range sentiment.entries {
		if e.aspect == rating {
			r.ratings = append(r.ratings, e)
			r.starts[e.outer+1]++
		}
	}
	slices.SortFunc(r.ratings, func(a, b entry) int { return cmp.Or(cmp.Compare(a.outer, b.outer), cmp.Compare(a.inner, b.inner)) })
	for u := range users.rows {
		r.starts[u+1] += r.starts[u]
	}
	r.marks = make([]uint16, len(r.ratings))
	for _, e := range r.ratings {
		word, bit := r.mark(e.outer, e.inner)
		*word |= bit
	}
	for k := range r.shards {
		s := &r.shards[k]
		s.rng = rand.New(rand.NewPCG(seed, uint64(k)))
		s.users, s.rated, s.others = users.newBatch(pairsPerShard), items.newBatch(pairsPerShard), items.newBatch(pairsPerShard)
		s.others.grads = s.rated.grads // they differ only in their weights' sign
	}
	return r
}

// contract computes M, once a step.
func (r *ranking) contract() {
	r.aspect.gather()
	clear(r.m[:])
	for p := range UserRank {
		for q, factor := range r.aspect.values[:AspectRank] {
			kernel.Axpy(at(r.m[:], p), factor, at(r.sentiment.core[:], p*AspectRank+q))
		}
	}
	transpose(r.transposed[:], r.m[:], width, width)
}

// expand passes the gradient of M on to the core and the rating's row.
func (r *ranking) expand() {
	total := r.shards[0].grad[:]
	for k := 1; k < shards; k++ {
		kernel.Axpy(total, 1, r.shards[k].grad[:])
	}
	clear(r.aspect.grads)
	for p := range UserRank {
		for q, factor := range r.aspect.values[:AspectRank] {
			kernel.Axpy(at(r.sentiment.grad[:], p*AspectRank+q), factor, at(total, p))
			r.aspect.grads[q] += kernel.Dot(at(r.sentiment.core[:], p*AspectRank+q), at(total, p))
		}
	}
}

// sample draws pairs of a rated item and any item. An item that the user has
// not rated counts as worse than all that they have.
func (r *ranking) sample(s *shard) {
	for k := range pairsPerShard {
		s.rated.rows[k], s.others.rows[k] = s.rng.Int32N(int32(len(r.ratings))), s.rng.Int32N(int32(len(s.others.table.rows)))
	}
	for k, drawn := range s.rated.rows {
		e := r.ratings[drawn]
		s.users.rows[k], s.rated.rows[k], s.signs[k] = e.outer, e.inner, e.value
	}
	for k, u := range s.users.rows {
		other, rating := s.others.rows[k], s.signs[k]
		s.signs[k] = 1
		if word, bit := r.mark(u, other); *word&bit == 0 {
			continue
		}
		own := r.ratings[r.starts[u]:r.starts[u+1]]
		if at, ok := slices.BinarySearchFunc(own, other, func(e entry, item int32) int { return int(e.inner - item) }); ok {
			s.signs[k] = float32(cmp.Compare(rating, own[at].value))
		}
	}
}

// mark returns the place of a user and an item in marks, by Fibonacci hashing.
func (r *ranking) mark(user, item int32) (word *uint16, bit uint16) {
	hash := (uint64(user)<<32 | uint64(item)) * 0x9e3779b97f4a7c15
	place, _ := bits.Mul64(hash, 16*uint64(len(r.marks)))
	return &r.marks[place/16], 1 << (place % 16)
}

// differentiate samples a shard's pairs, and leaves their gradient in its batches and grad.
func (r *ranking) differentiate(s *shard) {
	r.sample(s)
	s.users.gather()
	s.rated.gather()
	s.others.gather()
	gaps, scaled := s.rated.values, s.others.values
	kernel.Axpy(gaps, -1, s.others.values)
	clear(scaled)
	kernel.Product(s.rated.grads, s.users.values, r.m[:], padded(pairsPerShard), UserRank, width, width, 1)
	kernel.Product(s.users.grads, gaps, r.transposed[:], padded(pairsPerShard), ItemRank, width, width, 1)
	for k, sign := range s.signs {
		s.users.weights[k] = sign * kernel.Dot(at(s.rated.grads, k), at(gaps, k))
	}
	for k, margin := range s.users.weights {
		slope := -pairWeight * s.signs[k] / float32(1+math.Exp(float64(margin)))
		s.users.weights[k], s.rated.weights[k], s.others.weights[k] = slope, slope, -slope
	}
	for k, slope := range s.users.weights {
		kernel.Axpy(at(scaled, k), slope, at(gaps, k))
	}
	kernel.Product(s.grad[:], s.users.values, scaled, width, pairsPerShard, width, 1, width)
}
