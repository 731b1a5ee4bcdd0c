package asc2v

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gorgonia.org/gorgonia"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/nn"
)

// The paper's negative sampling: how many words for each target, and the power of
// their frequency by which they are drawn.
const (
	negatives     = 10
	negativePower = 0.75
)

// sampledHead is the Paper recipe's head: negative sampling.
type sampledHead struct {
	sampled    *nn.SampledLoss
	cumulative []float64 // running sum of the words' sampling weights
	count      int       // of opinions
}

func newSampledHead(v *encode.Vocabulary, counts []float64, width int) *sampledHead {
	weights := make([]float64, len(counts))
	for word, count := range counts {
		weights[word] = math.Pow(count, negativePower)
	}
	table := nn.NewTable("targets", len(counts), width, 0, nil)
	return &sampledHead{&nn.SampledLoss{Table: table}, floats.CumSum(weights, weights), len(v.Polarity)}
}

func (h *sampledHead) loss(g *nn.Graph, context *gorgonia.Node) *gorgonia.Node {
	return g.Apply(h.sampled, context)
}

func (h *sampledHead) setTargets(words []int32, random *rand.Rand) {
	samples, total := h.sampled.Samples[:0], h.cumulative[len(h.cumulative)-1]
	for _, word := range words {
		samples = append(samples, word)
		for range negatives {
			drawn, _ := slices.BinarySearch(h.cumulative, random.Float64()*total)
			samples = append(samples, int32(drawn))
		}
	}
	h.sampled.Samples = samples
}

func (h *sampledHead) opinions() (vectors, bias nn.Matrix) {
	table := h.sampled.Table
	vectors = nn.NewMatrix(h.count, table.Cols)
	copy(vectors.Data, table.Data[table.Cols:])
	normalise(vectors)
	return vectors, nn.NewMatrix(1, h.count)
}
