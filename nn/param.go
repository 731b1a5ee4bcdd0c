package nn

import (
	"math/rand/v2"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// Param is a learnt matrix with its gradient.
type Param struct {
	Name string
	Matrix
	grad Matrix

	// A table is a Param of which a batch reads only some rows. Its gradient is
	// zero outside the touched ones, and only those are updated.
	touched   []int32
	isTouched []bool
	// Features, if a table has them, has a row of fixed numbers for each of its rows.
	// Rows with similar features then learn from one another's gradients.
	Features Matrix
}

// NewParam returns a matrix of weights that are uniform in [-limit, limit].
func NewParam(name string, rows, cols int, limit float64, random *rand.Rand) *Param {
	p := &Param{Name: name, Matrix: NewMatrix(rows, cols), grad: NewMatrix(rows, cols)}
	if limit > 0 {
		for i := range p.Data {
			p.Data[i] = float32(limit) * (2*random.Float32() - 1)
		}
	}
	return p
}

// NewTable is NewParam for embeddings, whose gradients and updates are sparse.
func NewTable(name string, rows, cols int, limit float64, random *rand.Rand) *Param {
	p := NewParam(name, rows, cols, limit, random)
	p.isTouched = make([]bool, rows)
	return p
}

func (p *Param) isTable() bool { return p.isTouched != nil }

// accumulate adds weight·d to the gradient of a table's row.
func (p *Param) accumulate(row int32, d []float32, weight float32) {
	p.touch(row)
	kernel.AddScaled(p.grad.Row(int(row)), d, weight)
}

func (p *Param) touch(row int32) {
	if !p.isTouched[row] {
		p.isTouched[row] = true
		p.touched = append(p.touched, row)
	}
}

// rowsPerTask is how many rows of a table one thread takes at a time.
const rowsPerTask = 512

// finishRows calls use on each touched row of a table, in any order, and then clears its gradient.
func (e *engine) finishRows(p *Param, use func(row int)) {
	e.pool.For((len(p.touched)+rowsPerTask-1)/rowsPerTask, func(task int) {
		for _, row := range p.touched[task*rowsPerTask : min(len(p.touched), (task+1)*rowsPerTask)] {
			use(int(row))
			clear(p.grad.Row(int(row)))
		}
	})
	for _, row := range p.touched {
		p.isTouched[row] = false
	}
	p.touched = p.touched[:0]
}
