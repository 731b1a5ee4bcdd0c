package nn

import (
	"math"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// elementwise is the state of a layer that maps each element on its own: the output,
// and its derivative with respect to the input.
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
	kernel.Tanh(y, inputs[0].Data, slope)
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

// Sum is the layer that adds inputs of one shape, such as a layer's input and output, or several losses.
type Sum struct {
	y  Matrix
	dx []Matrix
}

func (l *Sum) signature(widths []int) ([]*Param, int) {
	l.dx = make([]Matrix, len(widths))
	return nil, widths[0]
}

func (l *Sum) forward(_ *pass, inputs []Matrix) Matrix {
	l.y.zero(inputs[0].Rows, inputs[0].Cols)
	for _, x := range inputs {
		vek32.Add_Inplace(l.y.Data, x.Data)
	}
	return l.y
}

// backward gives each input a copy, since Gorgonia may add other gradients into it.
func (l *Sum) backward(_ *pass, _ []Matrix, d Matrix) []Matrix {
	for i := range l.dx {
		l.dx[i].resize(d.Rows, d.Cols)
		copy(l.dx[i].Data, d.Data)
	}
	return l.dx
}
