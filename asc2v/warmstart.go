package asc2v

import (
	"errors"
	"fmt"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/onnx"
	"github.com/seer-toolkit/seer/nn"
)

// WarmStart starts the network from the exported file of another, which has the same
// Shape and the vocabulary known. Words and aspects are matched by name, and those
// that the other lacks keep their weights. It returns how many of each matched.
func (n *Network) WarmStart(file []byte, known *encode.Vocabulary) (words, aspects int, err error) {
	weights, err := onnx.ReadWeights(file)
	if err != nil {
		return 0, 0, err
	}
	matrix := func(name string, rows, cols int) nn.Matrix {
		if len(weights[name]) < rows*cols {
			err = errors.Join(err, fmt.Errorf("the ONNX file has no %d×%d matrix %q", rows, cols, name))
			return nn.NewMatrix(rows, cols)
		}
		return nn.Matrix{Rows: rows, Cols: cols, Data: weights[name]}
	}
	v, whole := n.vocabulary, []*nn.Param{n.hidden.Weights, n.hidden.Bias, n.output.Weights, n.output.Bias}
	for _, s := range n.sides {
		whole = append(whole, s.lstm.Input, s.lstm.Recurrent, s.lstm.Bias)
		source := matrix(s.table.Name, len(known.Words), s.table.Cols)
		words = matchRows(v.Words, known.Word, func(target, from int) { copy(s.table.Row(target), source.Row(from)) })
	}
	if h, ok := n.head.(*sampledHead); ok { // whose vectors were exported for the opinions alone, at length 1
		source := matrix(opinionsName, len(known.Polarity), h.sampled.Table.Cols)
		matchRows(v.Words, known.Word, func(target, from int) {
			if k, ok := known.Opinion(int32(from)); ok {
				copy(h.sampled.Table.Row(target), source.Row(int(k)))
			}
		})
	}
	for _, p := range whole {
		copy(p.Data, matrix(p.Name, p.Rows, p.Cols).Data)
	}
	for first, name := range map[int32]string{0: basesName, n.start.slopeRow(0): slopesName} {
		source := matrix(name, len(known.Aspects), n.shape.Embedding)
		aspects = matchRows(v.Aspects, known.Aspect, func(target, from int) {
			row := n.start.table.Row(int(first) + target)
			copy(row, source.Row(from))
			if target != encode.Unknown { // take out the shared row, which export added
				for j, shared := range source.Row(encode.Unknown) {
					row[j] -= shared
				}
			}
		})
	}
	return words, aspects, err
}

// matchRows calls take with the ids in both networks of Unknown, and of each of names
// that sourceID knows. It returns how many of names it knows.
func matchRows(names []string, sourceID func(string) int32, take func(target, from int)) (matched int) {
	take(encode.Unknown, encode.Unknown)
	for target, name := range names {
		if id := sourceID(name); id != encode.Unknown {
			take(target, int(id))
			matched++
		}
	}
	return matched
}
