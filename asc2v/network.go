// Package asc2v is the network that fills a sentence's opinion slot to suit an
// aspect and a sentiment (Le & Lauw 2020, section 4.2), as a Gorgonia graph.
//
// A start token, tanh(L₃·as), is the first input of two LSTMs, which read towards
// the slot from either side. The context vector is L₂(ReLU(L₁(left ⊕ right))),
// and an opinion's score is the dot product of its vector with that, or their cosine.
package asc2v

import (
	"errors"
	"math"
	"math/rand/v2"

	"gorgonia.org/gorgonia"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/nn"
)

// Recipe names a way to build and train the network.
type Recipe string

const (
	// Fast predicts opinions alone, by a softmax whose vectors are the words'
	// own embeddings. Its start token has the aspect beside z, and its
	// perceptron also sees that token and the mean of the sentence's words.
	Fast Recipe = "fast"
	// Paper predicts every token, by negative sampling, as context2vec does
	// (Melamud et al. 2016). It ranks by cosine.
	Paper Recipe = "paper"
)

// Context says what the start token is made from: "asc2v" for the aspect and its
// sentiment, "c2v" for a constant, and "rc2v" for a random aspect and sentiment.
type Context = encode.Context

// Shape is a network's architecture.
type Shape struct {
	Recipe Recipe `json:"recipe"`
	// Embedding, LSTM and Hidden are the widths of a word's vector, of each
	// LSTM's state, and of the perceptron's hidden layer.
	Embedding int `json:"embedding"`
	LSTM      int `json:"lstm"`
	Hidden    int `json:"hidden"`
}

// Word vectors start uniform within these limits. The paper's gives unit variance.
const (
	fastWordLimit  = 0.3
	paperWordLimit = 1.732
)

// The two sides of the slot.
const (
	left = iota
	right
)

// Network is ASC2V in training. It is for one goroutine.
type Network struct {
	shape      Shape
	vocabulary *encode.Vocabulary

	start          *startToken
	sides          [2]side
	bagOfWords     *nn.Bag // the scaled sum of a sentence's word vectors; Fast only
	hidden, output *nn.Dense
	head           head

	graph          *nn.Graph
	context, learn nn.Program
	scratch        []int32
	scores         nn.Matrix

	// twin takes half of each large batch, and both runs the two. They are nil before the first.
	twin    *Network
	both    func(learn func(half int))
	dropout float64
	counts  []float64
}

// head is the output layer and the loss, which differ between the recipes.
type head interface {
	// loss adds the layers that follow the context vector.
	loss(g *nn.Graph, context *gorgonia.Node) *gorgonia.Node
	// setTargets says which words a batch's context vectors should predict.
	setTargets(words []int32, random *rand.Rand)
	// opinions returns the vectors and the biases that score the opinions.
	opinions() (vectors, bias nn.Matrix)
}

// New builds a network with random weights. counts says how often each word of v is
// a target in training. Outside this module, the type of v is named infer.Vocabulary.
func New(shape Shape, v *encode.Vocabulary, counts []float64, dropout float64, threads int, random *rand.Rand) (*Network, error) {
	graph, err := nn.NewGraph(threads)
	if err != nil {
		return nil, err
	}
	n := &Network{shape: shape, vocabulary: v, graph: graph, dropout: dropout, counts: counts}
	n.start = newStartToken(shape, len(v.Aspects))
	n.makeLayers(counts, random)
	if err := n.compile(dropout); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	return n, nil
}

func (n *Network) makeLayers(counts []float64, random *rand.Rand) {
	s := n.shape
	var tables [2]*nn.Param
	joined, width := 2*s.LSTM, s.LSTM
	if s.Recipe == Paper {
		tables[left] = nn.NewTable("left_words", len(counts), s.Embedding, paperWordLimit, random)
		tables[right] = nn.NewTable("right_words", len(counts), s.Embedding, paperWordLimit, random)
		n.head = newSampledHead(n.vocabulary, counts, width)
	} else {
		tables[left] = nn.NewTable("word_vectors", len(counts), s.Embedding, fastWordLimit, random)
		tables[right] = tables[left]
		joined, width = joined+2*s.Embedding, s.Embedding
		n.bagOfWords = &nn.Bag{Table: tables[left]}
		n.head = newSoftmaxHead(n.vocabulary, counts, tables[left])
	}
	for k, name := range [...]string{left: "left", right: "right"} {
		n.sides[k] = newSide(tables[k], nn.NewLSTM(name+"_lstm", s.Embedding, s.LSTM, random))
	}
	n.hidden, n.output = nn.NewDense("hidden", joined, s.Hidden, random), nn.NewDense("context", s.Hidden, width, random)
}

