package tagger

import (
	"errors"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/judge"
	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/nn"
)

// A word has one of these tags for the aspects, and one for the opinions.
const (
	outside = iota
	begins
	inside
	tagCount
)

// A pair's outputs: whether the opinion is of the aspect, and if so its polarity.
const (
	unrelated = iota
	related
	negative
	neutral
	positive
	pairOutputs
)

// Each head is a softmax over a run of outputs, which ends at one of these.
var tagEnds, pairEnds = []int{tagCount, 2 * tagCount}, []int{related + 1, pairOutputs}

const (
	// In each context layer a word sees reach neighbours on either side.
	reach, window = 2, 2*reach + 1
	featureSize   = 32
	maxHidden     = 96
)

// The dense layers.
const (
	wordLayer = iota
	contextLayer
	secondContextLayer
	tagLayer
	pairLayer
	relationLayer
	layerCount
)

// layerSizes returns the inputs and outputs of each dense layer, over an encoder of this width.
func layerSizes(width int) [layerCount][2]int {
	hidden := min(max(width/4, kernel.BlockCols), maxHidden)
	return [layerCount][2]int{
		wordLayer:          {width + featureSize, hidden},
		contextLayer:       {window * hidden, hidden},
		secondContextLayer: {window * hidden, hidden},
		tagLayer:           {hidden, 2 * tagCount},
		pairLayer:          {regionCount*hidden + featureSize, hidden},
		relationLayer:      {hidden, pairOutputs},
	}
}

// parameters are those of one network. A dense layer's weights have one output a row.
type parameters struct {
	WordTable judge.Floats             `json:"word_table"`
	PairTable judge.Floats             `json:"pair_table"`
	Weights   [layerCount]judge.Floats `json:"weights"`
	Biases    [layerCount]judge.Floats `json:"biases"`
}

// network applies parameters to one sentence at a time, so that no other can change its result.
type network struct {
	parameters
	layers [layerCount]dense
}

func newNetwork(p parameters, width int) (*network, error) {
	n, wrong := &network{parameters: p}, errors.New("the weights that tag mentions do not have the sizes that the encoder needs")
	if len(p.WordTable) != featureRows*featureSize || len(p.PairTable) != featureRows*featureSize {
		return nil, wrong
	}
	for i, size := range layerSizes(width) {
		in, out := size[0], size[1]
		if len(p.Weights[i]) != in*out || len(p.Biases[i]) != out {
			return nil, wrong
		}
		n.layers[i] = dense{nn.NewMatrix(in, roundUp(out, kernel.BlockCols)), p.Biases[i]}
		for k, weight := range p.Weights[i] {
			n.layers[i].transposed.Row(k % in)[k/in] = weight
		}
	}
	return n, nil
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// dense is a layer in the form that kernel.Product needs.
type dense struct {
	transposed nn.Matrix
	bias       []float32
}

// apply returns the outputs for so many inputs, which start stride apart in x. There must be
// room in x for a whole block of rows. With no ends the activation is ReLU, and else the heads' softmax.
func (d dense) apply(x []float32, rows, stride int, ends []int) nn.Matrix {
	padded := nn.NewMatrix(roundUp(rows, kernel.BlockRows), d.transposed.Cols)
	kernel.Product(padded.Data, x, d.transposed.Data, padded.Rows, d.transposed.Rows, padded.Cols, stride, 1)
	y := newBlocks(rows, len(d.bias))
	for i := range rows {
		row, start := vek32.Add_Into(y.Row(i), padded.Row(i)[:y.Cols], d.bias), 0
		for _, end := range ends {
			kernel.Softmax(row[start:end])
			start = end
		}
	}
	vek32.MaximumNumber_Inplace(y.Data, 0)
	return y
}

// newBlocks returns a matrix of zeros, with its rows rounded up to whole blocks.
func newBlocks(rows, cols int) nn.Matrix { return nn.NewMatrix(roundUp(rows, kernel.BlockRows), cols) }

// embed adds the features' rows of a table to sum.
func embed(sum, table []float32, f features) {
	for _, row := range f {
		kernel.Axpy(sum, 1, table[row*featureSize:])
	}
}

// tag returns the state of each word in its context, and the probabilities of its tags.
func (n *network) tag(s *sentence) (states, tags nn.Matrix) {
	words := len(s.words)
	x := newBlocks(words, s.vectors.Cols+featureSize)
	for i := range words {
		embed(x.Row(i)[copy(x.Row(i), s.vectors.Row(i)):], n.WordTable, s.wordFeatures(i, view{hints: true}))
	}
	states = n.layers[wordLayer].apply(x.Data, words, x.Cols, nil)
	for _, layer := range n.layers[contextLayer:tagLayer] {
		// With rows of zeros around the words, each one's window is one run of numbers.
		margins := nn.NewMatrix(states.Rows+2*reach, states.Cols)
		copy(margins.Data[reach*states.Cols:], states.Data)
		vek32.Add_Inplace(states.Data, layer.apply(margins.Data, words, states.Cols, nil).Data)
	}
	return states, n.layers[tagLayer].apply(states.Data, words, states.Cols, tagEnds)
}

// relate returns the probabilities of each pair's outputs.
func (n *network) relate(s *sentence, states nn.Matrix, pairs []pair) nn.Matrix {
	x := newBlocks(len(pairs), regionCount*states.Cols+featureSize)
	for i, p := range pairs {
		for slot, region := range s.regions(p) {
			for word := region.start; word < region.end; word++ {
				kernel.AddScaled(x.Row(i)[slot*states.Cols:][:states.Cols], states.Row(word), 1/float32(region.end-region.start))
			}
		}
		embed(x.Row(i)[regionCount*states.Cols:], n.PairTable, s.pairFeatures(p, view{hints: true}))
	}
	hidden := n.layers[pairLayer].apply(x.Data, len(pairs), x.Cols, nil)
	return n.layers[relationLayer].apply(hidden.Data, len(pairs), hidden.Cols, pairEnds)
}
