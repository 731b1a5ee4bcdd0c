package nn

import (
	"math"
	"math/rand/v2"

	"github.com/viterin/vek/vek32"
)

// Dense is the layer x·Wᵀ + b. Several inputs are joined side by side.
type Dense struct {
	Weights, Bias *Param
	x, y, dx      Matrix
	parts         []Matrix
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
	p.Affine(&l.y, l.x, l.Weights.Matrix, l.Bias.Matrix)
	return l.y
}

func (l *Dense) backward(p *pass, inputs []Matrix, d Matrix) []Matrix {
	p.affineBackward(&l.dx, l.Weights.grad, l.Bias.grad, d, l.x, l.Weights.Matrix)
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

// elementwise is what layers share that map each element by itself: the output,
// and its derivative by the input.
type elementwise struct{ y, slope Matrix }

func (l *elementwise) signature(widths []int) ([]*Param, int) { return nil, widths[0] }

func (l *elementwise) prepare(x Matrix) (y, slope []float32) {
	l.y.resize(x.Rows, x.Cols)
	l.slope.resize(x.Rows, x.Cols)
	return l.y.Data[:len(x.Data)], l.slope.Data[:len(x.Data)]
}

func (l *elementwise) backward(_ *pass, _ []Matrix, d Matrix) []Matrix {
	vek32.Mul_Inplace(l.slope.Data, d.Data)
	return []Matrix{l.slope}
}

// Tanh is the layer tanh(x).
type Tanh struct{ elementwise }

func (l *Tanh) forward(_ *pass, inputs []Matrix) Matrix {
	y, slope := l.prepare(inputs[0])
	clear(slope)
	squash(y, inputs[0].Data, slope, tanhCurve)
	for i, t := range y {
		slope[i] = 1 - t*t
	}
	return l.y
}

// ReLU is the layer max(x, 0).
type ReLU struct{ elementwise }

func (l *ReLU) forward(_ *pass, inputs []Matrix) Matrix {
	y, slope := l.prepare(inputs[0])
	bySign := [2]float32{1, 0} // a table, since a branch on the sign is unpredictable
	for i, x := range inputs[0].Data {
		s := bySign[math.Float32bits(x)>>31]
		y[i], slope[i] = s*x, s
	}
	return l.y
}

// Dropout is the layer that, in training, zeroes a share of its input and scales
// up the rest to keep the mean (Srivastava et al. 2014).
type Dropout struct {
	// Rate is the share, in [0, 1). It is rounded down to a multiple of 1/256.
	Rate float64
	elementwise
}

func (l *Dropout) forward(p *pass, inputs []Matrix) Matrix {
	var byByte [256]float32
	dropped := 0
	if p.random != nil {
		dropped = int(l.Rate * float64(len(byByte)))
	}
	for b := dropped; b < len(byByte); b++ {
		byByte[b] = float32(len(byByte)) / float32(len(byByte)-dropped)
	}
	y, slope := l.prepare(inputs[0])
	var bits uint64
	for i, x := range inputs[0].Data {
		if i%8 == 0 && dropped > 0 {
			bits = p.random.Uint64()
		}
		s := byByte[uint8(bits)]
		y[i], slope[i], bits = s*x, s, bits>>8
	}
	return l.y
}
