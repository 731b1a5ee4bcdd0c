package selection

import "slices"

// medianSteps is the most steps of ascent at a node of the search within an aspect.
const medianSteps = 10

// median finds the cheapest way to complete a part, if that beats best. It is a
// depth-first branch and bound that takes the best pick or rules it out.
func (m *model) median(start part, best *incumbent, steps int) {
	defer m.release(m.mark())
	n := node{parts: append(m.parts.take(1)[:0], start)}
	p := &n.parts[0]
	for ; best.slack(m.ascend(&n, best, steps, 1)) > 0 && !p.settled && !m.overBudget(); steps = p.effort() {
		// With two to choose, a branch costs no more than a new bound would.
		for again := true; again; again = p.need == 2 {
			slack := best.slack(p.bound)
			if slack <= 0 {
				return
			}
			in := p.options[p.picks[0]]
			forced := p.next-in.value >= slack && !p.hasDuplicate(in.sentence)
			before := m.mark()
			if child := m.take(p, p.picks[0], slack); forced {
				m.median(child, best, 0)
			} else {
				m.median(child, best, child.effort())
			}
			if m.release(before); forced || m.stopped {
				return
			}
			m.ruleOut(p, in)
		}
	}
}

// effort returns how many steps of ascent are worth their time: few where the
// selections left are few enough to try.
func (p *part) effort() int {
	const optionsPerStep = 20
	return min(medianSteps, len(p.options)*p.need/optionsPerStep)
}

func (p *part) hasDuplicate(s int) bool {
	originals := p.Distances.originals
	return originals != nil && slices.ContainsFunc(p.options, func(o option) bool {
		return o.sentence != s && originals[o.sentence] == originals[s]
	})
}

// ruleOut drops an option, and with it the duplicates of its sentence that cost
// no less: a selection with one of those would be no worse with the option.
func (m *model) ruleOut(p *part, out option) {
	const worse = -1
	original, cost := p.Distances.original(out.sentence), p.Candidates[out.sentence].Cost+out.share
	for rest := p.options; len(rest) > 0; {
		group := rest[:siblings(rest)]
		rest = rest[len(group):]
		for i := range group {
			o := &group[i]
			saved := p.Candidates[o.sentence].Cost
			if len(group) == 1 || o.review == out.review {
				saved += o.share
			}
			if p.Distances.original(o.sentence) == original && saved >= cost {
				o.sentence = worse
			}
		}
	}
	m.drop(p, func(o *option) bool { return o.sentence == worse })
}
