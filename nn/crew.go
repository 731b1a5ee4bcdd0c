package nn

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a thread that has run out of work stays awake for more. A
// training step shares out work every few hundred microseconds, and waking a
// sleeping thread each time would cost as much as the thread then saves.
const patience = 300 * time.Microsecond

// crew shares tasks between their caller and a bounded number of helpers, which
// start when they are needed and end soon after they are not.
type crew struct {
	offers  chan *job
	helpers chan struct{} // has a token for each that is running
	working atomic.Int32  // how many of those have a job
	waiting atomic.Bool   // whether one is awake for the next job
}

// job is tasks that any thread may take.
type job struct {
	task        func(i int)
	count       int32
	taken, done atomic.Int32
	finished    sync.WaitGroup
}

func newCrew(threads int) *crew {
	helpers := max(threads, 1) - 1
	return &crew{offers: make(chan *job, helpers), helpers: make(chan struct{}, helpers)}
}

// idle returns about how many helpers a job would get now.
func (c *crew) idle() int { return cap(c.helpers) - int(c.working.Load()) }

// each calls task(0) … task(n−1), and returns when all have. It may be nested.
func (c *crew) each(n int, task func(i int)) {
	j := &job{task: task, count: int32(n)}
	j.finished.Add(n)
	for range min(n-1, c.idle()) {
		select {
		case c.offers <- j:
		default:
		}
		select {
		case c.helpers <- struct{}{}:
			go c.help()
		default:
		}
	}
	j.work()
	stayAwake(func() bool { return j.done.Load() == j.count })
	j.finished.Wait()
}

func (j *job) work() {
	for i := j.taken.Add(1) - 1; i < j.count; i = j.taken.Add(1) - 1 {
		j.task(int(i))
		j.finished.Done()
		j.done.Add(1)
	}
}

func (c *crew) help() {
	defer func() { <-c.helpers }()
	for {
		select {
		case j := <-c.offers:
			c.working.Add(1)
			j.work()
			c.working.Add(-1)
		default:
			if !c.waiting.CompareAndSwap(false, true) { // one is enough to keep awake
				return
			}
			offered := stayAwake(func() bool { return len(c.offers) > 0 })
			if c.waiting.Store(false); !offered {
				return
			}
		}
	}
}

// stayAwake polls until a condition holds or patience runs out, and reports which.
func stayAwake(until func() bool) bool {
	for start := time.Now(); !until(); runtime.Gosched() {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}
