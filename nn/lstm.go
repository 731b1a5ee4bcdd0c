package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// gateCount is the number of an LSTM's gates. They are in ONNX's order: input,
// output, forget, candidate.
const gateCount = 4

// LSTM is one long short-term memory (Hochreiter & Schmidhuber 1997, with forget
// gates and no peepholes), over a ragged batch. As a layer its inputs are the starts
// and the words. It can also be half of an LSTMPair.
//
//	i, o, f = σ(W·x + R·h′ + b)   g = tanh(W·x + R·h′ + b)   c = f·c′ + i·g   h = o·tanh(c)
//
// Sequences name their inputs by row, so W·x is computed once for a word however
// often the batch has it. States are packed by step, longest sequence first, so
// that each step is one matrix product and nothing is spent on padding.
type LSTM struct {
	Input, Recurrent, Bias *Param // W, R and b
	// Parents, unless nil, has for each sequence the one of the previous batch in whose last
	// state it begins, in place of zeros. It is for decoding word by word, with no gradient.
	Parents []int

	words   []int32 // of all sequences, end to end
	bounds  []int   // sequence s has words[bounds[s]:bounds[s+1]]
	outputs []state

	order   []int // the sequences, longest first
	place   []int // each sequence's index in order
	steps   []int // step t has the packed rows steps[t] to steps[t+1]
	sources []int // the row of x that each packed row reads

	lastRows []int // the packed row of each sequence's last state
	y        Matrix

	x, projected        Matrix // the start rows, then the words; W·x + b
	gates, c, tanhC, h  Matrix // packed
	previous            Matrix // h′ of the packed rows after the first step
	dx, dProjected      Matrix
	dh, dc, dhRecurrent Matrix
	transposed, scratch Matrix // Rᵀ; for timesTransposed
	firstH, firstC      Matrix // the parents' last states
	zeros               []float32
}

// state identifies the state of a sequence after its start row and so many words.
type state struct{ sequence, words int }

// NewLSTM returns an LSTM from in columns to a state of size.
func NewLSTM(name string, in, size int, random *rand.Rand) *LSTM {
	limit := 1 / math.Sqrt(float64(size))
	return &LSTM{
		Input:     NewParam(name+"_input", gateCount*size, in, limit, random),
		Recurrent: NewParam(name+"_recurrent", gateCount*size, size, limit, random),
		Bias:      NewParam(name+"_bias", 1, gateCount*size, 0, random),
		bounds:    []int{0},
		zeros:     make([]float32, size),
	}
}

// Reset starts a batch.
func (l *LSTM) Reset() { l.words, l.bounds, l.outputs = l.words[:0], l.bounds[:1], l.outputs[:0] }

// Add adds the batch's next sequence, s. It reads row s of the starts, and then the
// given rows of the words. Each of outputs adds an output row: the sequence's state
// after that many of its words.
func (l *LSTM) Add(words []int32, outputs ...int) {
	for _, read := range outputs {
		l.outputs = append(l.outputs, state{len(l.bounds) - 1, read})
	}
	l.words = append(l.words, words...)
	l.bounds = append(l.bounds, len(l.words))
}

func (l *LSTM) size() int { return l.Recurrent.Cols }

func (l *LSTM) length(sequence int) int { return l.bounds[sequence+1] - l.bounds[sequence] }

// row returns the packed row of a state.
func (l *LSTM) row(s state) int { return l.steps[s.words] + l.place[s.sequence] }

// pack lays the batch out by step.
func (l *LSTM) pack() {
	n := len(l.bounds) - 1
	l.order, l.place, l.sources = l.order[:0], slices.Grow(l.place[:0], n)[:n], l.sources[:0]
	for s := range n {
		l.order = append(l.order, s)
	}
	slices.SortStableFunc(l.order, func(a, b int) int { return l.length(b) - l.length(a) })
	for place, s := range l.order {
		l.place[s] = place
	}
	l.sources = append(l.sources, l.order...)
	l.steps = append(l.steps[:0], 0, n)
	for t := range l.length(l.order[0]) {
		for _, s := range l.order {
			if l.length(s) <= t {
				break
			}
			l.sources = append(l.sources, n+int(l.words[l.bounds[s]+t]))
		}
		l.steps = append(l.steps, len(l.sources))
	}
}

// cellBefore returns c′ for the sequence at a place in step t.
func (l *LSTM) cellBefore(t, place int) []float32 {
	switch {
	case t > 0:
		return l.c.Row(l.steps[t-1] + place)
	case l.Parents != nil:
		return l.firstC.Row(place)
	}
	return l.zeros
}

// inherit copies the last states of the Parents, before the batch overwrites them.
func (l *LSTM) inherit() {
	l.firstH.resize(len(l.Parents), l.size())
	l.firstC.resize(len(l.Parents), l.size())
	for s, parent := range l.Parents {
		copy(l.firstH.Row(l.place[s]), l.h.Row(l.lastRows[parent]))
		copy(l.firstC.Row(l.place[s]), l.c.Row(l.lastRows[parent]))
	}
	l.lastRows = l.lastRows[:0]
	for s := range l.order {
		l.lastRows = append(l.lastRows, l.row(state{s, l.length(s)}))
	}
}

