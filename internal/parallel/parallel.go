// Package parallel spreads a loop over the processors.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// loop is the calls do(0) to do(n−1), which any number of threads take in turn.
type loop struct {
	do          func(i int)
	n           int64
	taken, done atomic.Int64
	pending     sync.WaitGroup
}

func newLoop(n int, do func(i int)) *loop {
	l := &loop{do: do, n: int64(n)}
	l.pending.Add(n)
	return l
}

// work makes calls until none is left to take.
func (l *loop) work() {
	for i := l.taken.Add(1) - 1; i < l.n; i = l.taken.Add(1) - 1 {
		l.do(int(i))
		l.pending.Done()
		l.done.Add(1)
	}
}

// run works on up to so many threads, the caller's among them. It waits only for
// calls under way, so a loop that ends before another thread wakes is not delayed.
func (l *loop) run(threads int) {
	for range min(int(l.n), threads) - 1 {
		go l.work()
	}
	l.work()
	l.pending.Wait()
}

// For calls do(0) to do(n−1), in any order, and returns when all have ended.
func For(n int, do func(i int)) { newLoop(n, do).run(runtime.GOMAXPROCS(0)) }

// Blocks cuts 0 to n−1 into ranges [from, to) of the given size, and calls do on
// each as For does. The ranges do not depend on the number of threads.
func Blocks(n, size int, do func(from, to int)) { blocks(n, size, do).run(runtime.GOMAXPROCS(0)) }

func blocks(n, size int, do func(from, to int)) *loop {
	return newLoop((n+size-1)/size, func(i int) { do(i*size, min(n, (i+1)*size)) })
}

// TryBlocks is Blocks on at most so many threads, for work that can fail. Once a
// call fails or ctx ends it skips the remaining blocks, and returns that error.
func TryBlocks(ctx context.Context, threads, n, size int, do func(from, to int) error) error {
	var failure atomic.Pointer[error]
	blocks(n, size, func(from, to int) {
		err := ctx.Err()
		if err == nil && failure.Load() == nil {
			err = do(from, to)
		}
		if err != nil {
			failure.CompareAndSwap(nil, new(err))
		}
	}).run(threads)
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}
