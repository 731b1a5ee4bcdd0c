package nn

import (
	"math"

	"github.com/viterin/vek/vek32"
)

// maxima is the forward pass of a Gather with Max set.
func (l *Gather) maxima(x Matrix) Matrix {
	vek32.Repeat_Into(l.y.Data, -math.MaxFloat32, len(l.y.Data))
	for _, t := range l.terms {
		vek32.Maximum_Inplace(l.y.Data[int(t.to)*x.Cols:][:x.Cols], x.Row(int(t.from)))
	}
	return l.y
}

// maximaBackward gives each maximum's gradient to the elements that equal it.
func (l *Gather) maximaBackward(x, d Matrix) []Matrix {
	for _, t := range l.terms {
		largest, dy, dx := l.y.Data[int(t.to)*x.Cols:][:x.Cols], d.Data[int(t.to)*x.Cols:][:x.Cols], l.dx.Row(int(t.from))
		for j, value := range x.Row(int(t.from)) {
			if value == largest[j] {
				dx[j] += dy[j]
			}
		}
	}
	return []Matrix{l.dx}
}
