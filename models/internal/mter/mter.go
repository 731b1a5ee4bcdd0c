// Package mter trains Multi-Task Explainable Recommendation (Wang, Wang, Jia &
// Yin, SIGIR 2018): three Tucker decompositions that share non-negative factors,
//
//	sentiment[u, i, a] ≈ G₁ × U[u] × I[i] × A[a]   (the last aspect is the rating)
//	userPraise[u, a, o] ≈ G₂ × U[u] × A[a] × O[o]
//	itemPraise[i, a, o] ≈ G₃ × I[i] × A[a] × O[o]
//
// with a pairwise ranking loss (BPR) on the rating slice. A step touches only
// the rows that it samples, so its cost does not grow with the data.
package mter

import (
	"math"
	"math/rand/v2"
)

// The ranks of the factors.
const (
	UserRank    = 15
	ItemRank    = 15
	AspectRank  = 12
	OpinionRank = 12
)

const (
	tensorCount  = 3
	cellsPerStep = 50 // of each tensor
	pairsPerStep = 1000
	l2           = 0.1
	// rate is small beside the factors, which start near 0.2: AdaGrad's first step
	// moves each by the whole rate, and most users and items get few steps.
	rate = 0.02
	// typical is the value that the random factors predict at the start.
	typical = 4
)

// Cell is one observed value of a tensor. Outer and Inner are the user and the item in
// Sentiment, the opinion and the user in UserPraise, and the opinion and the item in ItemPraise.
type Cell struct {
	Outer, Aspect, Inner int32
	Value                float32
}

// Data is what MTER is fitted to.
type Data struct {
	Users, Items, Aspects, Opinions int
	// Sentiment has the ratings too, under the aspect whose index is Aspects.
	// There must be at least one.
	Sentiment, UserPraise, ItemPraise []Cell
}

// Trainer holds the factors while they are fitted.
type Trainer struct {
	users, items, aspects, opinions *table
	tensors                         []*tensor // the first is the sentiment's
	ranking                         *ranking
	sampler                         *sampler
}

// New returns a Trainer with random factors.
func New(d Data, seed uint64) *Trainer {
	rng := rand.New(rand.NewPCG(seed, 0))
	// A prediction sums products of four numbers, each of this mean.
	mean := float32(math.Pow(typical/float64(UserRank*ItemRank*AspectRank), 0.25))
	random := func(xs []float32) {
		for i := range xs {
			xs[i] = mean * (0.75 + 0.5*rng.Float32())
		}
	}
	t := &Trainer{
		users:    newTable(d.Users, UserRank, random),
		items:    newTable(d.Items, ItemRank, random),
		aspects:  newTable(d.Aspects+1, AspectRank, random),
		opinions: newTable(d.Opinions, OpinionRank, random),
	}
	var all [][]Cell
	add := func(cells []Cell, outer, inner *table) {
		if len(cells) > 0 {
			all, t.tensors = append(all, cells), append(t.tensors, newTensor(outer, t.aspects, inner, random))
		}
	}
	add(d.Sentiment, t.users, t.items)
	add(d.UserPraise, t.opinions, t.users)
	add(d.ItemPraise, t.opinions, t.items)
	t.ranking, t.sampler = newRanking(t.tensors[0], int32(d.Aspects)), newSampler(d, all, seed)
	return t
}

// Step samples cells and pairs, and takes one AdaGrad step on them. The result
// does not depend on the number of threads.
func (t *Trainer) Step() {
	t.differentiate(t.sampler.next())
	for _, factors := range [...]*table{t.users, t.items, t.aspects, t.opinions} {
		factors.update()
	}
	for _, x := range t.tensors {
		x.update()
	}
}

func (t *Trainer) differentiate(s *sample) {
	for k, x := range t.tensors {
		x.differentiate(&s.cells[k])
	}
	t.ranking.differentiate(s)
}

// User returns a row of U. It is valid until the next Step.
func (t *Trainer) User(u int) []float32 { return t.users.rows[u].value[:UserRank] }

// Item returns a row of I. It is valid until the next Step.
func (t *Trainer) Item(i int) []float32 { return t.items.rows[i].value[:ItemRank] }

// Aspect returns a row of A. It is valid until the next Step.
func (t *Trainer) Aspect(a int) []float32 { return t.aspects.rows[a].value[:AspectRank] }

// Core returns a copy of G₁, indexed by user, item and aspect factor in row-major order.
func (t *Trainer) Core() []float32 {
	core := make([]float32, 0, UserRank*ItemRank*AspectRank)
	for p := range UserRank {
		for l := range ItemRank {
			for q := range AspectRank {
				core = append(core, t.tensors[0].core[p*slab+q*width+l])
			}
		}
	}
	return core
}
