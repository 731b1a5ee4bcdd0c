package asc2v

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/nn"
)

// With nothing to tell the sentences apart, the best that a softmax can do is each opinion's share.
func TestASampledSoftmaxLearnsTheSharesOfRareOpinions(t *testing.T) {
	defer func(common, sampled int) { commonOpinions, sampledOpinions = common, sampled }(commonOpinions, sampledOpinions)
	commonOpinions, sampledOpinions = 8, 24
	const opinions = 200
	v := &encode.Vocabulary{Words: names("w", opinions+1), Polarity: make([]int8, opinions), Aspects: names("a", 2), Context: encode.C2V, Window: 1}
	counts, targets := make([]float64, opinions+1), []int32{}
	for word := 1; word <= opinions; word++ { // by Zipf's law
		counts[word] = float64(1000 / word)
		targets = append(targets, slices.Repeat([]int32{int32(word)}, 1000/word)...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	n := must(New(Shape{Fast, 4, 4, 4}, v, counts, 0, 1, random))(t)
	defer n.Close()
	clear(n.head.(*softmaxHead).softmax.Bias.Data)
	optimiser, batch := nn.NewOptimiser(n.Graph(), nn.OptimiserOptions{Rate: 0.01}), make([]Example, 16)
	for range 1500 {
		for i := range batch {
			batch[i].Tokens = []int32{targets[random.IntN(len(targets))]}
		}
		if _, _, err := n.Learn(batch, random); err != nil {
			t.Fatal(err)
		}
		optimiser.Step()
	}
	learnt := must(n.Scores(batch[:1]))(t).Data
	kernel.Softmax(learnt)
	for _, band := range [][2]int{{0, 8}, {8, 50}, {50, opinions}} {
		var got, want float64
		for k := band[0]; k < band[1]; k++ {
			got, want = got+float64(learnt[k]), want+counts[k+1]/float64(len(targets))
		}
		if math.Abs(got-want) > 0.04 {
			t.Errorf("the opinions %v have a probability of %.3f, and a share of %.3f", band, got, want)
		}
	}
}
