package selection

import "slices"

// medianSteps is the most steps of ascent at a node of the search within an aspect.
const medianSteps = 10

// branchOnSentences finds the cheapest way to complete a subproblem, if that beats best. It
// is a depth-first branch and bound that first includes the best pick, and then excludes it.
func (m *model) branchOnSentences(start subproblem, best *incumbent, steps int) {
	defer m.release(m.checkpoint())
	n := node{subproblems: append(m.subproblems.take(1)[:0], start)}
	p := &n.subproblems[0]
	for ; best.slack(m.ascend(&n, best, steps, 1)) > 0 && !p.solved && !m.overBudget(); steps = p.ascentSteps() {
		// With two to choose, a branch costs no more than a new bound would.
		for again := true; again; again = p.need == 2 {
			slack := best.slack(p.bound)
			if slack <= 0 {
				return
			}
			in := p.options[p.picks[0]]
			forced := p.next-in.value >= slack && !p.hasDuplicate(in.sentence)
			before := m.checkpoint()
			if child := m.include(p, p.picks[0], slack); forced {
				m.branchOnSentences(child, best, 0)
			} else {
				m.branchOnSentences(child, best, child.ascentSteps())
			}
			if m.release(before); forced || m.stopped {
				return
			}
			m.exclude(p, in)
		}
	}
}

// ascentSteps returns how many steps of ascent are worth their time: few where the
// remaining selections are few enough to enumerate.
func (p *subproblem) ascentSteps() int {
	const optionsPerStep = 20
	return min(medianSteps, len(p.options)*p.need/optionsPerStep)
}

func (p *subproblem) hasDuplicate(s int) bool {
	originals := p.Distances.originals
	return originals != nil && slices.ContainsFunc(p.options, func(o option) bool {
		return o.sentence != s && originals[o.sentence] == originals[s]
	})
}

// exclude drops an option, and with it the duplicates of its sentence that cost
// no less: a selection with one of those would be no worse with the option.
func (m *model) exclude(p *subproblem, out option) {
	const worse = -1
	original, cost := p.Distances.original(out.sentence), p.Candidates[out.sentence].Cost+out.share
	for rest := p.options; len(rest) > 0; {
		group := rest[:sameReview(rest)]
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
