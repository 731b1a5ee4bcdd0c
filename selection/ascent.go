package selection

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The schedule of subgradient ascent. It affects only speed: every bound is valid.
const (
	firstStepScale = 1.5 // the first step's length, in Polyak steps
	patience       = 2   // steps without a higher bound before the step shrinks
	stepDecay      = 0.6 // the factor by which it shrinks
	window         = 10  // an ascent stops unless in this many steps
	shrinkage      = 0.9 // the gap shrinks to this share of what it was
	swapInterval   = 25  // steps between swap searches from the picks
)

// node is a node of the branch-and-bound search.
type node struct {
	subproblems []subproblem
	// theta is what each review still costs, which the subproblems' shares add up to. It
	// is nil for an aspect on its own, whose shares stay as they are.
	theta       []float64
	paid        float64 // for the reviews that the search has paid for
	keepOptions bool    // set on a core problem, of which only the multipliers are wanted
}

// incumbent is the best selection found, or only a cost to beat.
type incumbent struct {
	chosen [][]int
	cost   float64
}

// slack returns how much a bound may rise and still leave room for something better.
func (best *incumbent) slack(bound float64) float64 { return best.cost - tolerance(best.cost) - bound }

// relaxAll relaxes each subproblem, and returns the node's bound.
func (m *model) relaxAll(n *node) float64 {
	bound := n.paid
	for k := range n.subproblems {
		p := &n.subproblems[k]
		if m.relax(p); math.IsInf(p.bound, 0) {
			return p.bound
		}
		bound += p.bound
	}
	return bound
}

// ascend raises a node's bound by at most steps subgradient steps on its multipliers and
// shares, and returns the highest bound reached. On the way it drops the options that cannot
// improve on best, and replaces best by the picks where they are better. patienceFactor
// multiplies patience and window.
func (m *model) ascend(n *node, best *incumbent, steps, patienceFactor int) float64 {
	highest, earlier := math.Inf(-1), math.Inf(-1)
	stepScale, stalled := firstStepScale, 0
	for step := 0; ; step++ {
		bound := m.relaxAll(n)
		if bound > highest {
			highest, stalled = bound, 0
		} else if stalled++; stalled == patience*patienceFactor {
			stepScale, stalled = stepScale*stepDecay, 0
		}
		if best.slack(highest) <= 0 || m.expired() {
			return highest
		}
		for k := 0; k < len(n.subproblems) && !n.keepOptions; k++ {
			m.prune(&n.subproblems[k], best.slack(bound))
		}
		gaps, unpaid := m.evaluatePicks(n, best)
		if n.theta != nil && (step+1)%swapInterval == 0 {
			m.swapFromPicks(n, best)
		}
		if best.slack(highest) <= 0 || step == steps || gaps <= 0 {
			return highest
		}
		if step%(window*patienceFactor) == 0 {
			if best.cost-highest > shrinkage*(best.cost-earlier) {
				return highest
			}
			earlier = highest
		}
		// Multipliers and shares differ in scale, so each takes a Polyak step of its own,
		// aimed at its part of the duality gap.
		stepLength := stepScale * (best.cost - bound) / gaps
		for k := range n.subproblems {
			m.stepMultipliers(&n.subproblems[k], stepLength*n.subproblems[k].gap)
		}
		if n.theta != nil {
			m.stepShares(n, stepLength*unpaid)
		}
	}
}

// evaluatePicks makes the picks the incumbent if their true cost is lower. It returns how
// far that cost is above the bound, and how much of this is θ that the shares leave unpaid.
func (m *model) evaluatePicks(n *node, best *incumbent) (gaps, unpaid float64) {
	defer m.release(m.checkpoint())
	bound, picks := n.paid, m.lists.take(len(n.subproblems))
	for k := range n.subproblems {
		p := &n.subproblems[k]
		if p.gap = 0; !p.solved {
			p.gap = m.trueCost(p, p.picks) - p.bound
		}
		bound, gaps, picks[k] = bound+p.bound, gaps+p.gap, p.picks
	}
	if n.theta != nil {
		_, unpaid = m.unpaid(n, picks)
	}
	if gaps += unpaid; best.slack(bound+gaps) > 0 {
		best.cost = bound + gaps
		for k := range n.subproblems {
			best.chosen[k] = n.subproblems[k].selection(best.chosen[k][:0])
		}
	}
	return gaps, unpaid
}

// stepMultipliers takes a step that should raise a subproblem's bound by about rise. The
// subgradient at t is 1 minus the number of picks s with δ(s, t) < λ(t).
func (m *model) stepMultipliers(p *subproblem, rise float64) {
	if p.solved {
		return
	}
	defer m.release(m.checkpoint())
	gradient := m.floats.repeat(1, len(p.multipliers))
	for _, i := range p.picks {
		if o := &p.options[i]; !o.dominated && !m.expired() {
			for t, d := range m.row(p.aspect, o.sentence) {
				gradient[t] -= float64(math.Float64bits(d-p.multipliers[t]) >> 63) // the sign, without a branch
			}
		}
	}
	for t, multiplier := range p.multipliers {
		if multiplier >= p.nearest[t] {
			gradient[t] = min(0, gradient[t])
		}
	}
	floats.AddScaled(p.multipliers, rise/max(1, floats.Dot(gradient, gradient)), gradient)
	lowerTo(p.multipliers, p.nearest)
	p.savingsValid = false
}

// swapFromPicks runs improveIncumbent on the picks of a node.
func (m *model) swapFromPicks(n *node, best *incumbent) {
	defer m.release(m.checkpoint())
	chosen := m.emptySelection()
	for k := range n.subproblems {
		chosen[k] = n.subproblems[k].selection(chosen[k])
	}
	m.improveIncumbent(n, best, chosen)
}

// improveIncumbent runs the swap search from a selection, over the node's options, and
// makes the result the incumbent if it is better.
func (m *model) improveIncumbent(n *node, best *incumbent, chosen [][]int) {
	defer m.release(m.checkpoint())
	pools := m.shortlists()
	for k := range n.subproblems {
		if options := n.subproblems[k].options; len(options) < len(pools[k]) {
			pools[k] = m.ints.take(len(options))
			for i := range options {
				pools[k][i] = options[i].sentence
			}
		}
	}
	m.swap(chosen, pools)
	if cost := m.cost(chosen).Total; cost < best.cost {
		best.cost = cost
		for k := range chosen {
			copy(best.chosen[k], chosen[k])
		}
	}
}
