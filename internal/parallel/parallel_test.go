package parallel

import (
	"context"
	"errors"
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

func TestTryBlocksStopsAtTheFirstFailure(t *testing.T) {
	failure, calls := errors.New("block 2 failed"), 0
	do := func(from, _ int) error {
		if calls++; from == 16 {
			return failure
		}
		return nil
	}
	if err := TryBlocks(t.Context(), 1, 100, 8, do); !errors.Is(err, failure) || calls != 3 {
		t.Errorf("got %v after %d calls", err, calls)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := TryBlocks(cancelled, 4, 100, 8, do); !errors.Is(err, context.Canceled) || calls != 3 {
		t.Errorf("cancelled, it gave %v after %d calls", err, calls)
	}
}