// read runs the batch, and writes the outputs into y from a column on.
func (l *LSTM) read(e *engine, starts, words, y Matrix, column int) {
	l.pack()
	l.inherit()
	size, rows := l.size(), len(l.sources)
	l.x.resize(starts.Rows+words.Rows, starts.Cols)
	copy(l.x.Data[copy(l.x.Data, starts.Data):], words.Data)
	e.affine(&l.projected, l.x, l.Input.Matrix, l.Bias.Matrix)

	l.gates.resize(rows, gateCount*size)
	l.c.resize(rows, size)
	l.tanhC.resize(rows, size)
	l.h.resize(rows, size)
	l.previous.resize(rows-starts.Rows, size)
	for t := range len(l.steps) - 1 {
		first, count := l.steps[t], l.steps[t+1]-l.steps[t]
		if t == 0 { // with no Parents this is an empty sum
			e.run(forwardOperator, l.gates.slice(0, count), l.firstH, l.Recurrent.Matrix)
		} else {
			previous := l.previous.slice(first-starts.Rows, count)
			copy(previous.Data, l.h.slice(l.steps[t-1], count).Data)
			e.timesTransposed(l.gates.slice(first, count), previous, l.Recurrent.Matrix, &l.scratch)
		}
		for place := range count {
			l.cell(first+place, l.cellBefore(t, place))
		}
	}
	for i, s := range l.outputs {
		copy(y.Row(i)[column:], l.h.Row(l.row(s)))
	}
}

// cell computes the gates, c and h of a packed row. On entry its gates hold R·h′.
func (l *LSTM) cell(row int, before []float32) {
	n, gates, x := l.size(), l.gates.Row(row), l.projected.Row(l.sources[row])
	kernel.Sigmoid(gates[:3*n], gates, x)
	kernel.Tanh(gates[3*n:], gates[3*n:], x[3*n:])
	i, o, f, g := gates[:n], gates[n:][:n], gates[2*n:][:n], gates[3*n:][:n]
	before, c, tanhC, h := before[:n], l.c.Row(row)[:n], l.tanhC.Row(row)[:n], l.h.Row(row)[:n]
	for j := range c {
		c[j] = f[j]*before[j] + i[j]*g[j]
	}
	kernel.Tanh(tanhC, c, l.zeros)
	for j := range h {
		h[j] = o[j] * tanhC[j]
	}
}

// backThroughTime takes the outputs' gradient from a column of d on.
// It leaves the gradients of the starts and the words in dx.
func (l *LSTM) backThroughTime(e *engine, d Matrix, column int) {
	size, sequences := l.size(), len(l.order)
	l.dh.zero(l.h.Rows, size)
	for i, s := range l.outputs {
		kernel.AddScaled(l.dh.Row(l.row(s)), d.Row(i)[column:], 1)
	}
	l.transposed.resize(size, gateCount*size)
	e.run(transposeOperator, l.transposed, l.Recurrent.Matrix)
	l.dc.zero(sequences, size)
	l.dProjected.zero(l.projected.Rows, l.projected.Cols)
	for t := len(l.steps) - 2; t >= 0; t-- {
		first, count := l.steps[t], l.steps[t+1]-l.steps[t]
		for place := range count {
			row := first + place
			kernel.LSTMBackward(l.gates.Row(row), l.cellBefore(t, place), l.tanhC.Row(row), l.dh.Row(row), l.dc.Row(place))
			kernel.AddScaled(l.dProjected.Row(l.sources[row]), l.gates.Row(row), 1)
		}
		if t > 0 {
			l.dhRecurrent.resize(count, size)
			e.timesTransposed(l.dhRecurrent, l.gates.slice(first, count), l.transposed, &l.scratch)
			kernel.AddScaled(l.dh.slice(l.steps[t-1], count).Data, l.dhRecurrent.Data, 1)
		}
	}
	e.run(weightOperator, l.Recurrent.grad, l.gates.slice(sequences, l.previous.Rows), l.previous)
	e.affineBackward(&l.dx, l.Input.grad, l.Bias.grad, l.dProjected, l.x, l.Input.Matrix)
}

func (l *LSTM) signature([]int) ([]*Param, int) {
	return []*Param{l.Input, l.Recurrent, l.Bias}, l.size()
}

func (l *LSTM) forward(p *pass, inputs []Matrix) Matrix {
	l.y.resize(len(l.outputs), l.size())
	l.read(p.engine, inputs[0], inputs[1], l.y, 0)
	return l.y
}

func (l *LSTM) backward(p *pass, inputs []Matrix, d Matrix) []Matrix {
	l.backThroughTime(p.engine, d, 0)
	return []Matrix{l.dx.slice(0, inputs[0].Rows), l.dx.slice(inputs[0].Rows, inputs[1].Rows)}
}

// LSTMPair is the layer of two LSTMs that run at once, with as many sequences and
// outputs each. Its inputs are the starts that they share, the first's words and
// the second's. Its output has theirs side by side.
type LSTMPair struct {
	LSTMs [2]*LSTM
	y     Matrix
}

func (l *LSTMPair) signature([]int) (params []*Param, width int) {
	for _, half := range l.LSTMs {
		params, width = append(params, half.Input, half.Recurrent, half.Bias), width+half.size()
	}
	return params, width
}

func (l *LSTMPair) forward(p *pass, inputs []Matrix) Matrix {
	first := l.LSTMs[0]
	l.y.resize(len(first.outputs), first.size()+l.LSTMs[1].size())
	p.pool.For(2, func(k int) { l.LSTMs[k].read(p.engine, inputs[0], inputs[1+k], l.y, k*first.size()) })
	return l.y
}

func (l *LSTMPair) backward(p *pass, inputs []Matrix, d Matrix) []Matrix {
	first, second, n := l.LSTMs[0], l.LSTMs[1], inputs[0].Rows
	p.pool.For(2, func(k int) { l.LSTMs[k].backThroughTime(p.engine, d, k*first.size()) })
	dStarts := first.dx.slice(0, n)
	kernel.AddScaled(dStarts.Data, second.dx.Data, 1)
	return []Matrix{dStarts, first.dx.slice(n, inputs[1].Rows), second.dx.slice(n, inputs[2].Rows)}
}
