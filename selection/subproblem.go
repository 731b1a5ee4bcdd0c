package selection

import (
	"math"
	"slices"
)

// subproblem is one aspect at one node of the exact search. It is a p-median problem, in
// which a review costs only the share of its θ that has been allotted to the aspect.
type subproblem struct {
	*aspect
	taken   []int     // sentences that the search has chosen
	spent   float64   // their costs and shares
	nearest []float64 // δ from the nearest of them, or the greatest δ
	need    int       // how many more to choose
	options []option  // those that still may be chosen, grouped by review

	// The state of its relaxation; see relax.
	multipliers   []float64 // λ, never above nearest
	multiplierSum float64
	solved        bool    // the multipliers are optimal, and bound is the least cost
	savingsValid  bool    // the options' savings are those at the present multipliers
	picks         []int   // the positions of the need options of least effective value, best first
	last, next    float64 // the effective values of the last pick and of the best other option
	bound         float64
	gap           float64 // the picks' true cost, minus bound
}

// option is a sentence that a subproblem may still choose.
type option struct {
	sentence, review int
	share            float64 // the aspect's share of the review's θ
	saving           float64 // Σ max(0, λ(t) − δ(s, t))
	base             float64 // c(s) − saving
	value            float64 // base, and the sentence's portion of the share
	slope            float64 // ∂value/∂share
	picked           bool
	dominated        bool // a duplicate of the sentence has a better value
}

// newSubproblem returns an aspect with nothing chosen yet. Each multiplier starts at δ
// from the second nearest sentence of a good selection.
func (m *model) newSubproblem(a *aspect, good []int) subproblem {
	p := subproblem{
		aspect: a, need: a.quota, options: m.options.take(len(a.choosable)),
		taken: m.ints.take(a.quota)[:0], picks: m.ints.take(a.quota + 1)[:0],
	}
	for i, s := range a.choosable {
		c := a.Candidates[s]
		p.options[i] = option{sentence: s, review: c.Review, base: c.Cost + a.Distances.sums[s]}
	}
	if a.quota == 1 {
		p.solved, p.savingsValid = true, true // one sentence's cost is its row sum
		return p
	}
	near := m.newNearestChosen(a)
	near.find(m, a, good)
	p.nearest, p.multipliers = m.floats.repeat(a.Distances.ceiling, len(a.Candidates)), near.second
	return p
}

// clone returns a copy of p that can be changed without changing p.
func (m *model) clone(p *subproblem) subproblem {
	q := *p
	q.options, q.multipliers = m.options.clone(p.options), m.floats.clone(p.multipliers)
	q.picks = m.ints.take(p.need + 1)[:len(p.picks)]
	copy(q.picks, p.picks)
	return q
}

// include returns p with the option at position i chosen, and without the options
// that would then raise its bound by slack or more. It needs p.need > 1.
func (m *model) include(p *subproblem, i int, slack float64) subproblem {
	in := p.options[i]
	q := subproblem{
		aspect: p.aspect, need: p.need - 1, options: m.options.take(len(p.options))[:0],
		taken: append(p.taken, in.sentence), picks: m.ints.take(p.need)[:0],
		spent: p.spent + p.Candidates[in.sentence].Cost + in.share,
	}
	row := m.row(p.aspect, in.sentence)
	q.nearest = m.floats.clone(p.nearest)
	lowerTo(q.nearest, row)
	if q.multipliers, q.solved = q.nearest, q.need == 1; !q.solved {
		q.multipliers = m.floats.clone(p.multipliers)
		lowerTo(q.multipliers, row)
	}
	// At best, the included option and another one replace the last two picks.
	limit := slack + p.last + min(0, p.options[p.picks[p.need-2]].effectiveValue()-in.value)
	for j, o := range p.options {
		if j == i || o.value >= limit {
			continue
		}
		if o.dominated = false; o.review == in.review {
			o.share = 0
		}
		q.options = append(q.options, o)
	}
	return q
}

// prune drops the options that would raise the bound by slack or more.
func (m *model) prune(p *subproblem, slack float64) {
	limit := p.last + slack
	m.drop(p, func(o *option) bool { return o.value >= limit && !o.picked })
}

// drop removes options, and picks again among the rest at their present values.
func (m *model) drop(p *subproblem, unwanted func(*option) bool) {
	kept := 0
	for i := range p.options {
		if !unwanted(&p.options[i]) {
			p.options[kept] = p.options[i]
			kept++
		}
	}
	if kept == len(p.options) {
		return
	}
	if p.options = p.options[:kept]; kept < p.need {
		p.bound = math.Inf(1)
		return
	}
	m.pick(p)
}

// selection appends the sentences taken and picked to chosen.
func (p *subproblem) selection(chosen []int) []int {
	chosen = append(chosen, p.taken...)
	for _, i := range p.picks {
		chosen = append(chosen, p.options[i].sentence)
	}
	return chosen
}

// positions returns the indexes in p.options of those sentences that are still options.
func (m *model) positions(p *subproblem, sentences []int) []int {
	positions := m.ints.take(len(sentences))[:0]
	wanted := m.flags(len(p.Candidates), sentences)
	for i := range p.options {
		if wanted[p.options[i].sentence] != 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

// trueCost returns the unrelaxed cost of p with the options at these positions,
// or an upper bound on that if time is up.
func (m *model) trueCost(p *subproblem, positions []int) float64 {
	defer m.release(m.checkpoint())
	cost, nearest := p.spent, m.floats.clone(p.nearest)
	for j, i := range positions {
		s := p.options[i].sentence
		cost += p.Candidates[s].Cost
		if !slices.ContainsFunc(positions[:j], func(h int) bool { return p.options[h].review == p.options[i].review }) {
			cost += p.options[i].share
		}
		if j == len(positions)-1 {
			cost += sumMin(nearest, m.row(p.aspect, s))
		} else if !m.expired() {
			lowerTo(nearest, m.row(p.aspect, s))
		}
	}
	return cost
}

// sameReview returns the number of options at the start that are from one review.
func sameReview(options []option) int {
	size := 1
	for size < len(options) && options[size].review == options[0].review {
		size++
	}
	return size
}
