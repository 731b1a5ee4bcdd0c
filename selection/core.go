package selection

import (
	"cmp"
	"math"
	"slices"
)

// boundRoot bounds the root node, and drops most options of the aspects that have no table.
//
// One pass over such an aspect computes every row of δ, which is too slow for each step of an
// ascent. So the multipliers are fitted on a core problem, of the shortlisted options alone.
// One full pass then gives a valid bound, and finds the options that the core lacks. Those are
// added and the round is repeated, as in column generation.
func (m *model) boundRoot(root *node, best *incumbent) float64 {
	bound := math.Inf(-1)
	for {
		needsCore := slices.ContainsFunc(root.subproblems, func(p subproblem) bool { return p.needsCore() })
		if needsCore {
			m.fitCore(root, best)
		}
		latest := m.relaxAll(root)
		if best.slack(latest) > 0 && !m.stopped {
			m.balanceShares(root)
			bound, latest = max(bound, latest), m.relaxAll(root)
		}
		if bound = max(bound, latest); !needsCore || m.stopped || best.slack(bound) <= 0 {
			return bound
		}
		lacked := false
		for k := range root.subproblems {
			p := &root.subproblems[k]
			if m.prune(p, best.slack(latest)); p.rows != nil {
				lacked = m.renewShortlist(p) || lacked
			}
		}
		if !lacked {
			return bound
		}
	}
}

// needsCore reports whether the subproblem has many more options than its shortlist.
func (p *subproblem) needsCore() bool { return p.need > 1 && len(p.options) > 2*len(p.shortlist) }

// fitCore sets the multipliers of n by an ascent over the shortlisted options.
func (m *model) fitCore(n *node, best *incumbent) {
	defer m.release(m.checkpoint())
	core := node{subproblems: m.subproblems.take(len(n.subproblems)), theta: n.theta, keepOptions: true}
	for k := range n.subproblems {
		p := &core.subproblems[k]
		if *p = m.clone(&n.subproblems[k]); p.needsCore() {
			listed := m.flags(len(p.Candidates), p.shortlist)
			p.options = slices.DeleteFunc(p.options, func(o option) bool { return listed[o.sentence] == 0 })
		}
	}
	if m.relaxAll(&core); m.stopped {
		return
	}
	m.balanceShares(&core)
	m.ascend(&core, best, rootSteps, 1)
	for k := range n.subproblems {
		if p := &n.subproblems[k]; p.need > 1 {
			copy(p.multipliers, core.subproblems[k].multipliers)
			p.savingsValid = false
		}
	}
}

// renewShortlist takes the sentences that are no longer options off the shortlist,
// adds the best options that it lacks, and reports whether any of them is a pick.
func (m *model) renewShortlist(p *subproblem) (lacked bool) {
	defer m.release(m.checkpoint())
	listed, options := m.flags(len(p.Candidates), p.shortlist), m.options.clone(p.options)
	slices.SortStableFunc(options, func(x, y option) int { return cmp.Compare(x.effectiveValue(), y.effectiveValue()) })
	p.shortlist = nil
	rows, room := make([][]float64, len(p.rows)), p.need+shortlistLength
	for _, o := range options {
		if listed[o.sentence] == 0 {
			if room--; room < 0 {
				continue
			}
			lacked = lacked || o.picked
		}
		p.shortlist = append(p.shortlist, o.sentence)
		s := p.Distances.original(o.sentence)
		rows[s] = p.rows[s]
	}
	for s := range rows {
		m.rowRoom += floatBytes * (len(p.rows[s]) - len(rows[s]))
	}
	p.rows = rows
	return lacked
}

// flags returns n values, which are 1 at the given places and 0 elsewhere.
func (m *model) flags(n int, places []int) []int {
	flags := m.ints.take(n)
	for _, i := range places {
		flags[i] = 1
	}
	return flags
}
