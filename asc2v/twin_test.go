package asc2v

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/nn"
)

func TestABatchInTwoHalvesTeachesWhatItDoesWhole(t *testing.T) {
	v := testVocabulary(encode.ASC2V, 5)
	if err := v.Index(); err != nil {
		t.Fatal(err)
	}
	train := func(learn func(*Network, []Example, *rand.Rand) (float64, int, error)) (losses []float64, scores []float32) {
		random := rand.New(rand.NewPCG(1, 2))
		n := must(New(Shape{Fast, 10, 12, 17}, v, slices.Repeat([]float64{1}, len(v.Words)), 0, 2, random))(t)
		defer n.Close()
		optimiser := nn.NewOptimiser(n.Graph(), nn.OptimiserOptions{Rate: 0.02, TableRate: 0.05})
		for _, size := range []int{splitBatch + 1, 7, 2 * splitBatch, splitBatch} {
			loss, targets, err := learn(n, randomExamples(random, slices.Repeat([]int{6}, size)...), rand.New(rand.NewPCG(3, 4)))
			if err != nil || targets != size {
				t.Fatalf("%d targets of %d: %v", targets, size, err)
			}
			optimiser.Step()
			losses = append(losses, loss/float64(size))
		}
		return losses, slices.Clone(must(n.Scores(randomExamples(random, 3, 8)))(t).Data)
	}
	wantLosses, wantScores := train((*Network).learnWhole)
	losses, scores := train((*Network).Learn)
	if !slices.EqualFunc(losses, wantLosses, func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }) || gap(scores, wantScores, 0) > 1e-3 {
		t.Errorf("the losses are %v, want %v, and the scores differ by %g", losses, wantLosses, gap(scores, wantScores, 0))
	}
}
