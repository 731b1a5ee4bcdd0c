package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// spinTime is how long a thread that has run out of work polls for more. A network's
// training step starts a loop every few hundred microseconds, and waking a sleeping
// thread each time would cost as much as that thread then saves.
const spinTime = 300 * time.Microsecond

// Pool runs many short loops, which may be nested, on a bounded number of threads.
// Its workers start when they are needed and end soon after, so it needs no closing.
type Pool struct {
	offers   chan *loop
	workers  chan struct{} // has a token for each running worker
	busy     atomic.Int32  // how many of those are in a loop
	spinning atomic.Bool   // whether one is polling for the next loop
}

// NewPool returns a Pool of so many threads, of which the caller of For is one.
func NewPool(threads int) *Pool {
	workers := max(threads, 1) - 1
	return &Pool{offers: make(chan *loop, workers), workers: make(chan struct{}, workers)}
}

// Idle returns about how many workers would join a loop now.
func (p *Pool) Idle() int { return cap(p.workers) - int(p.busy.Load()) }

// For calls do(0) to do(n−1), in any order, and returns when all have ended.
func (p *Pool) For(n int, do func(i int)) {
	l := newLoop(n, do)
	for range min(n-1, p.Idle()) {
		select {
		case p.offers <- l:
		default:
		}
		select {
		case p.workers <- struct{}{}:
			go p.worker()
		default:
		}
	}
	l.work()
	spinUntil(func() bool { return l.done.Load() == l.n })
	l.pending.Wait()
}

func (p *Pool) worker() {
	defer func() { <-p.workers }()
	for {
		select {
		case l := <-p.offers:
			p.busy.Add(1)
			l.work()
			p.busy.Add(-1)
		default:
			if !p.spinning.CompareAndSwap(false, true) { // one polling worker is enough
				return
			}
			offered := spinUntil(func() bool { return len(p.offers) > 0 })
			if p.spinning.Store(false); !offered {
				return
			}
		}
	}
}

// spinUntil polls a condition for up to spinTime, and reports whether it came true.
func spinUntil(condition func() bool) bool {
	for start := time.Now(); !condition(); runtime.Gosched() {
		if time.Since(start) > spinTime {
			return false
		}
	}
	return true
}
