package parallel

import (
	"cmp"
	"context"
	"iter"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// inFlight is how many inputs Ordered holds for each processor, so that none waits for a slow one.
const inFlight = 3

// Ordered calls work on each input, on all processors, and hands the results to take one
// at a time, in the inputs' order. It stops at the first error, or when ctx ends.
func Ordered[In, Out any](ctx context.Context, inputs iter.Seq[In], work func(In) (Out, error), take func(Out) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(inFlight * runtime.GOMAXPROCS(0))
	working := make(chan struct{}, runtime.GOMAXPROCS(0)) // Go itself sets no limit on calls into C
	latest := make(chan struct{})                         // closed when the latest result has been taken
	close(latest)
	for input := range inputs {
		if running.Err() != nil {
			break
		}
		previous, taken := latest, make(chan struct{})
		latest = taken
		working <- struct{}{}
		group.Go(func() error {
			result, err := work(input)
			<-working
			select {
			case <-running.Done():
				return nil
			case <-previous:
			}
			if err == nil {
				err = take(result)
			}
			if err == nil {
				close(taken)
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// Ranges cuts 0 to n−1 into ranges [from, to) of the given size, as inputs for Ordered.
func Ranges(n, size int) iter.Seq[[2]int] {
	return func(yield func([2]int) bool) {
		for from := 0; from < n; from += size {
			if !yield([2]int{from, min(n, from+size)}) {
				return
			}
		}
	}
}
