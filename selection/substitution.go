package selection

import (
	"math"
	"slices"
	"time"
)

// minSaving is the least fall in cost that is not rounding.
const minSaving = 1e-6

// Substitution is the paper's Algorithm 2 for the chosen sentences of one aspect: each in
// turn takes the rewording that most lowers the representation cost, if any does. A
// reworded sentence still represents its original at no cost.
type Substitution struct {
	distances *Distances
	chosen    []int // those whose turn is still to come
	// earlier and later hold, for each candidate, its least δ from the chosen sentences
	// whose turn has passed, and from those whose turn is still to come.
	earlier, later []float64
	// undo lists, for each of chosen, what later would hold without it.
	undo [][]overwritten
}

type overwritten struct {
	candidate int
	delta     float64
}

// NewSubstitution prepares Algorithm 2, in time linear in the chosen sentences and in the
// candidates. It gives up at the deadline, after which Next must not be called.
func NewSubstitution(d *Distances, chosen []int, deadline time.Time) *Substitution {
	s := &Substitution{distances: d, chosen: chosen, later: slices.Repeat([]float64{math.Inf(1)}, d.Len()), undo: make([][]overwritten, len(chosen))}
	s.earlier = slices.Clone(s.later)
	for k := len(chosen) - 1; k >= 0 && !time.Now().After(deadline); k-- {
		s.earlier[chosen[k]] = 0
		for t, delta := range d.Row(chosen[k]) {
			if delta < s.later[t] {
				s.undo[k], s.later[t] = append(s.undo[k], overwritten{t, s.later[t]}), delta
			}
		}
	}
	return s
}

// Next takes the turn of the next chosen sentence, given δ from each of its rewordings to
// every candidate. It returns the best one and the cost that it saves, or -1 and 0.
func (s *Substitution) Next(rewordings [][]float64) (best int, saved float64) {
	for _, o := range s.undo[0] {
		s.later[o.candidate] = o.delta
	}
	row := s.distances.Row(s.chosen[0])
	s.chosen, s.undo = s.chosen[1:], s.undo[1:]
	best, before := -1, s.cost(row)
	for i, reworded := range rewordings {
		if saving := before - s.cost(reworded); saving > max(saved, minSaving) {
			best, saved, row = i, saving, reworded
		}
	}
	for t, delta := range row {
		s.earlier[t] = min(s.earlier[t], delta)
	}
	return best, saved
}

// cost is the representation cost if the sentence whose turn it is has this row of δ.
func (s *Substitution) cost(row []float64) (sum float64) {
	for t, delta := range row {
		sum += min(s.earlier[t], s.later[t], delta)
	}
	return sum
}