func (n *Network) compile(dropout float64) (err error) {
	g := n.graph
	drop := func(x *gorgonia.Node) *gorgonia.Node {
		if dropout == 0 {
			return x
		}
		return g.Apply(&nn.Dropout{Rate: dropout}, x)
	}
	start := drop(g.Apply(&nn.Tanh{}, g.Apply(n.start.bag)))
	l, r := &n.sides[left], &n.sides[right]
	pair := &nn.LSTMPair{LSTMs: [2]*nn.LSTM{l.lstm, r.lstm}}
	features := []*gorgonia.Node{drop(g.Apply(pair, start, drop(g.Apply(l.words)), drop(g.Apply(r.words))))}
	if n.bagOfWords != nil {
		features = append(features, start, drop(g.Apply(n.bagOfWords)))
	}
	context := g.Apply(n.output, drop(g.Apply(&nn.ReLU{}, g.Apply(n.hidden, features...))))
	if n.context, err = g.Forward(context); err != nil {
		return err
	}
	n.learn, err = g.Backward(n.head.loss(g, context))
	return err
}

// Graph returns the network's graph, for an optimiser.
func (n *Network) Graph() *nn.Graph { return n.graph }

// Close frees the network.
func (n *Network) Close() error {
	if n.twin != nil {
		return errors.Join(n.twin.Close(), n.graph.Close())
	}
	return n.graph.Close()
}

// splitBatch is the smallest batch that is learnt in two halves at once. Sharing out each
// layer's work leaves a second core idle between layers, but smaller halves waste arithmetic.
const splitBatch = 256

// Learn computes the loss of a batch and its gradient. It returns the loss summed
// over the targets, and their number.
func (n *Network) Learn(batch []Example, random *rand.Rand) (loss float64, targets int, err error) {
	if len(batch) < splitBatch {
		return n.learnWhole(batch, random)
	}
	if n.twin == nil { // its own weights are never used, so they take nothing from random
		if n.twin, err = New(n.shape, n.vocabulary, n.counts, n.dropout, 1, rand.New(rand.NewPCG(0, 0))); err != nil {
			return 0, 0, err
		}
		n.both = n.graph.Twin(n.twin.graph)
	}
	var losses [2]float64
	var counts [2]int
	var errs [2]error
	randoms := [2]*rand.Rand{random, rand.New(rand.NewPCG(random.Uint64(), 0))}
	n.both(func(k int) {
		half := batch[k*len(batch)/2 : (k+1)*len(batch)/2]
		losses[k], counts[k], errs[k] = [2]*Network{n, n.twin}[k].learnWhole(half, randoms[k])
	})
	return losses[0] + losses[1], counts[0] + counts[1], errors.Join(errs[:]...)
}

func (n *Network) learnWhole(batch []Example, random *rand.Rand) (loss float64, targets int, err error) {
	words := n.feed(batch, n.shape.Recipe == Paper)
	n.head.setTargets(words, random)
	result, err := n.learn(random)
	if err != nil {
		return 0, 0, err
	}
	return float64(result.Data[0]), len(words), nil
}

// Scores returns the score of every opinion, with a row for each example. They equal
// the exported file's up to a constant in each row, and last until the next call.
func (n *Network) Scores(batch []Example) (nn.Matrix, error) {
	n.feed(batch, false)
	context, err := n.context(nil)
	if err != nil {
		return nn.Matrix{}, err
	}
	if n.shape.Recipe == Paper {
		normalise(context)
	}
	vectors, bias := n.head.opinions()
	err = n.graph.Affine(&n.scores, context, vectors, bias)
	return n.scores, err
}

// normalise gives each row of m that is not zero a length of 1.
func normalise(m nn.Matrix) {
	for i := range m.Rows {
		row := m.Row(i)
		if length := float32(math.Sqrt(float64(kernel.Dot(row, row)))); length > 0 {
			for j := range row {
				row[j] /= length
			}
		}
	}
}
