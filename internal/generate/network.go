package generate

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gorgonia.org/gorgonia"

	"github.com/seer-toolkit/seer/nn"
)

// embeddingLimit bounds the first weights of words and attributes.
const embeddingLimit = 0.1

// network is an LSTM decoder that attends to each memory of its prompt: the embedded
// attributes, and each group of texts as a bidirectional LSTM reads them.
//
//	start = tanh(W·[the mean of each memory])       added to the decoder's first input
//	cₖ    = attention(Qₖ·h, memory k)               for the decoder's state h
//	out   = O·[tanh(F·[h, c₁, c₂, …]), c₁, c₂, …]   scored against the word embeddings
type network struct {
	graph *nn.Graph
	// loss and learn give the batch's summed loss, the second with its gradient. outputs gives out.
	loss, learn, outputs nn.Program

	table *nn.Param // the word embeddings
	// words has a row for each distinct word that the batch reads, which wordRows finds.
	words    nn.Bag
	wordRows map[int32]int32

	attributes    nn.Bag
	encoder       nn.LSTMPair
	encoderStarts nn.Bag
	encodedWords  nn.Gather // adds each word's embedding to its states, which makes it easy to copy
	memories      []*memory

	firstWords nn.Bag
	starts     nn.Gather
	decoder    *nn.LSTM
	sequences  int
	softmax    nn.SoftmaxLoss
}

// memory is a run of vectors for each prompt, to which the decoder attends.
type memory struct {
	spans     [][2]int // each prompt's rows
	mean      nn.Gather
	attention nn.Attention
}

func newNetwork(s Settings, d *dataset, random *rand.Rand) (*network, error) {
	g, err := nn.NewGraph(1)
	if err != nil {
		return nil, err
	}
	n := &network{graph: g, wordRows: map[int32]int32{}, decoder: nn.NewLSTM("decoder", s.Embedding, s.Hidden, random)}
	n.table = nn.NewTable("words", len(d.vocabulary.tokens), s.Embedding, embeddingLimit, random)
	n.words.Table, n.encoderStarts.Table, n.firstWords.Table = n.table, n.table, n.table
	n.encodedWords.Slots, n.starts.Slots = 1, 1
	n.softmax.Bias = unigramBias(d)

	drop := func(x *gorgonia.Node) *gorgonia.Node { return g.Apply(&nn.Dropout{Rate: s.Dropout}, x) }
	dense := func(name string, width int, inputs ...*gorgonia.Node) *gorgonia.Node {
		in := 0
		for _, x := range inputs {
			in += x.Shape()[1]
		}
		return g.Apply(nn.NewDense(name, in, width, random), inputs...)
	}
	words := drop(g.Apply(&n.words))
	var vectors, means, contexts []*gorgonia.Node
	if len(d.train[0].Attributes) > 0 {
		n.attributes.Table = nn.NewTable("attributes", attributePlaces+len(d.attributeRows), s.Embedding, embeddingLimit, random)
		vectors = append(vectors, drop(g.Apply(&n.attributes)))
	}
	if groups := len(d.train[0].Texts); groups > 0 {
		n.encoder.LSTMs = [2]*nn.LSTM{nn.NewLSTM("forward", s.Embedding, s.Embedding/2, random), nn.NewLSTM("backward", s.Embedding, s.Embedding/2, random)}
		states := g.Apply(&n.encoder, g.Apply(&n.encoderStarts), words, words)
		vectors = append(vectors, slices.Repeat([]*gorgonia.Node{g.Apply(&nn.Sum{}, states, g.Apply(&n.encodedWords, words))}, groups)...)
	}
	for _, x := range vectors {
		m := &memory{mean: nn.Gather{Slots: 1}}
		n.memories, means = append(n.memories, m), append(means, g.Apply(&m.mean, x))
	}
	first := g.Apply(&n.firstWords)
	if len(means) > 0 {
		first = g.Apply(&nn.Sum{}, first, g.Apply(&n.starts, g.Apply(&nn.Tanh{}, dense("start", s.Embedding, means...))))
	}
	state := drop(g.Apply(n.decoder, first, words))
	for k, x := range vectors {
		contexts = append(contexts, g.Apply(&n.memories[k].attention, dense(fmt.Sprint("query", k), s.Embedding, state), x, x))
	}
	fused := g.Apply(&nn.Tanh{}, dense("fusion", s.Hidden, append([]*gorgonia.Node{state}, contexts...)...))
	out := dense("output", s.Embedding, append([]*gorgonia.Node{drop(fused)}, contexts...)...)

	everyWord := &nn.Bag{Table: n.table}
	for word := range n.table.Rows {
		everyWord.Add(word, int32(word), 1)
	}
	loss := g.Apply(&n.softmax, out, g.Apply(everyWord))
	var errs [3]error
	n.outputs, errs[0] = g.Forward(out)
	n.loss, errs[1] = g.Forward(loss)
	n.learn, errs[2] = g.Backward(loss)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return n, nil
}

