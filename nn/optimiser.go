package nn

import (
	"math"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// OptimiserOptions configures an Optimiser.
type OptimiserOptions struct {
	// Rate is the learning rate, and TableRate that of embedding tables.
	Rate, TableRate float64
	// FeatureRate is the learning rate of what a table's rows share through their Features.
	FeatureRate float64
	// WeightDecay times Rate is the share taken off each weight in an update, apart
	// from its gradient (Loshchilov & Hutter 2019).
	WeightDecay float64
	// RMSprop selects the method of Tieleman & Hinton (2012), with a decay of 0.99 as in
	// PyTorch. The default is Adam (Kingma & Ba 2015), with β = 0.9 and 0.999.
	RMSprop bool
}

// Optimiser updates parameters from their gradients. Of a table it updates only
// the rows that the batch touched. Their mean square first decays for the steps
// that skipped them, so RMSprop gives what a dense update would.
type Optimiser struct {
	opts   OptimiserOptions
	adam   kernel.Adam
	engine *engine
	slots  []slot
	steps  int32
}

// slot is the optimiser's state for one parameter.
type slot struct {
	*Param
	mean, square Matrix
	updated      []int32     // for a table, the step at which each row was last updated
	shared       *sharedPart // for a table with Features
}

// NewOptimiser returns an Optimiser of a graph's parameters.
func NewOptimiser(g *Graph, opts OptimiserOptions) *Optimiser {
	o := &Optimiser{opts: opts, adam: kernel.Adam{Beta1: 0.9, Beta2: 0.999}, engine: g.engine}
	if opts.RMSprop {
		o.adam = kernel.Adam{Beta2: 0.99, Uncorrected: true}
	}
	for _, p := range g.params {
		s := slot{p, p.grad, NewMatrix(p.Rows, p.Cols), make([]int32, len(p.isTouched)), newSharedPart(p)}
		if !opts.RMSprop {
			s.mean = NewMatrix(p.Rows, p.Cols)
		}
		o.slots = append(o.slots, s)
	}
	return o
}

// SetRate changes the learning rate of all but the tables.
func (o *Optimiser) SetRate(rate float64) { o.opts.Rate = rate }

// SetTableRate changes the learning rate of the tables.
func (o *Optimiser) SetTableRate(rate float64) { o.opts.TableRate = rate }

// Step updates the parameters from the gradients of the last backward pass.
func (o *Optimiser) Step() {
	o.steps++
	shrink := o.opts.Rate * o.opts.WeightDecay
	dense, sparse := o.adam.Step(int(o.steps), o.opts.Rate, shrink), o.adam.Step(int(o.steps), o.opts.TableRate, shrink)
	o.engine.pool.For(len(o.slots), func(i int) {
		// Last first: the loss's table takes longest, so starting it early balances the threads.
		if s := o.slots[len(o.slots)-1-i]; s.isTable() {
			o.stepShared(s)
			o.stepRows(s, sparse)
		} else {
			dense.Apply(s.Data, s.grad.Data, s.mean.Data, s.square.Data)
		}
	})
}

func (o *Optimiser) stepRows(s slot, step kernel.AdamStep) {
	logDecay := math.Log(o.adam.Beta2)
	o.engine.finishRows(s.Param, func(row int) {
		step := step
		if skipped := o.steps - s.updated[row]; skipped > 1 {
			step.SetSquareDecay(math.Exp(logDecay * float64(skipped)))
		}
		step.Apply(s.Row(row), s.grad.Row(row), s.mean.Row(row), s.square.Row(row))
		s.updated[row] = o.steps
	})
}

// State returns the weights and the optimiser's state, for a checkpoint. They are
// views that encoding/binary can write out or read into.
func (o *Optimiser) State() []any {
	state := []any{&o.steps}
	for _, s := range o.slots {
		state = append(state, s.Data, s.square.Data, s.updated)
		if !o.opts.RMSprop {
			state = append(state, s.mean.Data)
		}
		if s.shared != nil {
			state = append(state, s.shared.pending.Data, s.shared.mean, s.shared.square)
		}
	}
	return state
}
