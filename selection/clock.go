package selection

import (
	"context"
	"slices"
	"time"
)

const (
	// clockWork is the number of distances read between polls of the context.
	clockWork = 1 << 17
	// optionWork is what handling an option costs, in distances read.
	optionWork = 16
	// searchMemory is the size of the arena, in bytes, at which a search stops as if its
	// time were up. Only a search with no hope of finishing gets there.
	searchMemory = 160 << 20
	// overtimeWork is the most that is spent after the deadline on computing the cost
	// of the answer, in distances read. It takes some tens of milliseconds.
	overtimeWork = 1 << 25
)

// clock tells a solver when to stop. It counts work, so that it need seldom poll the context.
type clock struct {
	ctx       context.Context
	work      int // in distances read
	polled    int // work at the last poll
	budget    int // the work at which to abandon a search
	stopped   bool
	abandoned bool // it was the budget that stopped it
	truncated bool // some cost was computed from only a part of its selection
	stoppedAt int  // the work when time ran out
}

// expired reports whether time is up. Once it has said so, it always does.
func (m *model) expired() bool {
	if m.work-m.polled >= clockWork {
		m.poll()
	}
	return m.stopped
}

func (m *model) poll() {
	if m.polled = m.work; !m.stopped {
		m.stopped, m.stoppedAt = m.ctx.Err() != nil || m.bytes() > searchMemory, m.work
	}
}

// overtimeSpent reports whether time is up even for computing a selection's cost.
func (m *model) overtimeSpent() bool { return m.expired() && m.work-m.stoppedAt > overtimeWork }

// finalCostTime estimates how long it takes to compute the cost of a selection, by
// timing a row of δ for each aspect. It is 0 where overtimeWork is enough for that.
func (m *model) finalCostTime() (total time.Duration) {
	work := 0
	for _, a := range m.aspects {
		work += a.quota * len(a.Candidates) * a.Distances.rowWork
	}
	for k := 0; k < len(m.aspects) && work > overtimeWork; k++ {
		a := &m.aspects[k]
		if a.rows == nil {
			continue
		}
		var times [3]time.Duration // the least is taken, in case the thread was preempted
		for i := range times {
			start := time.Now()
			a.Distances.compute(a.shortlist[0], a.spare)
			times[i] = time.Since(start)
		}
		const margin = 2 // for reading the rows, and for longer sentences
		total += time.Duration(margin*a.quota) * slices.Min(times[:])
	}
	return total
}

// overBudget stops the search, as the time limit would, once its budget is spent.
// It reports whether the search has stopped, for whatever reason.
func (c *clock) overBudget() bool {
	if c.work > c.budget && !c.stopped {
		c.stopped, c.abandoned, c.stoppedAt = true, true, c.work
	}
	return c.stopped
}
