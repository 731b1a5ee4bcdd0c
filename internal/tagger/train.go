package tagger

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"

	"gorgonia.org/gorgonia"

	"github.com/seer-toolkit/seer/internal/judge"
	"github.com/seer-toolkit/seer/nn"
)

// How the network is trained.
const (
	batchSentences              = 16
	inputDropout, hiddenDropout = 0.2, 0.1
	weightDecay                 = 0.7
	// How often an example is shown without the rules' proposals, and a word without its opinion in the
	// lexicon. The network thus learns to find from the vectors what those lack.
	hiddenHints, hiddenOpinions = 0.15, 0.3
	// tableRate is the embeddings' learning rate, as a multiple of the schedule's first.
	tableRate    = 2.5
	trainingSeed = 1
)

// schedule is a number of epochs, over which the learning rate falls linearly from rate.
type schedule struct {
	epochs int
	rate   float64
}

// trainer is the network as a Gorgonia graph.
type trainer struct {
	vectors                    nn.Input
	wordFeatures, pairFeatures nn.Bag
	windows                    [tagLayer - contextLayer]nn.Gather
	regions                    nn.Gather
	tagLoss, pairLoss          nn.CrossEntropy
	layers                     [layerCount]*nn.Dense
}

// build adds the network to a graph, and returns its loss.
func (t *trainer) build(g *nn.Graph, width int, random *rand.Rand) *gorgonia.Node {
	const embeddingLimit = 0.05
	t.vectors.Width, t.regions.Slots, t.tagLoss.Ends, t.pairLoss.Ends = width, regionCount, tagEnds, pairEnds
	t.wordFeatures.Table = nn.NewTable("word_table", featureRows, featureSize, embeddingLimit, random)
	t.pairFeatures.Table = nn.NewTable("pair_table", featureRows, featureSize, embeddingLimit, random)
	for i, size := range layerSizes(width) {
		t.layers[i] = nn.NewDense("dense", size[0], size[1], random)
	}
	hidden := func(layer int, inputs ...*gorgonia.Node) *gorgonia.Node {
		return g.Apply(&nn.Dropout{Rate: hiddenDropout}, g.Apply(&nn.ReLU{}, g.Apply(t.layers[layer], inputs...)))
	}
	states := hidden(wordLayer, g.Apply(&nn.Dropout{Rate: inputDropout}, g.Input(&t.vectors)), g.Apply(&t.wordFeatures))
	for i := range t.windows {
		t.windows[i].Slots = window
		states = g.Apply(&nn.Sum{}, states, hidden(contextLayer+i, g.Apply(&t.windows[i], states)))
	}
	pairs := hidden(pairLayer, g.Apply(&t.regions, states), g.Apply(&t.pairFeatures))
	return g.Apply(&nn.Sum{}, g.Apply(&t.tagLoss, g.Apply(t.layers[tagLayer], states)), g.Apply(&t.pairLoss, g.Apply(t.layers[relationLayer], pairs)))
}

// adopt copies p, if it has any weights, into the graph. It returns the graph's own.
func (t *trainer) adopt(p parameters) parameters {
	share := func(stored *judge.Floats, param *nn.Param) {
		copy(param.Data, *stored)
		*stored = param.Data
	}
	share(&p.WordTable, t.wordFeatures.Table)
	share(&p.PairTable, t.pairFeatures.Table)
	for i, layer := range t.layers {
		share(&p.Weights[i], layer.Weights)
		share(&p.Biases[i], layer.Bias)
	}
	return p
}

// load gives the graph a batch. With a nil random it hides no features at random.
func (t *trainer) load(batch []*example, random *rand.Rand) {
	words := 0
	for _, e := range batch {
		words += len(e.words)
	}
	t.vectors.Reset(words)
	t.wordFeatures.Reset(words)
	for i := range t.windows {
		t.windows[i].Reset(words)
	}
	// The first pair is blank and teaches nothing, so that no batch is without one.
	t.pairFeatures.Reset(1)
	t.regions.Reset(1)
	t.tagLoss.Targets, t.pairLoss.Targets = t.tagLoss.Targets[:0], append(t.pairLoss.Targets[:0], make([]float32, pairOutputs)...)
	first := 0
	for _, e := range batch {
		t.loadExample(e, first, view{hints: !e.fromRules && (random == nil || random.Float64() >= hiddenHints), random: random})
		first += len(e.words)
	}
}

// loadExample adds an example, whose words start at the row first.
func (t *trainer) loadExample(e *example, first int, v view) {
	for i := range e.words {
		copy(t.vectors.Row(first+i), e.vectors.Row(i))
		for _, row := range e.wordFeatures(i, v) {
			t.wordFeatures.Add(first+i, row, 1)
		}
		for neighbour := max(0, i-reach); neighbour < min(len(e.words), i+reach+1); neighbour++ {
			for k := range t.windows {
				t.windows[k].Add(first+i, neighbour-i+reach, first+neighbour, 1)
			}
		}
	}
	t.tagLoss.Targets = append(t.tagLoss.Targets, e.tags.Data...)
	for _, p := range e.pairs {
		to := len(t.pairLoss.Targets) / pairOutputs
		for slot, region := range e.regions(p.pair) {
			for word := region.start; word < region.end; word++ {
				t.regions.Add(to, slot, first+word, 1/float32(region.end-region.start))
			}
		}
		for _, row := range e.pairFeatures(p.pair, v) {
			t.pairFeatures.Add(to, row, 1)
		}
		t.pairLoss.Targets = append(t.pairLoss.Targets, p.target[:]...)
	}
}

// trained returns parameters that were trained on the examples, starting from p if it has any.
func (p parameters) trained(ctx context.Context, examples []*example, width int, s schedule) (_ parameters, err error) {
	g, err := nn.NewGraph(runtime.GOMAXPROCS(0))
	if err != nil {
		return p, err
	}
	defer func() { err = errors.Join(err, g.Close()) }()
	t, random := new(trainer), rand.New(rand.NewPCG(trainingSeed, 0))
	step, err := g.Backward(t.build(g, width, random))
	if err != nil {
		return p, err
	}
	p, examples = t.adopt(p), slices.Clone(examples)
	optimiser := nn.NewOptimiser(g, nn.OptimiserOptions{WeightDecay: weightDecay, TableRate: tableRate * s.rate})
	steps := s.epochs * roundUp(len(examples), batchSentences) / batchSentences
	left := steps
	for range s.epochs {
		random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for batch := range slices.Chunk(examples, batchSentences) {
			t.load(batch, random)
			if _, err := step(random); err != nil || ctx.Err() != nil {
				return p, errors.Join(err, ctx.Err())
			}
			optimiser.SetRate(s.rate * float64(left) / float64(steps))
			optimiser.Step()
			left--
		}
	}
	return p, nil
}
