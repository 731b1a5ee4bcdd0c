package nn

import (
	"math"
	"math/rand/v2"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// Dense is the layer x·Wᵀ + b. Several inputs are joined side by side. It skips
// the zeros of x, or else of its output's gradient, where that is faster.
type Dense struct {
	Weights, Bias *Param
	x, y, dx      Matrix
	parts         []Matrix

	sparseInput       bool
	nonzero, nonzeroT kernel.Sparse // x or the gradient, and its transpose
	transposed        Matrix        // Wᵀ, and then its gradient
}

// NewDense returns a layer from in columns to out.
func NewDense(name string, in, out int, random *rand.Rand) *Dense {
	return &Dense{
		Weights: NewParam(name+"_weights", out, in, 1/math.Sqrt(float64(in)), random),
		Bias:    NewParam(name+"_bias", 1, out, 0, random),
	}
}

func (l *Dense) signature(widths []int) ([]*Param, int) {
	l.parts = make([]Matrix, len(widths))
	return []*Param{l.Weights, l.Bias}, l.Weights.Rows
}

func (l *Dense) forward(p *pass, inputs []Matrix) Matrix {
	if len(inputs) == 1 {
		l.x = inputs[0]
	} else {
		l.x.resize(inputs[0].Rows, l.Weights.Cols)
		for i := range l.x.Rows {
			row := l.x.Row(i)
			for _, input := range inputs {
				row = row[copy(row, input.Row(i)):]
			}
		}
	}
	if l.sparseInput = compress(&l.nonzero, l.x, l.Weights.Rows); !l.sparseInput {
		p.affine(&l.y, l.x, l.Weights.Matrix, l.Bias.Matrix)
		return l.y
	}
	l.transposed.resize(l.Weights.Cols, l.Weights.Rows)
	p.run(transposeOperator, l.transposed, l.Weights.Matrix)
	l.y.resize(l.x.Rows, l.Weights.Rows)
	p.sparseProduct(l.y, &l.nonzero, l.transposed)
	for i := range l.y.Rows {
		kernel.AddScaled(l.y.Row(i), l.Bias.Data, 1)
	}
	return l.y
}

func (l *Dense) backward(p *pass, inputs []Matrix, d Matrix) []Matrix {
	if l.sparseInput || compress(&l.nonzero, d, l.x.Cols) {
		l.sparseBackward(p.engine, d)
	} else {
		p.affineBackward(&l.dx, l.Weights.grad, l.Bias.grad, d, l.x, l.Weights.Matrix)
	}
	if len(inputs) == 1 {
		return []Matrix{l.dx}
	}
	column := 0
	for k, input := range inputs {
		l.parts[k].resize(input.Rows, input.Cols)
		for i := range input.Rows {
			copy(l.parts[k].Row(i), l.dx.Row(i)[column:])
		}
		column += input.Cols
	}
	return l.parts
}

// sparseBackward is affineBackward where nonzero holds x or d.
func (l *Dense) sparseBackward(e *engine, d Matrix) {
	l.dx.resize(l.x.Rows, l.x.Cols)
	e.pool.For(2, func(task int) {
		switch {
		case task == 0 && l.sparseInput:
			e.sparseProduct(l.transposed, l.nonzeroT.Transpose(&l.nonzero, l.x.Cols), d)
			e.run(transposeOperator, l.Weights.grad, l.transposed)
		case task == 0:
			e.sparseProduct(l.Weights.grad, l.nonzeroT.Transpose(&l.nonzero, d.Cols), l.x)
		case l.sparseInput:
			e.product(inputOperator, l.dx, d, l.Weights.Matrix)
		default:
			e.sparseProduct(l.dx, &l.nonzero, l.Weights.Matrix)
		}
	})
	d.sumRows(l.Bias.grad.Data)
}
