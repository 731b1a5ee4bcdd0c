// Package parallel spreads a loop over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do(0) to do(n−1), in any order, and returns when all have ended.
// The caller works too and waits only for calls under way, so a loop that ends
// before another thread wakes loses next to nothing.
func For(n int, do func(i int)) {
	var next atomic.Int64
	var pending sync.WaitGroup
	pending.Add(n)
	work := func() {
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			do(int(i))
			pending.Done()
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		go work()
	}
	work()
	pending.Wait()
}

// Blocks cuts 0 to n−1 into ranges [from, to) of the given size, and calls do on
// each as For does. The ranges do not depend on the number of threads.
func Blocks(n, size int, do func(from, to int)) {
	For((n+size-1)/size, func(i int) { do(i*size, min(n, (i+1)*size)) })
}
