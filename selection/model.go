package selection

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"gonum.org/v1/gonum/floats"
)

const (
	// clockWork is the number of distances read between looks at the clock.
	clockWork = 1 << 17
	// rowMemory is the room, in bytes, for the rows that one solve computes.
	rowMemory = 192 << 20
	// computedRowWork is the least that computing a row costs, in readings of it.
	computedRowWork = 8
	// shortlistLength is how many sentences of an aspect without a table the
	// heuristics try, beyond its demand.
	shortlistLength = 256
)

// model is the working form of a Problem, for one solve.
type model struct {
	arena
	clock
	problem Problem
	theta   []float64 // weighted
	aspects []aspect  // those of which something is chosen
	rowRoom int       // what is left of rowMemory
}

// aspect is the working form of an Aspect.
type aspect struct {
	Aspect
	index     int   // in Problem.Aspects
	quota     int   // the number of sentences to choose
	choosable []int // in increasing order
	shortlist []int // the choosable sentences that the heuristics try
	// Where Distances has no table: the rows kept, and room for one more.
	rows  [][]float64
	spare []float64
}

var models = sync.Pool{New: func() any { return new(model) }}

// solve checks p, runs a solver on its model, and prices the result. The solver
// returns a selection for each of the model's aspects and a lower bound.
func solve(ctx context.Context, p Problem, limit time.Duration, solver func(*model) ([][]int, float64)) (Solution, error) {
	if err := p.check(); err != nil {
		return Solution{}, err
	}
	m := models.Get().(*model)
	defer m.recycle()
	m.clock = clock{ctx: ctx}
	if limit > 0 {
		m.deadline = time.Now().Add(limit)
	}
	m.load(p)
	chosen, bound := solver(m)
	if err := ctx.Err(); errors.Is(err, context.Canceled) {
		return Solution{}, err
	}
	return m.solution(chosen, bound), nil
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
	m.release(mark{})
	*m = model{arena: m.arena, aspects: m.aspects[:0]}
	models.Put(m)
}

// alone returns what an aspect would cost with s as its only sentence.
func (m *model) alone(a *aspect, s int) float64 {
	c := a.Candidates[s]
	return a.Distances.sums[s] + c.Cost + m.theta[c.Review]
}

// bestAlone returns up to count sentences, those that cost least alone.
func (m *model) bestAlone(a *aspect, count int) []int {
	order := m.ints.clone(a.choosable)
	slices.SortFunc(order, func(s, t int) int { return cmp.Or(cmp.Compare(m.alone(a, s), m.alone(a, t)), s-t) })
	return order[:min(count, len(order))]
}

// row returns δ(s, ·), which is good until the aspect's next row is asked for.
// A row that has to be computed is kept while there is room.
func (m *model) row(a *aspect, s int) []float64 { return m.fetch(a, s, true) }

// glance is row for a sentence that is unlikely to be needed again.
func (m *model) glance(a *aspect, s int) []float64 { return m.fetch(a, s, false) }

func (m *model) fetch(a *aspect, s int, keep bool) []float64 {
	n := len(a.Candidates)
	m.work += n
	if a.rows == nil {
		return a.Distances.table[s*n : (s+1)*n]
	}
	if a.rows[s] != nil {
		return a.rows[s]
	}
	m.work += computedRowWork * n
	row := a.spare
	if keep && m.rowRoom >= floatBytes*n {
		m.rowRoom -= floatBytes * n
		row = make([]float64, n)
		a.rows[s] = row
	}
	a.Distances.compute(s, row)
	return row
}

// representation returns Σ over t of the least δ(s, t) among the chosen s.
func (m *model) representation(a *aspect, chosen []int) float64 {
	if len(chosen) == 1 {
		return a.Distances.sums[chosen[0]]
	}
	defer m.release(m.mark())
	nearest := m.floats.clone(m.row(a, chosen[0]))
	last := len(chosen) - 1
	for _, s := range chosen[1:last] {
		lowerTo(nearest, m.row(a, s))
	}
	return sumMin(nearest, m.row(a, chosen[last]))
}

// cost prices a selection.
func (m *model) cost(chosen [][]int) (cost Cost) {
	defer m.release(m.mark())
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
	all := make([]int, 0, size)
	for k, sentences := range chosen {
		all = append(all, sentences...)
		s.Selected[m.aspects[k].index] = slices.Clip(all[len(all)-len(sentences):])
	}
	s.Bound = max(0, bound)
	if s.Optimal = s.Bound >= s.Cost.Total-optimalSlack*tolerance(s.Cost.Total); s.Optimal {
		s.Bound = s.Cost.Total
	}
	return s
}

// optimalSlack is how many tolerances a proof may lose on its way up a search.
const optimalSlack = 10

// tolerance returns the difference below which costs near x count as equal.
func tolerance(x float64) float64 { return 1e-9 + 1e-14*math.Abs(x) }

// clock tells a solver when to stop, at little cost to those that finish soon.
type clock struct {
	ctx      context.Context
	deadline time.Time // zero for none
	work     int       // distances read
	looked   int       // work at the last look at the time
	stopped  bool
}

// expired reports whether time is up. Once it has said so, it always does.
func (c *clock) expired() bool {
	if !c.stopped && c.work-c.looked >= clockWork {
		c.looked = c.work
		c.stopped = c.ctx.Err() != nil || !c.deadline.IsZero() && time.Now().After(c.deadline)
	}
	return c.stopped
}

// sumMin returns Σ min(a[i], b[i]). The solvers spend most of their time here.
func sumMin(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	for len(a) >= 4 && len(b) >= 4 {
		s0 += min(a[0], b[0])
		s1 += min(a[1], b[1])
		s2 += min(a[2], b[2])
		s3 += min(a[3], b[3])
		a, b = a[4:], b[4:]
	}
	for i, x := range a {
		s0 += min(x, b[i])
	}
	return s0 + s1 + (s2 + s3)
}

// lowerTo sets each a[i] to min(a[i], b[i]).
func lowerTo(a, b []float64) {
	b = b[:len(a)]
	for i, x := range a {
		a[i] = min(x, b[i])
	}
}
