package nn

import "github.com/seer-toolkit/seer/internal/kernel"

// Gather is the layer whose output rows are made of Slots parts side by side, each a weighted
// sum of rows of its input. It gives a word the vectors of its neighbours, or pools a span of words.
type Gather struct {
	Slots int
	// Max makes each part the largest of its rows, column by column, whatever their weights.
	Max bool

	terms []term // to counts slots, over all rows
	rows  int
	y, dx Matrix
}

// Reset starts a batch with the given number of output rows, all zero.
func (l *Gather) Reset(rows int) { l.terms, l.rows = l.terms[:0], rows }

// Add adds weight times row from of the input to a slot of output row to.
func (l *Gather) Add(to, slot, from int, weight float32) {
	l.terms = append(l.terms, term{int32(to*l.Slots + slot), int32(from), weight})
	l.rows = max(l.rows, to+1)
}

func (l *Gather) signature(widths []int) ([]*Param, int) { return nil, l.Slots * widths[0] }

func (l *Gather) forward(_ *pass, inputs []Matrix) Matrix {
	x := inputs[0]
	l.y.zero(l.rows, l.Slots*x.Cols)
	if l.Max {
		return l.maxima(x)
	}
	for _, t := range l.terms {
		kernel.AddScaled(l.y.Data[int(t.to)*x.Cols:][:x.Cols], x.Row(int(t.from)), t.weight)
	}
	return l.y
}

func (l *Gather) backward(_ *pass, inputs []Matrix, d Matrix) []Matrix {
	l.dx.zero(inputs[0].Rows, inputs[0].Cols)
	if l.Max {
		return l.maximaBackward(inputs[0], d)
	}
	for _, t := range l.terms {
		kernel.AddScaled(l.dx.Row(int(t.from)), d.Data[int(t.to)*l.dx.Cols:][:l.dx.Cols], t.weight)
	}
	return []Matrix{l.dx}
}
