package selection

import (
	"context"
	"math"
)

const (
	// The most steps of ascent at the root of the search over reviews, and below it.
	rootSteps   = 300
	branchSteps = 10

	// Most problems are solved soonest with quick, rough bounds, but a few drown in
	// branches that way. So the search is abandoned once it has done hastyWork times
	// the work of setting up the root, and starts again after a long, slow ascent.
	hastyWork    = 200
	carefulSteps = 1500
	carefulness  = 25
)

// Exact finds a selection of least cost, and proves it so to within 1e-9 for
// each aspect. The same problem always gets the same selection.
//
// At the deadline of ctx it returns the best selection so far, with the bound that
// it has reached. It fails only if p is not valid or ctx is cancelled.
//
// The aspects are p-median problems, tied only by the reviews that they have in
// common. Splitting each θ between them unties them, and gives a lower bound. So
// an outer search branches on the reviews about which the aspects disagree, and
// an inner one solves each aspect apart. Both rest on Lagrangian bounds.
func Exact(ctx context.Context, p Problem) (Solution, error) {
	return solve(ctx, p, (*model).exact)
}

func (m *model) exact() ([][]int, float64) {
	best := incumbent{chosen: m.emptySelection()}
	m.complete(best.chosen)
	if m.swap(best.chosen, m.shortlists()); m.stopped {
		return best.chosen, m.looseBound()
	}
	best.cost = m.cost(best.chosen).Total

	root := node{parts: m.parts.take(len(m.aspects)), theta: m.theta}
	for k := range root.parts {
		root.parts[k] = m.newPart(&m.aspects[k], best.chosen[k])
	}
	bound := m.sift(&root, &best)
	if best.slack(bound) > 0 && !m.stopped {
		m.budget = hastyWork * m.work
		bound = max(bound, m.explore(&root, &best, rootSteps))
	}
	if m.abandoned {
		m.stopped, m.abandoned, m.budget = false, false, math.MaxInt
		bound = max(bound, m.ascend(&root, &best, carefulSteps, carefulness))
		bound = max(bound, m.explore(&root, &best, 0))
	}
	if m.stopped {
		return best.chosen, min(best.cost, max(bound, m.looseBound()))
	}
	return best.chosen, best.cost
}

// explore searches a node depth first: a review is paid for, or else ruled out.
// If time is up first, it returns a bound on what is left to search.
func (m *model) explore(n *node, best *incumbent, steps int) float64 {
	for bound := math.Inf(-1); ; steps = branchSteps {
		const optionsPerStep = 12 // on a small node, branching is cheaper
		options := 0
		for k := range n.parts {
			options += len(n.parts[k].options)
		}
		bound = max(bound, m.ascend(n, best, min(steps, options/optionsPerStep), 1))
		if best.slack(bound) <= 0 || m.stopped {
			return bound
		}
		sum, review := m.decompose(n, best)
		if bound = max(bound, sum); best.slack(bound) <= 0 || m.overBudget() || review < 0 {
			return bound
		}
		before := m.mark()
		child := m.open(n, review)
		m.explore(&child, best, branchSteps)
		if m.release(before); m.stopped {
			return bound
		}
		for k := range n.parts {
			m.drop(&n.parts[k], func(o *option) bool { return o.review == review })
		}
	}
}

// open returns n with a review paid for.
func (m *model) open(n *node, review int) node {
	child := node{parts: m.parts.take(len(n.parts)), theta: m.floats.clone(n.theta), paid: n.paid + n.theta[review]}
	child.theta[review] = 0
	for k := range n.parts {
		child.parts[k] = m.fork(&n.parts[k])
		for i := range child.parts[k].options {
			if o := &child.parts[k].options[i]; o.review == review {
				o.share = 0
			}
		}
	}
	return child
}

// decompose solves each part exactly at its shares, and offers the result. The
// sum is a bound on the node, free of the gaps of the parts' relaxations. It also
// returns the review with the most θ left unpaid, or −1 if the parts agree, in
// which case they have solved the node.
func (m *model) decompose(n *node, best *incumbent) (bound float64, review int) {
	defer m.release(m.mark())
	chosen, positions, gains := m.emptySelection(), m.lists.take(len(n.parts)), m.floats.take(len(n.parts))
	bound = n.paid
	for k := range n.parts {
		bound += n.parts[k].bound
		chosen[k] = append(chosen[k], best.chosen[k]...)
	}
	for k := 0; k < len(n.parts) && best.slack(bound) > 0; k++ {
		p := &n.parts[k]
		least := m.solvePart(p, chosen[k:k+1], p.bound+best.cost-bound)
		if m.stopped {
			break
		}
		positions[k], gains[k] = m.positions(p, chosen[k]), least-p.bound
		bound += gains[k]
	}
	review, _ = m.unpaid(n, positions)
	m.offer(n, best, chosen)
	for k := 0; k < len(n.parts) && best.slack(bound) > 0; k++ {
		m.prune(&n.parts[k], best.slack(bound)+gains[k])
	}
	return bound, review
}

// solvePart returns the least cost of a part, and writes a selection of that cost
// over the good one in chosen[0]. If none costs less than limit, it returns limit.
func (m *model) solvePart(p *part, chosen [][]int, limit float64) float64 {
	if p.settled {
		chosen[0] = p.selection(chosen[0][:0])
		return p.bound
	}
	defer m.release(m.mark())
	best := incumbent{chosen, limit}
	if positions := m.positions(p, chosen[0]); len(positions) == p.need {
		best.cost = min(limit, m.charge(p, positions))
	}
	m.median(m.fork(p), &best, p.effort())
	return best.cost
}
