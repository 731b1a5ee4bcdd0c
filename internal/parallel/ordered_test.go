package parallel

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"
)

func TestOrderedKeepsTheOrderAndStopsAtTheFirstError(t *testing.T) {
	for _, failing := range []int{-1, 0, 70} {
		var got, want []int
		failure := errors.New("failed")
		err := Ordered(t.Context(), Ranges(995, 10), func(r [2]int) (int, error) {
			for range r[0] % 7 {
				runtime.Gosched()
			}
			if failing >= 0 && r[0] >= failing {
				return 0, failure
			}
			return r[1], nil
		}, func(to int) error {
			got = append(got, to)
			return nil
		})
		for to := 10; to <= 1000 && (failing < 0 || to <= failing); to += 10 {
			want = append(want, min(to, 995))
		}
		if !slices.Equal(got, want) || errors.Is(err, failure) != (failing >= 0) {
			t.Errorf("failing from %d: took %v, with error %v", failing, got, err)
		}
	}
}

func TestOrderedEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := Ordered(ctx, Ranges(1<<60, 1), func([2]int) (int, error) { return 0, nil }, func(int) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
