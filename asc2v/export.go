package asc2v

import (
	"slices"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/onnx"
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
	w := onnx.NewWriter("asc2v")
	var words, lengths [2]string
	words[left], lengths[left] = w.IntInput(encode.LeftInput, batchName, "left_steps"), w.IntInput(encode.LeftLengthInput, batchName)
	words[right], lengths[right] = w.IntInput(encode.RightInput, batchName, "right_steps"), w.IntInput(encode.RightLengthInput, batchName)
	bagOfWords := n.exportBagOfWords(w, w.IntInput(encode.WordsInput, batchName, "word_count"))
	start := n.start.export(w, w.IntInput(encode.AspectInput, batchName), w.FloatInput(encode.SentimentInput, batchName))

	var features []string
	first := w.Op("Unsqueeze", nil, start, w.Axis(0))
	for k, s := range n.sides {
		vectors := w.Op("Gather", nil, exportParam(w, s.table), w.Op("Transpose", nil, words[k])) // by step, as LSTM wants
		steps := w.Op("Add", nil, lengths[k], w.Ints("one_step", []int32{1}))
		last := exportLSTM(w, s.lstm, w.Op("Concat", onnx.Attributes{"axis": 0}, first, vectors), steps)
		features = append(features, w.Op("Squeeze", nil, last, w.Axis(0)))
	}
	if n.bagOfWords != nil {
		features = append(features, start, bagOfWords)
	}
	hidden := w.Op("Relu", nil, exportDense(w, n.hidden, w.Op("Concat", onnx.Attributes{"axis": 1}, features...)))
	context := exportDense(w, n.output, hidden)

	vectors, bias := n.head.opinions()
	score := func(x string) string {
		return w.Op("Gemm", onnx.Attributes{"transB": 1}, x,
			w.Floats(opinionsName, vectors.Data, vectors.Rows, vectors.Cols), w.Floats("opinion_bias", bias.Data, 1, bias.Cols))
	}
	if n.shape.Recipe == Paper {
		w.Output(encode.ScoresOutput, score(w.Op("LpNormalization", nil, context)), batchName, vectors.Rows)
	} else {
		w.Output(encode.ScoresOutput, w.Op("LogSoftmax", nil, score(context)), batchName, vectors.Rows)
	}
	w.Output(encode.SentenceOutput, bagOfWords, batchName, n.shape.Embedding)
	return w.Bytes()
}

func exportParam(w *onnx.Writer, p *nn.Param) string { return w.Floats(p.Name, p.Data, p.Rows, p.Cols) }

func exportDense(w *onnx.Writer, l *nn.Dense, x string) string {
	return w.Op("Gemm", onnx.Attributes{"transB": 1}, x, exportParam(w, l.Weights), exportParam(w, l.Bias))
}

// exportLSTM writes an LSTM over x, which is [steps, batch, columns].
func exportLSTM(w *onnx.Writer, l *nn.LSTM, x, lengths string) string {
	gates, size := l.Recurrent.Rows, l.Recurrent.Cols
	return w.LSTM(size, x,
		w.Floats(l.Input.Name, l.Input.Data, 1, gates, l.Input.Cols),
		w.Floats(l.Recurrent.Name, l.Recurrent.Data, 1, gates, size),
		w.Floats(l.Bias.Name, slices.Concat(l.Bias.Data, make([]float32, gates)), 1, 2*gates), // ONNX has a second bias
		lengths)
}

// exportBagOfWords writes the sum of the vectors of the n known words, over √n.
func (n *Network) exportBagOfWords(w *onnx.Writer, words string) string {
	const toFloat = 1 // ONNX's number for the type
	one := w.Floats("one", []float32{1})
	known := w.Op("Min", nil, w.Op("Cast", onnx.Attributes{"to": toFloat}, words), one) // as Unknown is 0
	count := w.Op("Max", nil, w.Op("ReduceSum", nil, known, w.Axis(1)), one)
	weights := w.Op("Unsqueeze", nil, w.Op("Div", nil, known, w.Op("Sqrt", nil, count)), w.Axis(1))
	sum := w.Op("MatMul", nil, weights, w.Op("Gather", nil, exportParam(w, n.sides[left].table), words))
	return w.Op("Squeeze", nil, sum, w.Axis(1))
}
