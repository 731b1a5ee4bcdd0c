package selection

import (
	"cmp"
	"math"
	"slices"
)

// sift bounds the root, and thins out the aspects that have no table.
//
// One pass over such an aspect computes every row, which takes too long to do at
// each step of an ascent. So the prices are fitted to its shortlist alone. A pass
// at those prices then gives a true bound, drops most sentences, and finds the
// ones that the shortlist lacked, for the next round.
func (m *model) sift(root *node, best *incumbent) float64 {
	bound := math.Inf(-1)
	for {
		long := slices.ContainsFunc(root.parts, func(p part) bool { return p.long() })
		if long {
			m.fitShortlists(root, best)
		}
		latest := m.relaxAll(root)
		if best.slack(latest) > 0 && !m.stopped {
			m.balanceShares(root)
			bound, latest = max(bound, latest), m.relaxAll(root)
		}
		if bound = max(bound, latest); !long || m.stopped || best.slack(bound) <= 0 {
			return bound
		}
		lacked := false
		for k := range root.parts {
			p := &root.parts[k]
			if m.prune(p, best.slack(latest)); p.rows != nil {
				lacked = m.renewShortlist(p) || lacked
			}
		}
		if !lacked {
			return bound
		}
	}
}

// long reports whether the part has many more options than its shortlist.
func (p *part) long() bool { return p.need > 1 && len(p.options) > 2*len(p.shortlist) }

// fitShortlists sets the prices of n by an ascent over the shortlisted options.
func (m *model) fitShortlists(n *node, best *incumbent) {
	defer m.release(m.mark())
	core := node{parts: m.parts.take(len(n.parts)), theta: n.theta, trial: true}
	for k := range n.parts {
		p := &core.parts[k]
		if *p = m.fork(&n.parts[k]); p.long() {
			listed := m.flags(len(p.Candidates), p.shortlist)
			p.options = slices.DeleteFunc(p.options, func(o option) bool { return listed[o.sentence] == 0 })
		}
	}
	if m.relaxAll(&core); m.stopped {
		return
	}
	m.balanceShares(&core)
	m.ascend(&core, best, rootSteps, 1)
	for k := range n.parts {
		if p := &n.parts[k]; p.need > 1 {
			copy(p.prices, core.parts[k].prices)
			p.current = false
		}
	}
}

// renewShortlist takes the sentences that are no longer options off the shortlist,
// adds the best options that it lacks, and reports whether any of them is a pick.
func (m *model) renewShortlist(p *part) (lacked bool) {
	defer m.release(m.mark())
	listed, options := m.flags(len(p.Candidates), p.shortlist), m.options.clone(p.options)
	slices.SortStableFunc(options, func(x, y option) int { return cmp.Compare(x.rank(), y.rank()) })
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
