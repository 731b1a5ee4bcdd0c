package implicit

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
)

// weightSteps is how many steps of a stored weight make 1. A weight is stored as a
// signed byte, and most round to 0, so that they compress well.
const weightSteps = 24

// header is a stored Model without its weights.
type header struct {
	Aspects  []string       `json:"aspects"`
	Mentions map[string]int `json:"mentions"`
	// Pairs lists, by opinion, the aspects that it was paired with at least minPairCount times.
	Pairs     map[string][]string `json:"pairs"`
	Features  []string            `json:"features"`
	OutputsOf [][]int             `json:"outputs_of"`
	Outputs   int                 `json:"outputs"`
}

// Marshal encodes m, without its tree. It is gzip of a line of JSON and then the weights.
func (m *Model) Marshal() ([]byte, error) {
	h := header{m.aspects, m.mentions, map[string][]string{}, make([]string, len(m.ids)), m.softmax.outputsOf, m.softmax.outputs}
	for name, id := range m.ids {
		h.Features[id] = name
	}
	for _, pair := range slices.SortedFunc(maps.Keys(m.pairCounts), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		if m.pairCounts[pair] >= minPairCount {
			h.Pairs[pair[0]] = append(h.Pairs[pair[0]], pair[1])
		}
	}
	data, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	data = append(data, '\n')
	for _, w := range m.softmax.weights {
		data = append(data, byte(int8(min(max(math.Round(float64(w)*weightSteps), math.MinInt8), math.MaxInt8))))
	}
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err = w.Write(data)
	err = errors.Join(err, w.Close())
	return compressed.Bytes(), err
}

// Unmarshal decodes what Marshal wrote, for use with the model's tree.
func Unmarshal(compressed []byte, tree *hierarchy.Tree) (*Model, error) {
	r, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(r)
	line, weights, _ := bytes.Cut(data, []byte{'\n'})
	var h header
	if err := errors.Join(err, json.Unmarshal(line, &h)); err != nil {
		return nil, err
	}
	if len(weights) != len(h.Features)*h.Outputs || len(h.OutputsOf) != len(h.Aspects)+1 {
		return nil, errors.New("the classifier of implied aspects has the wrong number of weights")
	}
	m := &Model{tree, h.Aspects, h.Mentions, map[[2]string]int{}, map[string]int32{}, softmax{h.OutputsOf, h.Outputs, make([]float32, len(weights))}}
	for id, name := range h.Features {
		m.ids[name] = int32(id)
	}
	for opinion, aspects := range h.Pairs {
		for _, aspect := range aspects {
			m.pairCounts[[2]string{opinion, aspect}] = minPairCount
		}
	}
	for i, w := range weights {
		m.softmax.weights[i] = float32(int8(w)) / weightSteps
	}
	return m, nil
}
