package selection

import (
	"context"
	"time"
)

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
	ctx      context.Context
	deadline time.Time // zero for none
	work     int       // since the last look at the time
	stopped  bool
}

// expired reports whether time is up. Once it has said so, it always does.
func (m *model) expired() bool {
	if m.work >= clockWork {
		m.look()
	}
	return m.stopped
}

func (m *model) look() {
	late := m.ctx.Err() != nil || !m.deadline.IsZero() && time.Now().After(m.deadline)
	m.work, m.stopped = 0, m.stopped || late || m.bytes() > searchMemory
}
