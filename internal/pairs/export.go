package pairs

import (
	"slices"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/onnx"
	"github.com/seer-toolkit/seer/nn"
)

// exporter writes layers over padded sequences, which are [batch, steps, columns].
type exporter struct{ *onnx.Writer }

// padding describes a batch of sequences. Each has a blank step before it, and at least one
// after it, so that both directions of an LSTM start from a row of zeros, as in training.
type padding struct {
	// mask is [batch, steps, 1], with 1 for a word and 0 for a blank.
	mask string
	// steps counts each sequence's words and its two blanks.
	steps string
}

// export returns the network as an ONNX file, which docs/pairs.md describes.
func (n *network) export() ([]byte, error) {
	const toFloat = 1 // ONNX's number for the type
	w := exporter{onnx.NewWriter(n.kind)}
	words, lengths := w.IntInput(encode.PairWordsInput, "sentences", "steps"), w.IntInput(encode.PairLengthsInput, "sentences")
	first, second := w.IntInput(encode.PairFirstInput, "pairs"), w.IntInput(encode.PairSecondInput, "pairs")
	own, other := w.join(0, first, second), w.join(0, second, first)
	isWord := w.Op("Cast", onnx.Attributes{"to": toFloat}, w.op("GreaterOrEqual", words, w.Ints("zero", []int32{0})))
	all := padding{w.op("Unsqueeze", isWord, w.Axis(2)), w.op("Add", lengths, w.Ints("two", []int32{2}))}
	x := w.op("Gather", w.param(n.words.Table), words)
	states := w.biLSTM(n.encoders[0], x, all)

	var hidden string
	if n.kind == SSE {
		for _, l := range n.encoders[1:] {
			x = w.join(-1, x, states)
			states = w.biLSTM(l, x, all)
		}
		v := w.largest(states, all.mask)
		a, b := w.op("Gather", v, own), w.op("Gather", v, other)
		hidden = w.op("Relu", w.dense(n.hidden, w.join(-1, a, b, w.op("Abs", w.op("Sub", a, b)), w.op("Mul", a, b))))
	} else {
		sides := padding{w.op("Gather", all.mask, own), w.op("Gather", all.steps, own)}
		a, b := w.op("Gather", states, own), w.op("Gather", states, other)
		scores := w.op("Add", w.op("MatMul", a, w.transpose(b, 0, 2, 1)), w.transpose(w.penalty(w.op("Gather", all.mask, other)), 0, 2, 1))
		aligned := w.op("MatMul", w.op("Softmax", scores), b)
		enhanced := w.join(-1, a, aligned, w.op("Sub", a, aligned), w.op("Mul", a, aligned))
		composed := w.biLSTM(n.composition, w.op("Relu", w.dense(n.projection, enhanced)), sides)
		sum := func(x string) string { return w.Op("ReduceSum", onnx.Attributes{"keepdims": 0}, x, w.Axis(1)) }
		v := w.join(-1, w.op("Div", sum(w.op("Mul", composed, sides.mask)), sum(sides.mask)), w.largest(composed, sides.mask))
		halves := w.OpResults(2, "Split", nil, v)
		hidden = w.op("Tanh", w.dense(n.hidden, w.join(-1, v, w.join(0, halves[1], halves[0]))))
	}
	w.Output(encode.PairOutput, w.op("Softmax", w.dense(n.output, hidden)), "sides", 2)
	return w.Bytes()
}

func (w exporter) op(operator string, inputs ...string) string { return w.Op(operator, nil, inputs...) }

func (w exporter) join(axis int, inputs ...string) string {
	return w.Op("Concat", onnx.Attributes{"axis": axis}, inputs...)
}

func (w exporter) transpose(x string, axes ...int64) string {
	return w.Op("Transpose", onnx.Attributes{"perm": axes}, x)
}

func (w exporter) param(p *nn.Param) string { return w.Floats(p.Name, p.Data, p.Rows, p.Cols) }

func (w exporter) dense(l *nn.Dense, x string) string {
	return w.op("Add", w.op("MatMul", x, w.transpose(w.param(l.Weights), 1, 0)), w.param(l.Bias))
}

// penalty turns a mask into what keeps blanks out of a maximum or a softmax, when added.
func (w exporter) penalty(mask string) string {
	return w.op("Mul", w.op("Sub", mask, w.Floats("one", []float32{1})), w.Floats("large", []float32{1e4}))
}

func (w exporter) largest(x, mask string) string {
	return w.Op("ReduceMax", onnx.Attributes{"axes": []int64{1}, "keepdims": 0}, w.op("Add", x, w.penalty(mask)))
}

func (w exporter) biLSTM(l *biLSTM, x string, p padding) string {
	f, b := l.LSTMs[0], l.LSTMs[1]
	gates := f.Input.Rows
	secondBias := make([]float32, gates) // which ONNX has
	states := w.Op("LSTM", onnx.Attributes{"hidden_size": lstmSize, "direction": "bidirectional"},
		w.transpose(w.op("Mul", x, p.mask), 1, 0, 2),
		w.Floats(f.Input.Name, slices.Concat(f.Input.Data, b.Input.Data), 2, gates, f.Input.Cols),
		w.Floats(f.Recurrent.Name, slices.Concat(f.Recurrent.Data, b.Recurrent.Data), 2, gates, lstmSize),
		w.Floats(f.Bias.Name, slices.Concat(f.Bias.Data, secondBias, b.Bias.Data, secondBias), 2, 2*gates),
		p.steps)
	// The states come as [steps, directions, batch, size]. In Reshape, 0 keeps a dimension.
	return w.op("Reshape", w.transpose(states, 2, 0, 1, 3), w.Shape(0, 0, 2*lstmSize))
}
