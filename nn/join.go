package nn

import (
	"math"

	"github.com/viterin/vek/vek32"
)

// Join is the layer that puts its inputs side by side.
type Join struct {
	// Compare, for two inputs a and b of one shape, gives [a, b, a − b, a ⊙ b] (Mou et al. 2016).
	// With Absolute too, the difference is |a − b|.
	Compare, Absolute bool

	y  Matrix
	dx []Matrix
}

func (l *Join) signature(widths []int) (_ []*Param, width int) {
	l.dx = make([]Matrix, len(widths))
	for _, w := range widths {
		width += w
	}
	if l.Compare {
		width *= 2
	}
	l.y.Cols = width
	return nil, width
}

func (l *Join) forward(_ *pass, inputs []Matrix) Matrix {
	l.y.resize(inputs[0].Rows, l.y.Cols)
	for i := range l.y.Rows {
		rest := l.y.Row(i)
		for _, input := range inputs {
			rest = rest[copy(rest, input.Row(i)):]
		}
		if l.Compare {
			a, b := inputs[0].Row(i), inputs[1].Row(i)
			vek32.Mul_Into(rest[len(a):], a, b)
			if difference := vek32.Sub_Into(rest[:len(a):len(a)], a, b); l.Absolute {
				vek32.Abs_Inplace(difference)
			}
		}
	}
	return l.y
}

func (l *Join) backward(_ *pass, inputs []Matrix, d Matrix) []Matrix {
	for k, input := range inputs {
		l.dx[k].resize(input.Rows, input.Cols)
	}
	for i := range d.Rows {
		rest := d.Row(i)
		for k := range l.dx {
			rest = rest[copy(l.dx[k].Row(i), rest):]
		}
		if !l.Compare {
			continue
		}
		a, b, da, db := inputs[0].Row(i), inputs[1].Row(i), l.dx[0].Row(i), l.dx[1].Row(i)
		for j, dProduct := range rest[len(a):] {
			dDifference := rest[j]
			if l.Absolute {
				dDifference *= float32(math.Copysign(1, float64(a[j]-b[j])))
			}
			da[j] += dProduct*b[j] + dDifference
			db[j] += dProduct*a[j] - dDifference
		}
	}
	return l.dx
}
