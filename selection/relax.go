package selection

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// relax brings a part's Lagrangian relaxation up to date with its prices and shares.
//
// The relaxation drops the rule that each sentence t is represented exactly once,
// and puts a price λ(t) on it instead (Narula, Ogbu & Samuelsson 1977). Whatever
// the prices, a set S of options costs at least
//
//	Σ λ(t) + Σ over s in S of [ c(s) + its portion of the share − Σ max(0, λ(t) − δ(s, t)) ]
//
// The bracket is the option's value, and the sum is least for the options of least
// value: the picks. The bound is +Inf if too few options are left, and −Inf if
// time is up.
func (m *model) relax(p *part) {
	if len(p.options) < p.need {
		p.bound = math.Inf(1)
		return
	}
	if !p.settled && len(p.options) == p.need {
		copy(p.prices, p.nearest)
		for i := 0; i < p.need && !m.expired(); i++ {
			lowerTo(p.prices, m.row(p.aspect, p.options[i].sentence))
		}
		p.settled, p.current = true, false
	}
	if !p.current {
		if m.evaluate(p); m.stopped {
			p.bound = math.Inf(-1)
			return
		}
	}
	m.work += optionWork * len(p.options)
	for rest := p.options; len(rest) > 0; {
		size := siblings(rest)
		if o := &rest[0]; size == 1 {
			o.value, o.slope = o.base+o.share, 1
		} else {
			spread(rest[:size], p.need)
		}
		rest = rest[size:]
	}
	m.pick(p)
}

// evaluate works out what each option saves at the prices.
func (m *model) evaluate(p *part) {
	defer m.release(m.mark())
	keep := p.fits(len(p.options))
	p.priceSum, p.current = floats.Sum(p.prices), true
	known := m.ints.take(len(p.Distances.originals)) // 1 + the position of a duplicate
	for i := 0; i < len(p.options) && !m.expired(); i++ {
		o := &p.options[i]
		if s := p.Distances.original(o.sentence); len(known) > 0 && known[s] > 0 {
			o.saving = p.options[known[s]-1].saving
		} else {
			o.saving = p.priceSum - sumMin(m.fetch(p.aspect, s, keep), p.prices)
			if len(known) > 0 {
				known[s] = i + 1
			}
		}
		o.base = p.Candidates[o.sentence].Cost - o.saving
	}
}

// spread values the options of one review, of which at most need are chosen. It
// pours their share over the best of them like water, so that no choice carries
// more than the whole share and the least value is as high as it can be.
func spread(group []option, need int) {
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
	sum, wet := group[0].share+group[0].base, 1
	for ; wet < need && group[wet].base*float64(wet) < sum; wet++ {
		sum += group[wet].base
	}
	level := sum / float64(wet)
	for i := range group {
		o := &group[i]
		o.value, o.slope = o.base+max(0, level-group[min(i, need-1)].base), 0
		if i < wet {
			o.value, o.slope = level, 1/float64(wet)
		}
	}
}

// rank is the option's value, but for a saving that a duplicate makes already.
func (o *option) rank() float64 {
	if o.repeats {
		return o.value + o.saving
	}
	return o.value
}

// pick finds the options of least rank, and the bound.
func (m *model) pick(p *part) {
	if p.need > 1 && p.Distances.originals != nil {
		m.markRepeats(p)
	}
	picks, worst := p.picks[:0], math.Inf(1) // one more than is needed
	for i := range p.options {
		o := &p.options[i]
		rank := o.rank()
		if o.picked = false; rank >= worst {
			continue
		}
		if len(picks) <= p.need {
			picks = append(picks, i)
		}
		j := len(picks) - 1
		for ; j > 0 && p.options[picks[j-1]].rank() > rank; j-- {
			picks[j] = picks[j-1]
		}
		if picks[j] = i; len(picks) > p.need {
			worst = p.options[picks[p.need]].rank()
		}
	}
	p.picks, p.next, p.bound = picks[:p.need], worst, p.spent+p.priceSum
	for _, i := range p.picks {
		o := &p.options[i]
		o.picked, p.last = true, o.rank()
		p.bound += p.last
	}
}

// markRepeats marks all but the best of each set of duplicates.
func (m *model) markRepeats(p *part) {
	defer m.release(m.mark())
	leaders := m.ints.take(len(p.Candidates)) // 1 + the position of the best so far
	for i := range p.options {
		o := &p.options[i]
		leader := &leaders[p.Distances.originals[o.sentence]]
		if o.repeats = *leader > 0 && p.options[*leader-1].value <= o.value; o.repeats {
			continue
		}
		if *leader > 0 {
			p.options[*leader-1].repeats = true
		}
		*leader = i + 1
	}
}
