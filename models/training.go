package models

import (
	"context"
	"math"
	"slices"
)

// checkGrowth spaces the checks on validation: each comes this many times later.
const checkGrowth = 1.5

// training is EFM or MTER while it is fitted.
type training struct {
	step func()
	// factors returns the current factors, which the next step changes.
	factors func() *factors
	// The steps before the first validation, those taken if there is no validation
	// data, and the limit.
	firstCheck, defaultSteps, maxSteps int
	// patience is how many checks in a row may fail to improve.
	patience int
}

func rows(n int, row func(int) []float32) [][]float32 {
	all := make([][]float32, n)
	for k := range all {
		all[k] = row(k)
	}
	return all
}

// run takes the steps from done up to target.
func (t training) run(ctx context.Context, done, target int, progress func(done int)) error {
	for ; done < target; done++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		t.step()
		progress(done + 1)
	}
	return nil
}

// stopEarly trains until the loss stops falling. It returns the factors with the
// lowest loss, and how many steps they took.
func (t training) stopEarly(ctx context.Context, loss func(*factors) float64, progress func(done int)) (best *factors, steps int, err error) {
	least, failures := math.Inf(1), 0
	for done, next := 0, t.firstCheck; done < t.maxSteps && failures < t.patience; done, next = next, min(int(float64(next)*checkGrowth), t.maxSteps) {
		if err := t.run(ctx, done, next, progress); err != nil {
			return nil, 0, err
		}
		f := t.factors()
		failures++
		if l := loss(f); best == nil || l < least {
			best, steps, least, failures = f.clone(), next, l, 0
		}
	}
	return best, steps, nil
}

func (f *factors) clone() *factors {
	deep := func(all [][]float32) [][]float32 {
		return rows(len(all), func(k int) []float32 { return slices.Clone(all[k]) })
	}
	return &factors{deep(f.users), deep(f.items), deep(f.aspects), slices.Clone(f.rating), slices.Clone(f.core), f.praise}
}
