package selection

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// relax brings a subproblem's Lagrangian relaxation up to date with its multipliers and shares.
//
// The relaxation replaces the constraint that each sentence t is represented exactly once
// by a multiplier λ(t) (Narula, Ogbu & Samuelsson 1977). For any λ, a set S of options
// costs at least
//
//	Σ λ(t) + Σ over s in S of [ c(s) + its portion of the share − Σ max(0, λ(t) − δ(s, t)) ]
//
// The bracket is the option's value, or reduced cost. The options of least value minimise
// the sum, and are called the picks. The bound is +Inf if too few options are left, and
// −Inf if time is up.
func (m *model) relax(p *subproblem) {
	if len(p.options) < p.need {
		p.bound = math.Inf(1)
		return
	}
	if !p.solved && len(p.options) == p.need {
		copy(p.multipliers, p.nearest)
		for i := 0; i < p.need && !m.expired(); i++ {
			lowerTo(p.multipliers, m.row(p.aspect, p.options[i].sentence))
		}
		p.solved, p.savingsValid = true, false
	}
	if !p.savingsValid {
		if m.computeSavings(p); m.stopped {
			p.bound = math.Inf(-1)
			return
		}
	}
	m.work += optionWork * len(p.options)
	for rest := p.options; len(rest) > 0; {
		size := sameReview(rest)
		if o := &rest[0]; size == 1 {
			o.value, o.slope = o.base+o.share, 1
		} else {
			waterFill(rest[:size], p.need)
		}
		rest = rest[size:]
	}
	m.pick(p)
}

// computeSavings sets each option's saving at the present multipliers.
func (m *model) computeSavings(p *subproblem) {
	defer m.release(m.checkpoint())
	keep := p.fits(len(p.options))
	p.multiplierSum, p.savingsValid = floats.Sum(p.multipliers), true
	known := m.ints.take(len(p.Distances.originals)) // 1 + the position of a duplicate
	for i := 0; i < len(p.options) && !m.expired(); i++ {
		o := &p.options[i]
		if s := p.Distances.original(o.sentence); len(known) > 0 && known[s] > 0 {
			o.saving = p.options[known[s]-1].saving
		} else {
			o.saving = p.multiplierSum - sumMin(m.fetch(p.aspect, s, keep), p.multipliers)
			if len(known) > 0 {
				known[s] = i + 1
			}
		}
		o.base = p.Candidates[o.sentence].Cost - o.saving
	}
}

// waterFill sets the values of one review's options, of which at most need are chosen.
// It divides the review's share among them by water-filling: the lowest values are raised
// to a common level, and no choice of options pays more than the whole share.
func waterFill(group []option, need int) {
	const mostForInsertionSort = 64
	if len(group) > mostForInsertionSort {
		slices.SortStableFunc(group, func(x, y option) int { return cmp.Compare(x.base, y.base) })
	}
	for i := 1; i < len(group); i++ { // an insertion sort, as they are nearly in order
		for j := i; j > 0 && group[j].base < group[j-1].base; j-- {
			group[j], group[j-1] = group[j-1], group[j]
		}
	}
	need = min(need, len(group))
	sum, filled := group[0].share+group[0].base, 1
	for ; filled < need && group[filled].base*float64(filled) < sum; filled++ {
		sum += group[filled].base
	}
	level := sum / float64(filled)
	for i := range group {
		o := &group[i]
		o.value, o.slope = o.base+max(0, level-group[min(i, need-1)].base), 0
		if i < filled {
			o.value, o.slope = level, 1/float64(filled)
		}
	}
}

// effectiveValue is the option's value, without its saving if a duplicate already makes that.
func (o *option) effectiveValue() float64 {
	if o.dominated {
		return o.value + o.saving
	}
	return o.value
}

// pick finds the options of least effective value, and the bound.
func (m *model) pick(p *subproblem) {
	if p.need > 1 && p.Distances.originals != nil {
		m.markDominated(p)
	}
	picks, worst := p.picks[:0], math.Inf(1) // one more than is needed
	for i := range p.options {
		o := &p.options[i]
		effectiveValue := o.effectiveValue()
		if o.picked = false; effectiveValue >= worst {
			continue
		}
		if len(picks) <= p.need {
			picks = append(picks, i)
		}
		j := len(picks) - 1
		for ; j > 0 && p.options[picks[j-1]].effectiveValue() > effectiveValue; j-- {
			picks[j] = picks[j-1]
		}
		if picks[j] = i; len(picks) > p.need {
			worst = p.options[picks[p.need]].effectiveValue()
		}
	}
	p.picks, p.next, p.bound = picks[:p.need], worst, p.spent+p.multiplierSum
	for _, i := range p.picks {
		o := &p.options[i]
		o.picked, p.last = true, o.effectiveValue()
		p.bound += p.last
	}
}

// markDominated marks all but the best of each set of duplicates.
func (m *model) markDominated(p *subproblem) {
	defer m.release(m.checkpoint())
	bestDuplicates := m.ints.take(len(p.Candidates)) // 1 + the position of the best so far
	for i := range p.options {
		o := &p.options[i]
		bestDuplicate := &bestDuplicates[p.Distances.originals[o.sentence]]
		if o.dominated = *bestDuplicate > 0 && p.options[*bestDuplicate-1].value <= o.value; o.dominated {
			continue
		}
		if *bestDuplicate > 0 {
			p.options[*bestDuplicate-1].dominated = true
		}
		*bestDuplicate = i + 1
	}
}
