package parallel

import (
	"sync/atomic"
	"testing"
)

func TestAPoolDoesEveryTaskOnceOnItsThreads(t *testing.T) {
	for _, threads := range []int{1, 2, 5} {
		c := NewPool(threads)
		var running atomic.Int32
		for n := range 40 {
			done := make([]int, n*n)
			c.For(n, func(i int) {
				c.For(n, func(j int) {
					if running.Add(1) > int32(threads) {
						t.Errorf("more than %d tasks ran at once", threads)
					}
					done[i*n+j]++
					running.Add(-1)
				})
			})
			for task, times := range done {
				if times != 1 {
					t.Fatalf("%d threads: task %d of %d ran %d times", threads, task, len(done), times)
				}
			}
		}
	}
}
