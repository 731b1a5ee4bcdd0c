package pairs

import (
	"fmt"
	"math/rand/v2"

	"gorgonia.org/gorgonia"

	"github.com/seer-toolkit/seer/nn"
)

// The widths of the layers. A BiLSTM's output is twice lstmSize.
const (
	embeddingSize = 32
	lstmSize      = 32
	hiddenSize    = 128
	// sseLayers is how many BiLSTMs SSE stacks.
	sseLayers = 3
	// dropout applies to the word vectors and to the classifier's hidden layer.
	dropout = 0.1
)

// network is SSE or ESIM as a Gorgonia graph.
//
// A batch of n pairs has 2n sides: each pair's first sentence, and then each one's second. Output
// row k has the logits of no and yes to whether side k represents the other side of its pair.
// So both directions of a pair are computed at once, and share all but the classifier.
type network struct {
	kind     string
	words    nn.Bag
	encoders []*biLSTM
	// ESIM alone has these. sideStates copies the states of each side's sentence.
	sideStates  nn.Gather
	attention   nn.Attention
	projection  *nn.Dense
	composition *biLSTM
	mean        nn.Gather
	// largest pools the states of each side, and others gives each side the vector of its pair's other.
	largest, others nn.Gather
	hidden, output  *nn.Dense
	loss            nn.CrossEntropy
}

// build adds a network for so many words to a graph, and returns its logits.
func (n *network) build(g *nn.Graph, words int, random *rand.Rand) *gorgonia.Node {
	n.words.Table, n.loss.Ends = nn.NewTable("words_table", words, embeddingSize, tuned[n.kind].embeddingLimit, random), []int{2}
	n.sideStates.Slots, n.mean.Slots, n.others.Slots, n.largest = 1, 1, 1, nn.Gather{Slots: 1, Max: true}
	encode := func(x *gorgonia.Node) *gorgonia.Node {
		l := newBiLSTM(fmt.Sprint("encoder", len(n.encoders)), x.Shape()[1], random)
		n.encoders = append(n.encoders, l)
		return l.apply(g, x)
	}
	x := g.Apply(&nn.Dropout{Rate: dropout}, g.Apply(&n.words))
	states := encode(x)

	var hidden *gorgonia.Node
	if n.kind == SSE {
		for range sseLayers - 1 { // the shortcuts: each layer reads the words and all layers below
			x = g.Apply(&nn.Join{}, x, states)
			states = encode(x)
		}
		v := g.Apply(&n.largest, states)
		n.hidden = nn.NewDense("hidden", 4*v.Shape()[1], hiddenSize, random)
		hidden = g.Apply(&nn.ReLU{}, g.Apply(n.hidden, g.Apply(&nn.Join{Compare: true, Absolute: true}, v, g.Apply(&n.others, v))))
	} else {
		own := g.Apply(&n.sideStates, states)
		enhanced := g.Apply(&nn.Join{Compare: true}, own, g.Apply(&n.attention, own, states, states))
		n.projection, n.composition = nn.NewDense("projection", enhanced.Shape()[1], lstmSize, random), newBiLSTM("composition", lstmSize, random)
		composed := n.composition.apply(g, g.Apply(&nn.ReLU{}, g.Apply(n.projection, enhanced)))
		v := g.Apply(&nn.Join{}, g.Apply(&n.mean, composed), g.Apply(&n.largest, composed))
		n.hidden = nn.NewDense("hidden", 2*v.Shape()[1], hiddenSize, random)
		hidden = g.Apply(&nn.Tanh{}, g.Apply(n.hidden, v, g.Apply(&n.others, v)))
	}
	n.output = nn.NewDense("output", hiddenSize, 2, random)
	return g.Apply(n.output, g.Apply(&nn.Dropout{Rate: dropout}, hidden))
}

// load gives the graph a batch. It encodes a sentence once, however many of the pairs have it.
func (n *network) load(sentences [][]int32, batch []pair) {
	n.words.Reset(0)
	var spans [][2]int // of rows, for each distinct sentence
	spanOf, rows := map[int][2]int{}, 0
	for _, p := range batch {
		for _, s := range p.sentences {
			if _, seen := spanOf[s]; seen {
				continue
			}
			spanOf[s] = [2]int{rows, rows + len(sentences[s])}
			spans = append(spans, spanOf[s])
			for _, word := range sentences[s] {
				n.words.Add(rows, word, 1)
				rows++
			}
		}
	}
	for _, l := range n.encoders {
		l.load(spans)
	}

	for _, l := range []*nn.Gather{&n.sideStates, &n.mean, &n.largest, &n.others} {
		l.Reset(0)
	}
	n.attention.Spans, n.loss.Targets, spans = n.attention.Spans[:0], n.loss.Targets[:0], nil
	for k := range 2 * len(batch) {
		p, side := batch[k%len(batch)], k/len(batch)
		own, other := spanOf[p.sentences[side]], spanOf[p.sentences[1-side]]
		n.others.Add(k, 0, (k+len(batch))%(2*len(batch)), 1)
		n.loss.Targets = append(n.loss.Targets, p.targets[side][:]...)
		first := len(n.attention.Spans)
		for row := own[0]; row < own[1]; row++ {
			if n.kind == SSE {
				n.largest.Add(k, 0, row, 1)
				continue
			}
			copied := len(n.attention.Spans)
			n.attention.Spans = append(n.attention.Spans, other)
			n.sideStates.Add(copied, 0, row, 1)
			n.mean.Add(k, 0, copied, 1/float32(own[1]-own[0]))
			n.largest.Add(k, 0, copied, 1)
		}
		spans = append(spans, [2]int{first, len(n.attention.Spans)})
	}
	if n.kind == ESIM {
		n.composition.load(spans)
	}
}

// biLSTM reads sequences in both directions, and outputs both states at each of their rows.
// Each direction first reads a row of zeros.
type biLSTM struct {
	nn.LSTMPair
	starts nn.Input
}

func newBiLSTM(name string, in int, random *rand.Rand) *biLSTM {
	l := &biLSTM{starts: nn.Input{Width: in}}
	l.LSTMs = [2]*nn.LSTM{nn.NewLSTM(name+"_forward", in, lstmSize, random), nn.NewLSTM(name+"_backward", in, lstmSize, random)}
	return l
}

func (l *biLSTM) apply(g *nn.Graph, x *gorgonia.Node) *gorgonia.Node {
	return g.Apply(&l.LSTMPair, g.Input(&l.starts), x, x)
}

// load starts a batch of sequences that lie end to end, each in a span of rows.
func (l *biLSTM) load(spans [][2]int) {
	l.starts.Reset(len(spans))
	l.LSTMs[0].Reset()
	l.LSTMs[1].Reset()
	for s, span := range spans {
		clear(l.starts.Row(s))
		n := span[1] - span[0]
		forward, backward, readForward, readBackward := make([]int32, n), make([]int32, n), make([]int, n), make([]int, n)
		for i := range n {
			forward[i], backward[i], readForward[i], readBackward[i] = int32(span[0]+i), int32(span[1]-1-i), i+1, n-i
		}
		l.LSTMs[0].Add(forward, readForward...)
		l.LSTMs[1].Add(backward, readBackward...)
	}
}
