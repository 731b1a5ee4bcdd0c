package selection

import (
	"context"
	"math"
)

const (
	// The most steps of ascent at the root of the search over reviews, and below it.
	rootSteps   = 300
	branchSteps = 10

	// Most problems are solved soonest with quick, rough bounds, but a few then need too many
	// branches. So once the search has done restartFactor times the work of bounding the root,
	// it restarts after a longer and more patient ascent.
	restartFactor   = 200
	restartSteps    = 1500
	restartPatience = 25
)

// Exact finds a selection of least cost, and proves it so to within 1e-9 for
// each aspect. The same problem always gets the same selection.
//
// At the deadline of ctx it returns the best selection so far, with the bound that
// it has reached. It fails only if p is not valid or ctx is cancelled.
//
// The aspects are p-median problems, coupled only by the reviews that they have in
// common. Splitting each θ between them decouples them, and gives a lower bound. So
// an outer search branches on the reviews that some aspects use and others do not, and
// an inner one solves each aspect separately. Both use Lagrangian bounds.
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

	root := node{subproblems: m.subproblems.take(len(m.aspects)), theta: m.theta}
	for k := range root.subproblems {
		root.subproblems[k] = m.newSubproblem(&m.aspects[k], best.chosen[k])
	}
	bound := m.boundRoot(&root, &best)
	if best.slack(bound) > 0 && !m.stopped {
		m.budget = restartFactor * m.work
		bound = max(bound, m.branchOnReviews(&root, &best, rootSteps))
	}
	if m.abandoned {
		m.stopped, m.abandoned, m.budget = false, false, math.MaxInt
		bound = max(bound, m.ascend(&root, &best, restartSteps, restartPatience))
		bound = max(bound, m.branchOnReviews(&root, &best, 0))
	}
	if m.stopped {
		return best.chosen, min(best.cost, max(bound, m.looseBound()))
	}
	return best.chosen, best.cost
}

// branchOnReviews searches a node depth first: a review is either paid for or excluded.
// If time is up first, it returns a bound on what is left to search.
func (m *model) branchOnReviews(n *node, best *incumbent, steps int) float64 {
	for bound := math.Inf(-1); ; steps = branchSteps {
		const optionsPerStep = 12 // on a small node, branching is cheaper
		options := 0
		for k := range n.subproblems {
			options += len(n.subproblems[k].options)
		}
		bound = max(bound, m.ascend(n, best, min(steps, options/optionsPerStep), 1))
		if best.slack(bound) <= 0 || m.stopped {
			return bound
		}
		sum, review := m.decompose(n, best)
		if bound = max(bound, sum); best.slack(bound) <= 0 || m.overBudget() || review < 0 {
			return bound
		}
		before := m.checkpoint()
		child := m.payFor(n, review)
		m.branchOnReviews(&child, best, branchSteps)
		if m.release(before); m.stopped {
			return bound
		}
		for k := range n.subproblems {
			m.drop(&n.subproblems[k], func(o *option) bool { return o.review == review })
		}
	}
}

// payFor returns n with a review paid for, and so free to every aspect.
func (m *model) payFor(n *node, review int) node {
	child := node{subproblems: m.subproblems.take(len(n.subproblems)), theta: m.floats.clone(n.theta), paid: n.paid + n.theta[review]}
	child.theta[review] = 0
	for k := range n.subproblems {
		child.subproblems[k] = m.clone(&n.subproblems[k])
		for i := range child.subproblems[k].options {
			if o := &child.subproblems[k].options[i]; o.review == review {
				o.share = 0
			}
		}
	}
	return child
}

// decompose solves each subproblem exactly at its shares, and tries the result as an
// incumbent. The sum of the optima bounds the node more tightly than the relaxations do. It also
// returns the review with the most θ left unpaid, or −1 if none is, which solves the node.
func (m *model) decompose(n *node, best *incumbent) (bound float64, review int) {
	defer m.release(m.checkpoint())
	chosen, positions, gains := m.emptySelection(), m.lists.take(len(n.subproblems)), m.floats.take(len(n.subproblems))
	bound = n.paid
	for k := range n.subproblems {
		bound += n.subproblems[k].bound
		chosen[k] = append(chosen[k], best.chosen[k]...)
	}
	for k := 0; k < len(n.subproblems) && best.slack(bound) > 0; k++ {
		p := &n.subproblems[k]
		least := m.solveSubproblem(p, chosen[k:k+1], p.bound+best.cost-bound)
		if m.stopped {
			break
		}
		positions[k], gains[k] = m.positions(p, chosen[k]), least-p.bound
		bound += gains[k]
	}
	review, _ = m.unpaid(n, positions)
	m.improveIncumbent(n, best, chosen)
	for k := 0; k < len(n.subproblems) && best.slack(bound) > 0; k++ {
		m.prune(&n.subproblems[k], best.slack(bound)+gains[k])
	}
	return bound, review
}

// solveSubproblem returns the least cost of p, and writes a selection of that cost
// over the starting one in chosen[0]. If none costs less than limit, it returns limit.
func (m *model) solveSubproblem(p *subproblem, chosen [][]int, limit float64) float64 {
	if p.solved {
		chosen[0] = p.selection(chosen[0][:0])
		return p.bound
	}
	defer m.release(m.checkpoint())
	best := incumbent{chosen, limit}
	if positions := m.positions(p, chosen[0]); len(positions) == p.need {
		best.cost = min(limit, m.trueCost(p, positions))
	}
	m.branchOnSentences(m.clone(p), &best, p.ascentSteps())
	return best.cost
}
