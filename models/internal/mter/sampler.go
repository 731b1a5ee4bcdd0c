package mter

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// stepsAhead is how many steps' samples are drawn at a time.
const stepsAhead = 32

// sample is what one step learns from.
type sample struct {
	cells [tensorCount][cellsPerStep]Cell
	// A pair is a user, an item that they rated and any item. Its sign is +1 where
	// the rated item is preferred, −1 where the other, and 0 for a tie.
	users, rated, others [pairsPerStep]int32
	signs                [pairsPerStep]float32
}

// sampler draws the samples of coming steps on a second thread. It never reads
// the factors, so the result is the same as on one. Splitting the arithmetic among
// threads too would be slower, since rows would keep moving between their caches.
type sampler struct {
	rng     *rand.Rand
	tensors [][]Cell
	items   int32
	// ratings are sorted by user and item; starts[u] is where a user's begin.
	ratings []Cell
	starts  []int32
	// filter is a Bloom filter of the rated pairs, with one hash. It lets most pairs skip
	// the binary search.
	filter []uint16

	// While the steps take from current, the next samples are on their way to ready.
	current []sample
	used    int
	ready   chan []sample
}

// newSampler takes the cells of each tensor. The first has the ratings.
func newSampler(d Data, tensors [][]Cell, seed uint64) *sampler {
	s := &sampler{
		rng: rand.New(rand.NewPCG(seed, 1)), tensors: tensors, items: int32(d.Items), starts: make([]int32, d.Users+1),
		current: make([]sample, stepsAhead), used: stepsAhead, ready: make(chan []sample, 1),
	}
	s.ratings = slices.DeleteFunc(slices.Clone(tensors[0]), func(e Cell) bool { return int(e.Aspect) != d.Aspects })
	slices.SortFunc(s.ratings, func(a, b Cell) int { return cmp.Or(cmp.Compare(a.Outer, b.Outer), cmp.Compare(a.Inner, b.Inner)) })
	s.filter = make([]uint16, len(s.ratings))
	for _, e := range s.ratings {
		word, bit := s.filterBit(e.Outer, e.Inner)
		*word |= bit
		s.starts[e.Outer+1]++
	}
	for u := range d.Users {
		s.starts[u+1] += s.starts[u]
	}
	s.fill(make([]sample, stepsAhead))
	return s
}

// filterBit returns the place of a user and an item in marks, by Fibonacci hashing.
func (s *sampler) filterBit(user, item int32) (word *uint16, bit uint16) {
	hash := (uint64(user)<<32 | uint64(item)) * 0x9e3779b97f4a7c15
	place, _ := bits.Mul64(hash, 16*uint64(len(s.filter)))
	return &s.filter[place/16], 1 << (place % 16)
}

// next returns the next step's sample, which is valid until the next call.
func (s *sampler) next() *sample {
	if s.used == len(s.current) {
		spent := s.current
		s.current, s.used = <-s.ready, 0
		go s.fill(spent)
	}
	s.used++
	return &s.current[s.used-1]
}

func (s *sampler) fill(samples []sample) {
	for k := range samples {
		s.draw(&samples[k])
	}
	s.ready <- samples
}

// draw fills one sample. It counts an item that the user has not rated as worse than all that they have.
func (s *sampler) draw(to *sample) {
	for t, cells := range s.tensors {
		for k := range cellsPerStep {
			to.cells[t][k] = cells[s.rng.IntN(len(cells))]
		}
	}
	for k := range pairsPerStep {
		to.rated[k], to.others[k] = s.rng.Int32N(int32(len(s.ratings))), s.rng.Int32N(s.items)
	}
	for k, drawn := range to.rated { // a loop of its own, so that its cache misses overlap
		e := s.ratings[drawn]
		to.users[k], to.rated[k], to.signs[k] = e.Outer, e.Inner, e.Value
	}
	for k, u := range to.users {
		other, rating := to.others[k], to.signs[k]
		to.signs[k] = 1
		if word, bit := s.filterBit(u, other); *word&bit == 0 {
			continue
		}
		own := s.ratings[s.starts[u]:s.starts[u+1]]
		if at, ok := slices.BinarySearchFunc(own, other, func(e Cell, item int32) int { return int(e.Inner - item) }); ok {
			to.signs[k] = float32(cmp.Compare(rating, own[at].Value))
		}
	}
}
