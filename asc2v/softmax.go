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

// A batch scores the commonOpinions, and about sampledOpinions of the others beside its own
// targets, so that its time does not grow with the vocabulary. They are variables for the tests.
var commonOpinions, sampledOpinions = 1536, 1024

// softmaxHead is the Fast recipe's head. An opinion's vector is its embedding as a word
// (Press & Wolf 2017), and its bias starts at the log of its frequency.
type softmaxHead struct {
	table *nn.Param
	// shares has each opinion's share of all targets.
	shares  []float64
	vectors *nn.Bag // of the opinions that the batch scores
	softmax *nn.SoftmaxLoss
}

func newSoftmaxHead(v *encode.Vocabulary, counts []float64, table *nn.Param) *softmaxHead {
	counts = counts[1:][:len(v.Polarity)]
	h := &softmaxHead{table, slices.Clone(counts), &nn.Bag{Table: table}, &nn.SoftmaxLoss{Bias: nn.NewParam("opinion_bias", 1, len(counts), 0, nil)}}
	floats.Scale(1/max(1, floats.Sum(counts)), h.shares)
	for k, count := range counts {
		h.softmax.Bias.Data[k] = float32(math.Log1p(count))
		h.vectors.Add(k, int32(k+1), 1)
	}
	return h
}

func (h *softmaxHead) loss(g *nn.Graph, context *gorgonia.Node) *gorgonia.Node {
	return g.Apply(h.softmax, context, g.Apply(h.vectors))
}

func (h *softmaxHead) setTargets(words []int32, random *rand.Rand) {
	h.softmax.Targets = h.softmax.Targets[:0]
	for _, word := range words {
		h.softmax.Targets = append(h.softmax.Targets, word-1)
	}
	if len(h.shares) > commonOpinions+sampledOpinions {
		h.sample(random)
	}
}

// sample makes the loss a sampled softmax (Jean et al. 2015). Each opinion's score is lowered by the
// log of its chance to be in a batch's sample, so that it stands in for those that were left out.
func (h *softmaxHead) sample(random *rand.Rand) {
	s, stride := h.softmax, (len(h.shares)-commonOpinions+sampledOpinions-1)/sampledOpinions
	s.Sample, s.Offsets = append(s.Sample[:0], s.Targets...), s.Offsets[:0]
	for k := range commonOpinions {
		s.Sample = append(s.Sample, int32(k))
	}
	for k := commonOpinions + random.IntN(stride); k < len(h.shares); k += stride {
		s.Sample = append(s.Sample, int32(k))
	}
	slices.Sort(s.Sample)
	s.Sample = slices.Compact(s.Sample)
	h.vectors.Reset(len(s.Sample))
	for row, k := range s.Sample {
		missed := 0.0
		if int(k) >= commonOpinions {
			missed = (1 - 1/float64(stride)) * math.Exp(-float64(len(s.Targets))*h.shares[k])
		}
		s.Offsets = append(s.Offsets, float32(-math.Log1p(-missed)))
		h.vectors.Add(row, k+1, 1)
	}
	for i, k := range s.Targets {
		row, _ := slices.BinarySearch(s.Sample, k)
		s.Targets[i] = int32(row)
	}
}

func (h *softmaxHead) opinions() (vectors, bias nn.Matrix) {
	width := h.table.Cols
	return nn.Matrix{Rows: len(h.shares), Cols: width, Data: h.table.Data[width:][:len(h.shares)*width]}, h.softmax.Bias.Matrix
}
