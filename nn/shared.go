package nn

import "github.com/seer-toolkit/seer/internal/kernel"

// sharedEvery is how many steps pass between updates of a sharedPart, which move every row of its table.
const sharedEvery = 8

// sharedPart trains a table as if it were E + F·P, where F is its Features, E has each
// row's own weights, and P is shared by all rows. So a row that is seldom read still
// learns, from the rows that resemble it. Only the sum is stored: a step of P is
// multiplied by F and added to the table, and reading a row costs nothing extra.
type sharedPart struct {
	pending      Matrix // the table's gradient since the last update
	grad, step   Matrix // of P
	mean, square []float32
}

// newSharedPart returns nil for a Param without Features.
func newSharedPart(p *Param) *sharedPart {
	n := p.Features.Cols
	if n == 0 {
		return nil
	}
	return &sharedPart{NewMatrix(p.Rows, p.Cols), NewMatrix(n, p.Cols), NewMatrix(n, p.Cols), make([]float32, n*p.Cols), make([]float32, n*p.Cols)}
}

// stepShared adds a table's gradient to the pending one, and updates the shared part when that is due.
func (o *Optimiser) stepShared(s slot) {
	p := s.shared
	if p == nil {
		return
	}
	for _, row := range s.touched {
		kernel.AddScaled(p.pending.Row(int(row)), s.grad.Row(int(row)), 1)
	}
	if o.steps%sharedEvery != 0 {
		return
	}
	o.engine.run(weightOperator, p.grad, s.Features, p.pending)
	clear(p.step.Data)
	update := o.adam.Step(int(o.steps/sharedEvery), o.opts.FeatureRate, 0)
	update.Apply(p.step.Data, p.grad.Data, p.mean, p.square)
	o.engine.product(inputOperator, p.pending, s.Features, p.step)
	kernel.AddScaled(s.Data, p.pending.Data, 1)
	clear(p.pending.Data)
}
