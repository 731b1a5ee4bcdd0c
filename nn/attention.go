package nn

import "github.com/seer-toolkit/seer/internal/kernel"

// Attention is the layer softmax(q·Kᵀ)·V, the dot-product attention of Luong et al. (2015). Its
// inputs are the queries, the keys and the values, and it has an output row for each query.
// A batch's sequences lie end to end in the rows, so nothing is spent on padding.
type Attention struct {
	// Spans has, for each query, the first row of the keys and values that it attends to, and
	// the row after the last. An empty span gives zeros.
	Spans [][2]int

	weights []float32 // of all spans, end to end
	y       Matrix
	dx      [3]Matrix
}

func (l *Attention) signature(widths []int) ([]*Param, int) { return nil, widths[2] }

func (l *Attention) forward(_ *pass, inputs []Matrix) Matrix {
	queries, keys, values := inputs[0], inputs[1], inputs[2]
	l.y.zero(queries.Rows, values.Cols)
	l.weights = l.weights[:0]
	for i, span := range l.Spans {
		if span[0] == span[1] {
			continue
		}
		start := len(l.weights)
		for j := span[0]; j < span[1]; j++ {
			l.weights = append(l.weights, kernel.Dot(queries.Row(i), keys.Row(j)))
		}
		kernel.Softmax(l.weights[start:])
		for j, weight := range l.weights[start:] {
			kernel.AddScaled(l.y.Row(i), values.Row(span[0]+j), weight)
		}
	}
	return l.y
}

func (l *Attention) backward(_ *pass, inputs []Matrix, d Matrix) []Matrix {
	for k, input := range inputs {
		l.dx[k].zero(input.Rows, input.Cols)
	}
	queries, keys, values := inputs[0], inputs[1], inputs[2]
	dQueries, dKeys, dValues := l.dx[0], l.dx[1], l.dx[2]
	weights := l.weights
	for i, span := range l.Spans {
		// The softmax takes from each weight's gradient their weighted mean, which is d·y.
		mean := kernel.Dot(d.Row(i), l.y.Row(i))
		for j := span[0]; j < span[1]; j++ {
			weight := weights[j-span[0]]
			dScore := weight * (kernel.Dot(d.Row(i), values.Row(j)) - mean)
			kernel.AddScaled(dValues.Row(j), d.Row(i), weight)
			kernel.AddScaled(dKeys.Row(j), queries.Row(i), dScore)
			kernel.AddScaled(dQueries.Row(i), keys.Row(j), dScore)
		}
		weights = weights[span[1]-span[0]:]
	}
	return l.dx[:]
}
