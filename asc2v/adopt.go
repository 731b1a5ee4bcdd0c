package asc2v

import (
	"errors"
	"fmt"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/nn"
)

// Adopt starts the network from the exported file of another, which has the same
// Shape and the vocabulary from. Words and aspects are matched by name, and those
// that the other lacks keep their weights. It returns how many of each matched.
func (n *Network) Adopt(file []byte, from *encode.Vocabulary) (words, aspects int, err error) {
	weights, err := nn.ReadWeights(file)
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
		theirs := matrix(s.table.Name, len(from.Words), s.table.Cols)
		words = matchRows(v.Words, from.Word, func(ours, their int) { copy(s.table.Row(ours), theirs.Row(their)) })
	}
	if h, ok := n.head.(*sampledHead); ok { // whose vectors were exported for the opinions alone, at length 1
		theirs := matrix(opinionsName, len(from.Polarity), h.sampled.Table.Cols)
		matchRows(v.Words, from.Word, func(ours, their int) {
			if k, ok := from.Opinion(int32(their)); ok {
				copy(h.sampled.Table.Row(ours), theirs.Row(int(k)))
			}
		})
	}
	for _, p := range whole {
		copy(p.Data, matrix(p.Name, p.Rows, p.Cols).Data)
	}
	for first, name := range map[int32]string{0: basesName, n.start.slopeRow(0): slopesName} {
		theirs := matrix(name, len(from.Aspects), n.shape.Embedding)
		aspects = matchRows(v.Aspects, from.Aspect, func(ours, their int) {
			row := n.start.table.Row(int(first) + ours)
			copy(row, theirs.Row(their))
			if ours != encode.Unknown { // take out the shared row, which export added
				for j, shared := range theirs.Row(encode.Unknown) {
					row[j] -= shared
				}
			}
		})
	}
	return words, aspects, err
}

// matchRows calls take for Unknown, and for each of names that their knows. It
// returns the number of those.
func matchRows(names []string, their func(string) int32, take func(ours, their int)) (matched int) {
	take(encode.Unknown, encode.Unknown)
	for ours, name := range names {
		if id := their(name); id != encode.Unknown {
			take(ours, int(id))
			matched++
		}
	}
	return matched
}
