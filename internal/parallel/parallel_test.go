package parallel

import (
	"runtime"
	"slices"
	"testing"
)

func TestBlocksCoverEachIndexOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, n := range []int{0, 1, 7, 8, 1000} {
		calls := make([]int, n)
		Blocks(n, 8, func(from, to int) {
			for i := from; i < to; i++ {
				calls[i]++
			}
		})
		if !slices.Equal(calls, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d indexes were visited %v times", n, calls)
		}
	}
}
