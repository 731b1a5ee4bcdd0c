package selection

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// model is the solvers' working copy of a Problem, for one solve.
type model struct {
	arena
	clock
	problem Problem
	theta   []float64 // weighted
	aspects []aspect  // those of which something is chosen
	rowRoom int       // what is left of rowMemory
}

// aspect is the working copy of an Aspect.
type aspect struct {
	Aspect
	index     int   // in Problem.Aspects
	quota     int   // the number of sentences to choose
	choosable []int // in the order of their reviews
	shortlist []int // the choosable sentences that the heuristics try
	// Where Distances has no table, rows caches computed rows, and spare holds one that is not cached.
	rows  [][]float64
	spare []float64
}

var models = sync.Pool{New: func() any { return new(model) }}

// solve checks p, runs a solver on its model, and computes the result's cost. The solver
// returns a selection for each of the model's aspects and a lower bound.
func solve(ctx context.Context, p Problem, solver func(*model) ([][]int, float64)) (Solution, error) {
	if err := p.check(); err != nil {
		return Solution{}, err
	}
	m := models.Get().(*model)
	defer m.recycle()
	m.clock = clock{ctx: ctx}
	m.load(p)
	if deadline, ok := ctx.Deadline(); ok {
		if reserve := m.finalCostTime(); reserve > 0 {
			search, cancel := context.WithDeadline(ctx, deadline.Add(-reserve))
			defer cancel()
			m.ctx = search
		}
	}
	chosen, bound := solver(m)
	m.clock = clock{ctx: ctx}
	s := m.solution(chosen, bound)
	if err := ctx.Err(); errors.Is(err, context.Canceled) {
		return Solution{}, err
	}
	return s, nil
}

func (m *model) load(p Problem) {
	m.problem, m.rowRoom = p, rowMemory
	m.theta = floats.ScaleTo(m.floats.take(len(p.Theta)), p.weight(), p.Theta)
	for k, given := range p.Aspects {
		n := len(given.Candidates)
		a := aspect{Aspect: given, index: k, quota: given.quota(), choosable: m.ints.take(n)[:0]}
		if a.quota == 0 {
			continue
		}
		for s, c := range a.Candidates {
			if c.choosable() {
				a.choosable = append(a.choosable, s)
			}
		}
		slices.SortStableFunc(a.choosable, func(s, t int) int { return given.Candidates[s].Review - given.Candidates[t].Review })
		a.shortlist = a.choosable
		if a.Distances.table == nil {
			a.rows, a.spare = make([][]float64, n), make([]float64, n)
			a.shortlist = m.bestAlone(&a, a.quota+shortlistLength)
		}
		m.aspects = append(m.aspects, a)
	}
}

func (m *model) recycle() {
	clear(m.aspects)
	m.release(checkpoint{})
	clear(m.subproblems.block) // they would keep the problem's distances alive
	*m = model{arena: m.arena, aspects: m.aspects[:0]}
	models.Put(m)
}

// representation returns Σ over t of the least δ(s, t) among the chosen s. If time
// runs out, it leaves some of the chosen out, and so returns an upper bound.
func (m *model) representation(a *aspect, chosen []int) float64 {
	if len(chosen) == 1 {
		return a.Distances.sums[chosen[0]]
	}
	defer m.release(m.checkpoint())
	nearest := m.floats.clone(m.row(a, chosen[0]))
	last := len(chosen) - 1
	for _, s := range chosen[1:last] {
		if m.overtimeSpent() {
			nearest[s], m.truncated = 0, true
		} else {
			lowerTo(nearest, m.fetch(a, s, a.fits(len(chosen))))
		}
	}
	return sumMin(nearest, m.row(a, chosen[last]))
}

// cost computes the cost of a selection.
func (m *model) cost(chosen [][]int) (cost Cost) {
	defer m.release(m.checkpoint())
	used := m.ints.take(len(m.theta))
	for k := range m.aspects {
		a := &m.aspects[k]
		cost.Representation += m.representation(a, chosen[k])
		for _, s := range chosen[k] {
			c := a.Candidates[s]
			cost.Sentences += c.Cost
			if used[c.Review]++; used[c.Review] == 1 {
				cost.Coherence += m.problem.Theta[c.Review]
			}
		}
	}
	cost.Total = m.problem.weight()*cost.Coherence + cost.Representation + cost.Sentences
	return cost
}

// solution copies a selection out of the model.
func (m *model) solution(chosen [][]int, bound float64) Solution {
	size := 0
	for _, sentences := range chosen {
		slices.Sort(sentences)
		size += len(sentences)
	}
	s := Solution{Selected: make([][]int, len(m.problem.Aspects)), Cost: m.cost(chosen)}
	s.CostIsUpperBound = m.truncated
	all := make([]int, 0, size)
	for k, sentences := range chosen {
		all = append(all, sentences...)
		s.Selected[m.aspects[k].index] = slices.Clip(all[len(all)-len(sentences):])
	}
	s.Bound = max(0, bound)
	if s.Optimal = s.Bound >= s.Cost.Total-tolerance(s.Cost.Total); s.Optimal {
		s.Bound = s.Cost.Total
	}
	return s
}

// tolerance returns the difference below which costs near x count as equal.
func tolerance(x float64) float64 { return 1e-9 + 1e-14*math.Abs(x) }
