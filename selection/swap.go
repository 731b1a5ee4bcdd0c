package selection

import (
	"math"
	"slices"
)

// swap improves a full selection in place, until no exchange of one sentence for
// one of its aspect's pool lowers its cost, or time is up.
func (m *model) swap(chosen, pools [][]int) {
	defer m.release(m.mark())
	uses := m.ints.take(len(m.theta))
	for k, sentences := range chosen {
		for _, s := range sentences {
			uses[m.aspects[k].Candidates[s].Review]++
		}
	}
	for k, settled := 0, 0; settled < len(chosen); k = (k + 1) % len(chosen) {
		if m.swapWithin(&m.aspects[k], chosen[k], pools[k], uses) {
			settled = 0
		}
		settled++
	}
}

// swapWithin is swap for one aspect, trying the sentences of pool, and reports
// whether it changed anything. uses counts the chosen sentences of each review.
//
// It is Whitaker's fast interchange: knowing each sentence's two nearest chosen
// ones, a single pass over a newcomer's row finds the best one to drop for it.
func (m *model) swapWithin(a *aspect, chosen, pool []int, uses []int) (changed bool) {
	defer m.release(m.mark())
	near := m.newNeighbours(a)
	near.find(m, a, chosen)
	losses, keep := m.floats.take(len(chosen)), a.fits(len(pool))
	for i, tried := 0, 0; tried < len(pool) && !m.expired(); i, tried = (i+1)%len(pool), tried+1 {
		s := pool[i]
		if slices.Contains(chosen, s) {
			continue
		}
		m.work += optionWork
		in := a.Candidates[s]
		saving := a.Distances.sums[chosen[0]] - a.Distances.sums[s]
		if len(chosen) > 1 {
			saving = near.exchange(m.fetch(a, s, keep), losses)
		}
		entry := in.Cost
		if uses[in.Review] == 0 {
			entry += m.theta[in.Review]
		}
		out, best := -1, 0.0
		for j, loss := range losses {
			old := a.Candidates[chosen[j]]
			refund := old.Cost
			if uses[old.Review] == 1 && old.Review != in.Review {
				refund += m.theta[old.Review]
			}
			if gain := saving + refund - loss - entry; gain > best+tolerance(a.Distances.sums[s]+refund) {
				out, best = j, gain
			}
		}
		if out >= 0 {
			uses[a.Candidates[chosen[out]].Review]--
			uses[in.Review]++
			near.replace(m, a, chosen, out, s)
			changed, tried = true, 0
		}
	}
	return changed
}

// neighbours has, for each sentence, δ from the nearest chosen sentence and from
// the next nearest, and the position of the nearest among the chosen.
type neighbours struct {
	first, second []float64
	owner         []int
}

func (m *model) newNeighbours(a *aspect) neighbours {
	n := len(a.Candidates)
	return neighbours{m.floats.take(n), m.floats.take(n), m.ints.take(n)}
}

// exchange returns what adding a sentence with this row would save, and writes
// to losses what dropping each chosen sentence would then cost.
func (n *neighbours) exchange(row, losses []float64) (saving float64) {
	clear(losses)
	first, second, owner := n.first[:len(row)], n.second[:len(row)], n.owner[:len(row)]
	for t, d := range row {
		kept := min(d, first[t])
		saving += first[t] - kept
		losses[owner[t]] += min(d, second[t]) - kept
	}
	return saving
}

// find sets n for the chosen sentences. With only one it has no need to, as the
// row sums tell everything.
func (n *neighbours) find(m *model, a *aspect, chosen []int) {
	for t := range n.first {
		n.forget(t)
	}
	for j := 0; j < len(chosen) && len(chosen) > 1 && !m.expired(); j++ {
		for t, d := range m.row(a, chosen[j]) {
			n.meet(t, j, d)
		}
	}
}

// replace puts s at chosen[out], and updates n.
func (n *neighbours) replace(m *model, a *aspect, chosen []int, out, s int) {
	old := chosen[out]
	if chosen[out] = s; len(chosen) == 1 {
		return
	}
	defer m.release(m.mark())
	bereft := m.ints.take(len(n.first))[:0]
	for t, d := range m.row(a, old) {
		if d <= n.second[t] {
			n.forget(t)
			bereft = append(bereft, t)
		}
	}
	for j := 0; j < len(chosen) && !m.expired(); j++ {
		row := m.row(a, chosen[j])
		if j == out {
			for t, d := range row {
				n.meet(t, j, d)
			}
			continue
		}
		for _, t := range bereft {
			n.meet(t, j, row[t])
		}
	}
}

func (n *neighbours) forget(t int) { n.first[t], n.second[t] = math.Inf(1), math.Inf(1) }

// meet tells t of the chosen sentence at position j, at distance d.
func (n *neighbours) meet(t, j int, d float64) {
	n.second[t] = min(n.second[t], max(d, n.first[t]))
	if d < n.first[t] {
		n.first[t], n.owner[t] = d, j
	}
}
