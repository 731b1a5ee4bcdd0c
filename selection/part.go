package selection

import (
	"math"
	"slices"
)

// part is one aspect at one node of the exact search. On its own it is a p-median
// problem, in which a review costs the share of its θ that the aspect has been given.
type part struct {
	*aspect
	taken   []int     // sentences that the search has chosen
	spent   float64   // their costs and shares
	nearest []float64 // δ from the nearest of them, or the greatest δ
	need    int       // how many more to choose
	options []option  // those that still may be chosen, grouped by review

	// The state of its relaxation; see relax.
	prices     []float64 // λ, never above nearest
	priceSum   float64
	settled    bool    // the prices are the best there are, and bound is the least cost
	current    bool    // the options' savings agree with the prices
	picks      []int   // the positions of the need options of least rank, best first
	last, next float64 // the ranks of the last pick and of the best other option
	bound      float64
	fault      float64 // what the picks really cost, less bound
}

// option is a sentence that a part may still choose.
type option struct {
	sentence, review int
	share            float64 // the aspect's share of the review's θ
	saving           float64 // Σ max(0, λ(t) − δ(s, t))
	base             float64 // c(s) − saving
	value            float64 // base, and the sentence's portion of the share
	slope            float64 // ∂value/∂share
	picked           bool
	repeats          bool // a duplicate of the sentence has a better value
}

// newPart returns an aspect with nothing chosen yet. Each price starts at δ from
// the second nearest sentence of a good selection.
func (m *model) newPart(a *aspect, good []int) part {
	p := part{
		aspect: a, need: a.quota, options: m.options.take(len(a.choosable)),
		taken: m.ints.take(a.quota)[:0], picks: m.ints.take(a.quota + 1)[:0],
	}
	for i, s := range a.choosable {
		c := a.Candidates[s]
		p.options[i] = option{sentence: s, review: c.Review, base: c.Cost + a.Distances.sums[s]}
	}
	if a.quota == 1 {
		p.settled, p.current = true, true // the row sums tell everything
		return p
	}
	near := m.newNeighbours(a)
	near.find(m, a, good)
	p.nearest, p.prices = m.floats.repeat(a.Distances.ceiling, len(a.Candidates)), near.second
	return p
}

// fork returns a copy of p that can be changed without changing p.
func (m *model) fork(p *part) part {
	q := *p
	q.options, q.prices = m.options.clone(p.options), m.floats.clone(p.prices)
	q.picks = m.ints.take(p.need + 1)[:len(p.picks)]
	copy(q.picks, p.picks)
	return q
}

// take returns p with the option at position i chosen, and without the options
// that would then raise its bound by slack or more. It needs p.need > 1.
func (m *model) take(p *part, i int, slack float64) part {
	in := p.options[i]
	q := part{
		aspect: p.aspect, need: p.need - 1, options: m.options.take(len(p.options))[:0],
		taken: append(p.taken, in.sentence), picks: m.ints.take(p.need)[:0],
		spent: p.spent + p.Candidates[in.sentence].Cost + in.share,
	}
	row := m.row(p.aspect, in.sentence)
	q.nearest = m.floats.clone(p.nearest)
	lowerTo(q.nearest, row)
	if q.prices, q.settled = q.nearest, q.need == 1; !q.settled {
		q.prices = m.floats.clone(p.prices)
		lowerTo(q.prices, row)
	}
	// The two of them displace the last two picks, at best.
	limit := slack + p.last + min(0, p.options[p.picks[p.need-2]].rank()-in.value)
	for j, o := range p.options {
		if j == i || o.value >= limit {
			continue
		}
		if o.repeats = false; o.review == in.review {
			o.share = 0
		}
		q.options = append(q.options, o)
	}
	return q
}

// prune drops the options that would raise the bound by slack or more.
func (m *model) prune(p *part, slack float64) {
	limit := p.last + slack
	m.drop(p, func(o *option) bool { return o.value >= limit && !o.picked })
}

// drop removes options, and picks anew by the values that the others have.
func (m *model) drop(p *part, unwanted func(*option) bool) {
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
func (p *part) selection(chosen []int) []int {
	chosen = append(chosen, p.taken...)
	for _, i := range p.picks {
		chosen = append(chosen, p.options[i].sentence)
	}
	return chosen
}

// positions returns where those of the sentences are that are options.
func (m *model) positions(p *part, sentences []int) []int {
	positions := m.ints.take(len(sentences))[:0]
	wanted := m.flags(len(p.Candidates), sentences)
	for i := range p.options {
		if wanted[p.options[i].sentence] != 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

// charge returns what the part would cost with the options at these positions,
// or an upper bound on that if time is up.
func (m *model) charge(p *part, positions []int) float64 {
	defer m.release(m.mark())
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

// siblings returns the number of options at the start that are from one review.
func siblings(options []option) int {
	size := 1
	for size < len(options) && options[size].review == options[0].review {
		size++
	}
	return size
}
