package selection

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The schedule of an ascent. It bears on speed alone: every bound is a true one.
const (
	firstPace   = 1.5 // the first step's length, in Polyak steps
	patience    = 2   // steps without a higher bound before the pace falls,
	paceDecay   = 0.6 // and the factor by which it does
	window      = 10  // every so many steps, the gap must have shrunk
	shrinkage   = 0.9 // to this share of what it was
	polishEvery = 25  // steps between swap searches from the picks
)

// node is a subproblem of the exact search.
type node struct {
	parts []part
	// theta is what each review still costs, which the parts' shares add up to. It
	// is nil for an aspect on its own, whose shares stay as they are.
	theta []float64
	paid  float64 // for the reviews that the search has opened
	trial bool    // only its prices are wanted, so it keeps its options
}

// incumbent is the best selection found, or only a cost to beat.
type incumbent struct {
	chosen [][]int
	cost   float64
}

// slack returns how much a bound may rise and still leave room for something better.
func (best *incumbent) slack(bound float64) float64 { return best.cost - tolerance(best.cost) - bound }

// relaxAll relaxes each part, and returns the node's bound.
func (m *model) relaxAll(n *node) float64 {
	bound := n.paid
	for k := range n.parts {
		p := &n.parts[k]
		if m.relax(p); math.IsInf(p.bound, 0) {
			return p.bound
		}
		bound += p.bound
	}
	return bound
}

// ascend raises the bound of a node by up to so many subgradient steps on its
// prices and shares, and returns the highest reached. On the way it drops the
// options that cannot improve on best, and improves best where the picks do. Its
// patience and its window are multiplied by care.
func (m *model) ascend(n *node, best *incumbent, steps, care int) float64 {
	highest, earlier := math.Inf(-1), math.Inf(-1)
	pace, stalled := firstPace, 0
	for step := 0; ; step++ {
		bound := m.relaxAll(n)
		if bound > highest {
			highest, stalled = bound, 0
		} else if stalled++; stalled == patience*care {
			pace, stalled = pace*paceDecay, 0
		}
		if best.slack(highest) <= 0 || m.expired() {
			return highest
		}
		for k := 0; k < len(n.parts) && !n.trial; k++ {
			m.prune(&n.parts[k], best.slack(bound))
		}
		faults, unpaid := m.tryPicks(n, best)
		if n.theta != nil && (step+1)%polishEvery == 0 {
			m.polish(n, best)
		}
		if best.slack(highest) <= 0 || step == steps || faults <= 0 {
			return highest
		}
		if step%(window*care) == 0 {
			if best.cost-highest > shrinkage*(best.cost-earlier) {
				return highest
			}
			earlier = highest
		}
		// Prices and shares differ in scale, so each takes a Polyak step of its own,
		// towards as much of the gap as it is at fault for.
		reach := pace * (best.cost - bound) / faults
		for k := range n.parts {
			m.stepPrices(&n.parts[k], reach*n.parts[k].fault)
		}
		if n.theta != nil {
			m.stepShares(n, reach*unpaid)
		}
	}
}

// tryPicks prices the picks as a selection, and makes it the incumbent if it is
// better. It returns how far that cost is above the bound, and how much of this
// is θ that the shares leave unpaid.
func (m *model) tryPicks(n *node, best *incumbent) (faults, unpaid float64) {
	defer m.release(m.mark())
	bound, picks := n.paid, m.lists.take(len(n.parts))
	for k := range n.parts {
		p := &n.parts[k]
		if p.fault = 0; !p.settled {
			p.fault = m.charge(p, p.picks) - p.bound
		}
		bound, faults, picks[k] = bound+p.bound, faults+p.fault, p.picks
	}
	if n.theta != nil {
		_, unpaid = m.unpaid(n, picks)
	}
	if faults += unpaid; best.slack(bound+faults) > 0 {
		best.cost = bound + faults
		for k := range n.parts {
			best.chosen[k] = n.parts[k].selection(best.chosen[k][:0])
		}
	}
	return faults, unpaid
}

// stepPrices moves a part's prices so as to raise its bound by about rise. The
// subgradient at t is 1 less the number of picks that represent t below its price.
func (m *model) stepPrices(p *part, rise float64) {
	if p.settled {
		return
	}
	defer m.release(m.mark())
	gradient := m.floats.repeat(1, len(p.prices))
	for _, i := range p.picks {
		if o := &p.options[i]; !o.repeats && !m.expired() {
			for t, d := range m.row(p.aspect, o.sentence) {
				gradient[t] -= float64(math.Float64bits(d-p.prices[t]) >> 63) // the sign, without a branch
			}
		}
	}
	for t, price := range p.prices {
		if price >= p.nearest[t] {
			gradient[t] = min(0, gradient[t])
		}
	}
	floats.AddScaled(p.prices, rise/max(1, floats.Dot(gradient, gradient)), gradient)
	lowerTo(p.prices, p.nearest)
	p.current = false
}

// polish offers the picks of a node.
func (m *model) polish(n *node, best *incumbent) {
	defer m.release(m.mark())
	chosen := m.emptySelection()
	for k := range n.parts {
		chosen[k] = n.parts[k].selection(chosen[k])
	}
	m.offer(n, best, chosen)
}

// offer improves a selection by swaps with the node's options, and makes it the
// incumbent if it is then better.
func (m *model) offer(n *node, best *incumbent, chosen [][]int) {
	defer m.release(m.mark())
	pools := m.shortlists()
	for k := range n.parts {
		if options := n.parts[k].options; len(options) < len(pools[k]) {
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
