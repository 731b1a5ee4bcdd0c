package nn

import "math"

// epsilon keeps a step finite where the gradient has been zero.
const epsilon = 1e-8

// Rule is an optimiser's constants.
type Rule struct {
	// Rate is the learning rate, and TableRate that of the rows of tables.
	Rate, TableRate float64
	// WeightDecay shrinks the weights by itself times Rate in each update, apart
	// from the gradient (Loshchilov & Hutter 2019).
	WeightDecay float64
	Method      Method
}

// Method is how an optimiser averages the gradient and its square.
type Method struct {
	meanDecay, squareDecay float64
	// unbiased makes up for the averages' start at zero.
	unbiased bool
}

// Adam returns the method of Kingma & Ba (2015), with β = 0.9 and 0.999.
func Adam() Method { return Method{meanDecay: 0.9, squareDecay: 0.999, unbiased: true} }

// RMSprop returns the method of Tieleman & Hinton (2012) with a decay of 0.99, as
// Chainer and PyTorch have it.
func RMSprop() Method { return Method{squareDecay: 0.99} }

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
		if rule.Method.meanDecay > 0 {
			s.mean = NewMatrix(p.Rows, p.Cols)
		}
		o.slots = append(o.slots, s)
	}
	return o
}

// Step uses up the gradients of the last backward pass.
func (o *Optimiser) Step() {
	o.steps++
	m, correction := o.rule.Method, 1.0
	if m.unbiased {
		correction = math.Sqrt(1-math.Pow(m.squareDecay, float64(o.steps))) / (1 - math.Pow(m.meanDecay, float64(o.steps)))
	}
	dense := descent{
		keepMean: float32(m.meanDecay), takeMean: float32(1 - m.meanDecay),
		keepSquare: float32(m.squareDecay), takeSquare: float32(1 - m.squareDecay),
		keepWeight: float32(1 - o.rule.Rate*o.rule.WeightDecay), rate: float32(correction * o.rule.Rate), epsilon: epsilon,
	}
	sparse := dense
	sparse.rate = float32(correction * o.rule.TableRate)
	o.engine.each(len(o.slots), func(i int) {
		// Backwards, since the loss's table is much work and the threads should end together.
		if s := o.slots[len(o.slots)-1-i]; s.isTable() {
			o.stepRows(s, sparse)
		} else {
			descend(s.Data, s.grad.Data, s.mean.Data, s.square.Data, &dense)
		}
	})
}

func (o *Optimiser) stepRows(s slot, c descent) {
	logDecay := math.Log(o.rule.Method.squareDecay)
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
		if o.rule.Method.meanDecay > 0 {
			state = append(state, s.mean.Data)
		}
	}
	return state
}