// unigramBias starts the softmax at the log of each token's count, which saves training most of an epoch.
func unigramBias(d *dataset) *nn.Param {
	bias := nn.NewParam("word_bias", 1, len(d.vocabulary.tokens), 0, nil)
	for _, e := range d.train {
		for _, token := range e.Tokens {
			bias.Data[token]++
		}
	}
	for i, count := range bias.Data {
		bias.Data[i] = float32(math.Log1p(float64(count)))
	}
	return bias
}

// rows returns the tokens' rows in words, and adds those that the batch lacks.
func (n *network) rows(tokens []int32) []int32 {
	rows := make([]int32, len(tokens))
	for i, token := range tokens {
		row, known := n.wordRows[token]
		if !known {
			row = int32(len(n.wordRows))
			n.wordRows[token] = row
			n.words.Add(int(row), token, 1)
		}
		rows[i] = row
	}
	return rows
}

// reset starts a batch by laying out the memories of its prompts.
func (n *network) reset(prompts []prompt) {
	for _, layer := range []interface{ Reset(int) }{&n.words, &n.attributes, &n.encoderStarts, &n.encodedWords, &n.firstWords, &n.starts} {
		layer.Reset(0)
	}
	for _, lstm := range []*nn.LSTM{n.decoder, n.encoder.LSTMs[0], n.encoder.LSTMs[1]} {
		if lstm != nil {
			lstm.Reset()
		}
	}
	for _, m := range n.memories {
		m.mean.Reset(0)
		m.spans, m.attention.Spans = m.spans[:0], m.attention.Spans[:0]
	}
	clear(n.wordRows)
	n.rows([]int32{boundary}) // so that words is never empty
	n.sequences, n.decoder.Parents, n.softmax.Targets = 0, nil, n.softmax.Targets[:0]

	attributes, texts, tokens := 0, 0, 0
	for _, p := range prompts {
		groups := n.memories[len(n.memories)-len(p.Texts):]
		if len(p.Attributes) > 0 {
			n.memories[0].add(attributes, attributes+len(p.Attributes))
		}
		for _, row := range p.Attributes {
			n.attributes.Add(attributes, row, 1)
			attributes++
		}
		for k, group := range p.Texts {
			first := tokens
			for _, text := range group {
				n.encode(text, texts, tokens)
				texts, tokens = texts+1, tokens+len(text)
			}
			groups[k].add(first, tokens)
		}
	}
}

// encode adds the batch's text of some index, whose vectors start at a row.
func (n *network) encode(text []int32, index, firstRow int) {
	rows, read := n.rows(text), counting(len(text) + 1)[1:]
	for i, row := range rows {
		n.encodedWords.Add(firstRow+i, 0, int(row), 1)
	}
	n.encoderStarts.Add(index, boundary, 1)
	n.encoder.LSTMs[0].Add(rows, read...)
	slices.Reverse(rows)
	slices.Reverse(read)
	n.encoder.LSTMs[1].Add(rows, read...)
}

// add gives the next prompt the rows from first up to end.
func (m *memory) add(first, end int) {
	for row := first; row < end; row++ {
		m.mean.Add(len(m.spans), 0, row, 1/float32(end-first))
	}
	m.spans = append(m.spans, [2]int{first, end})
}

// read has the decoder read a first token and then others, under one of the batch's
// prompts. It adds an output for each, which predicts the token after it.
func (n *network) read(prompt int, first int32, others []int32) {
	var weight float32
	if first == boundary {
		weight = 1
	}
	n.starts.Add(n.sequences, 0, prompt, weight)
	n.firstWords.Add(n.sequences, first, 1)
	n.decoder.Add(n.rows(others), counting(len(others)+1)...)
	n.sequences++
	for _, m := range n.memories {
		for range len(others) + 1 {
			m.attention.Spans = append(m.attention.Spans, m.spans[prompt])
		}
	}
}

// counting returns 0, 1, … n − 1.
func counting(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
