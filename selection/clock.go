package selection

import "context"

const (
	// clockWork is the number of distances read between looks at the time.
	clockWork = 1 << 17
	// optionWork is what handling an option costs, in distances read.
	optionWork = 16
	// searchMemory is the depth, in bytes, at which a search gives up as if its
	// time were up. Only a search with no hope of finishing gets there.
	searchMemory = 160 << 20
)

// clock tells a solver when to stop, at no cost to one that finishes soon.
type clock struct {
	ctx       context.Context
	work      int // in distances read
	looked    int // work at the last look at the time
	budget    int // the work at which to abandon a search
	stopped   bool
	abandoned bool // it was the budget that stopped it
}

// expired reports whether time is up. Once it has said so, it always does.
func (m *model) expired() bool {
	if m.work-m.looked >= clockWork {
		m.look()
	}
	return m.stopped
}

func (m *model) look() {
	m.looked, m.stopped = m.work, m.stopped || m.ctx.Err() != nil || m.bytes() > searchMemory
}

// overBudget stops the search, as the time limit would, once its budget is spent.
// It reports whether the search has stopped, for whatever reason.
func (c *clock) overBudget() bool {
	if c.work > c.budget && !c.stopped {
		c.stopped, c.abandoned = true, true
	}
	return c.stopped
}
