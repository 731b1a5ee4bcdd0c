package asc2v

import (
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/nn"
)

// Names in the ONNX file: of the first dimension of every input and output, and of
// the matrix that has a row for each opinion.
const (
	batchName    = "batch"
	opinionsName = "opinion_vectors"
)

// Export returns the network as an ONNX file, for batches of any size and
// length. docs/onnx.md describes its inputs and outputs.
func (n *Network) Export() ([]byte, error) {
	w := nn.NewWriter("asc2v")
	var words, lengths [2]string
	words[left], lengths[left] = w.IntInput(encode.LeftInput, batchName, "left_steps"), w.IntInput(encode.LeftLengthInput, batchName)
	words[right], lengths[right] = w.IntInput(encode.RightInput, batchName, "right_steps"), w.IntInput(encode.RightLengthInput, batchName)
	around := n.exportAround(w, w.IntInput(encode.WordsInput, batchName, "word_count"))
	start := n.start.export(w, w.IntInput(encode.AspectInput, batchName), w.FloatInput(encode.SentimentInput, batchName))

	var features []string
	first := w.Op("Unsqueeze", nil, start, w.Axis(0))
	for k, s := range n.sides {
		vectors := w.Op("Gather", nil, w.Param(s.table), w.Op("Transpose", nil, words[k])) // by step, as LSTM wants
		steps := w.Op("Add", nil, lengths[k], w.Ints("one_step", []int32{1}))
		last := w.LSTM(s.lstm, w.Op("Concat", nn.Attributes{"axis": 0}, first, vectors), steps)
		features = append(features, w.Op("Squeeze", nil, last, w.Axis(0)))
	}
	if n.around != nil {
		features = append(features, start, around)
	}
	hidden := w.Op("Relu", nil, w.Dense(n.hidden, w.Op("Concat", nn.Attributes{"axis": 1}, features...)))
	context := w.Dense(n.output, hidden)

	vectors, bias := n.head.opinions()
	score := func(x string) string {
		return w.Op("Gemm", nn.Attributes{"transB": 1}, x,
			w.Floats(opinionsName, vectors.Data, vectors.Rows, vectors.Cols), w.Floats("opinion_bias", bias.Data, 1, bias.Cols))
	}
	if n.shape.Recipe == Paper {
		w.Output(encode.ScoresOutput, score(w.Op("LpNormalization", nil, context)), batchName, vectors.Rows)
	} else {
		w.Output(encode.ScoresOutput, w.Op("LogSoftmax", nil, score(context)), batchName, vectors.Rows)
	}
	w.Output(encode.SentenceOutput, around, batchName, n.shape.Embedding)
	return w.Bytes()
}

// exportAround writes the sum of the vectors of the n known words, over √n.
func (n *Network) exportAround(w *nn.Writer, words string) string {
	const toFloat = 1 // ONNX's number for the type
	one := w.Floats("one", []float32{1})
	known := w.Op("Min", nil, w.Op("Cast", nn.Attributes{"to": toFloat}, words), one) // as Unknown is 0
	count := w.Op("Max", nil, w.Op("ReduceSum", nil, known, w.Axis(1)), one)
	weights := w.Op("Unsqueeze", nil, w.Op("Div", nil, known, w.Op("Sqrt", nil, count)), w.Axis(1))
	sum := w.Op("MatMul", nil, weights, w.Op("Gather", nil, w.Param(n.sides[left].table), words))
	return w.Op("Squeeze", nil, sum, w.Axis(1))
}
