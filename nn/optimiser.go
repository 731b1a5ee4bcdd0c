package nn

import "math"

// epsilon keeps a step finite where the gradient has been zero.
const epsilon = 1e-8

// Rule is an optimiser's constants.
type Rule struct {
	rate, meanDecay, squareDecay, weightDecay float64
	// unbiased makes up for the running means' start at zero.
	unbiased bool
}

// AdamW returns the rule of Loshchilov & Hutter (2019), with β = 0.9 and 0.999.
func AdamW(rate, weightDecay float64) Rule {
	return Rule{rate: rate, meanDecay: 0.9, squareDecay: 0.999, weightDecay: weightDecay, unbiased: true}
}

// RMSprop returns the rule of Tieleman & Hinton (2012) with a decay of 0.99, as
// Chainer and PyTorch have it, and with AdamW's decay of the weights.
func RMSprop(rate, weightDecay float64) Rule {
	return Rule{rate: rate, squareDecay: 0.99, weightDecay: weightDecay}
}

// Optimiser updates parameters from their gradients. Of a table it updates only
// the rows that the batch touched. Their mean square first decays for the steps
// that they sat out, so RMSprop gives what a dense update would.
type Optimiser struct {
	rule   Rule
	engine *Engine
	slots  []slot
	steps  int32
}

// slot is what an Optimiser remembers of one parameter.
type slot struct {
	*Param
	mean, square Matrix
	updated      []int32 // for a table, the step at which each row last was
}

// NewOptimiser returns an Optimiser of a graph's parameters.
func NewOptimiser(g *Graph, rule Rule) *Optimiser {
	o := &Optimiser{rule: rule, engine: g.Engine}
	for _, p := range g.params {
		s := slot{p, p.grad, NewMatrix(p.Rows, p.Cols), make([]int32, len(p.isTouched))}
		if rule.meanDecay > 0 {
			s.mean = NewMatrix(p.Rows, p.Cols)
		}
		o.slots = append(o.slots, s)
	}
	return o
}

// Step uses up the gradients of the last backward pass.
func (o *Optimiser) Step() {
	o.steps++
	r, rate := o.rule, o.rule.rate
	if r.unbiased {
		rate *= math.Sqrt(1-math.Pow(r.squareDecay, float64(o.steps))) / (1 - math.Pow(r.meanDecay, float64(o.steps)))
	}
	c := descent{
		keepMean: float32(r.meanDecay), takeMean: float32(1 - r.meanDecay),
		keepSquare: float32(r.squareDecay), takeSquare: float32(1 - r.squareDecay),
		keepWeight: float32(1 - r.rate*r.weightDecay), rate: float32(rate), epsilon: epsilon,
	}
	o.engine.each(len(o.slots), func(i int) {
		if s := o.slots[i]; s.isTable() {
			o.stepRows(s, c)
		} else {
			descend(s.Data, s.grad.Data, s.mean.Data, s.square.Data, &c)
		}
	})
}

func (o *Optimiser) stepRows(s slot, c descent) {
	logDecay := math.Log(o.rule.squareDecay)
	for _, row := range s.touched {
		c.keepSquare = float32(math.Exp(logDecay * float64(o.steps-s.updated[row])))
		i := int(row)
		descend(s.Row(i), s.grad.Row(i), s.mean.Row(i), s.square.Row(i), &c)
		clear(s.grad.Row(i))
		s.updated[row], s.isTouched[row] = o.steps, false
	}
	s.touched = s.touched[:0]
}

// State returns the memory that the steps to come depend on, weights included,
// as values for encoding/binary to write out or read into.
func (o *Optimiser) State() []any {
	state := []any{&o.steps}
	for _, s := range o.slots {
		state = append(state, s.Data, s.square.Data, s.updated)
		if o.rule.meanDecay > 0 {
			state = append(state, s.mean.Data)
		}
	}
	return state
}
