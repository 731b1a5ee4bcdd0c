// Package efm trains the Explicit Factor Model (Zhang, Lai, Zhang, Zhang, Liu &
// Ma, SIGIR 2014), which factorises three sparse matrices at once:
//
//	ratings   R ≈ U₁U₂ᵀ + H₁H₂ᵀ
//	attention X ≈ U₁Vᵀ
//	quality   Y ≈ U₂Vᵀ
//
// It minimises the squared error on observed cells over non-negative factors,
// with an L2 penalty on each row in proportion to its number of cells.
package efm

import (
	"math"
	"math/rand/v2"

	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/internal/parallel"
)

const (
	// Explicit is the width of U₁, U₂ and V.
	Explicit = 40
	// Latent is the width of H₁ and H₂.
	Latent = 60

	penalty = 0.01
	// width is a row of U and H side by side, padded for the kernels.
	width = (Explicit + Latent + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes
)

// Data is what EFM is fitted to.
type Data struct {
	Users, Items, Aspects int
	// Ratings is user × item, Attention user × aspect, and Quality item × aspect.
	Ratings, Attention, Quality kernel.Sparse
}

// side is the factors of the users, the items or the aspects.
type side struct {
	stride int
	// A step reads now and writes next, so no row's update depends on another's.
	now, next []float32
	// first and second are the two matrices that the rows take part in. For users
	// and items, the first is the ratings.
	first, second relation
	block         int // rows that one thread takes at a time
}

// relation is a sparse matrix between one side's rows and another's.
type relation struct {
	other *side
	*kernel.Sparse
}

// Trainer holds the factors while they are fitted.
type Trainer struct{ users, items, aspects side }

// New returns a Trainer with random factors, each from 0.5 to 1.5 times the value that
// predicts the mean rating. A wider range leaves noise that training never removes.
func New(d Data, seed uint64) *Trainer {
	rng := rand.New(rand.NewPCG(seed, 0))
	var mean float64
	for _, c := range d.Ratings.Cells {
		mean += float64(c.Value) / float64(len(d.Ratings.Cells))
	}
	typical := float32(math.Sqrt(mean / (Explicit + Latent)))
	start := func(rows, used, stride, block int) side {
		s := side{stride: stride, block: block, now: make([]float32, rows*stride), next: make([]float32, rows*stride)}
		for i := range s.now {
			if i%stride < used {
				s.now[i] = (0.5 + rng.Float32()) * typical
			}
		}
		return s
	}
	t := &Trainer{
		users:   start(d.Users, Explicit+Latent, width, 512),
		items:   start(d.Items, Explicit+Latent, width, 512),
		aspects: start(d.Aspects, Explicit, Explicit, 4),
	}
	transposed := func(m *kernel.Sparse, columns int) *kernel.Sparse { return new(kernel.Sparse).Transpose(m, columns) }
	t.users.first, t.users.second = relation{&t.items, &d.Ratings}, relation{&t.aspects, &d.Attention}
	t.items.first, t.items.second = relation{&t.users, transposed(&d.Ratings, d.Items)}, relation{&t.aspects, &d.Quality}
	t.aspects.first, t.aspects.second = relation{&t.users, transposed(&d.Attention, d.Aspects)}, relation{&t.items, transposed(&d.Quality, d.Aspects)}
	return t
}

// Step updates every factor p once, to p·√(num/den), where den − num is half
// the gradient. The result does not depend on the number of threads.
func (t *Trainer) Step() {
	sides := [...]*side{&t.users, &t.items, &t.aspects}
	for _, s := range sides {
		parallel.Blocks(len(s.now)/s.stride, s.block, s.update)
	}
	for _, s := range sides {
		s.now, s.next = s.next, s.now
	}
}

func (s *side) update(from, to int) {
	for i := from; i < to; i++ {
		var num, den [width]float32
		now, next := s.now[i*s.stride:][:s.stride], s.next[i*s.stride:][:s.stride]
		first, second := s.first.Row(i), s.second.Row(i)
		kernel.GradientParts(now, num[:], den[:], s.first.other.now, s.first.other.stride, first)
		kernel.GradientParts(now[:Explicit], num[:], den[:], s.second.other.now, s.second.other.stride, second)
		kernel.MultiplicativeUpdate(next[:Explicit], now, num[:], den[:], penalty*float32(len(first)+len(second)))
		if s.stride > Explicit {
			kernel.MultiplicativeUpdate(next[Explicit:], now[Explicit:], num[Explicit:], den[Explicit:], penalty*float32(len(first)))
		}
	}
}

// User returns a row of U₁ followed by that of H₁. It is valid until the next Step.
func (t *Trainer) User(u int) []float32 { return t.users.now[u*width:][:Explicit+Latent] }

// Item returns a row of U₂ followed by that of H₂. It is valid until the next Step.
func (t *Trainer) Item(i int) []float32 { return t.items.now[i*width:][:Explicit+Latent] }

// Aspect returns a row of V. It is valid until the next Step.
func (t *Trainer) Aspect(a int) []float32 { return t.aspects.now[a*Explicit:][:Explicit] }
