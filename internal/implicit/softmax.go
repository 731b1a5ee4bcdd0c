package implicit

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// feature is one coordinate of an example.
type feature struct {
	id    int32
	value float32
}

// example is a mention whose class is known.
type example struct {
	features []feature
	class    int
}

// softmax is multinomial logistic regression in which classes share weights: a
// class's score is the sum of those of its outputs, which are its own and one
// for each group that it is in.
type softmax struct {
	outputsOf [][]int
	outputs   int
	// weights has a row of outputs for each feature.
	weights []float32
}

func (s *softmax) row(all []float32, f feature) []float32 {
	return all[int(f.id)*s.outputs:][:s.outputs]
}

// predict fills p with the probability of each class, using scores, of length s.outputs.
func (s *softmax) predict(p, scores []float32, features []feature) {
	clear(scores)
	for _, f := range features {
		kernel.AddScaled(scores, s.row(s.weights, f), f.value)
	}
	for class, outputs := range s.outputsOf {
		p[class] = 0
		for _, o := range outputs {
			p[class] += scores[o]
		}
	}
	kernel.Softmax(p)
}

// The settings of AdaGrad, chosen by cross-validation on training data.
const (
	epochs = 8
	steps  = 64_000 // at most, for a large corpus needs fewer epochs
	rate   = 0.1
	decay  = 0.015
)

// negligible is the gradient below which an output's weights are left alone.
// Most classes are far from most examples, so this saves most of the work.
const negligible = 0.003

// fit minimises the cross-entropy of examples by AdaGrad, with an L2 penalty on
// the weights that each step touches.
func (s *softmax) fit(ctx context.Context, examples []example, random *rand.Rand) error {
	squares := make([]float32, len(s.weights))
	p, gradient := make([]float32, len(s.outputsOf)), make([]float32, s.outputs)
	var moving []int
	for range min(epochs, steps/max(1, len(examples))) {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, i := range random.Perm(len(examples)) {
			e := examples[i]
			s.predict(p, gradient, e.features)
			p[e.class]--
			clear(gradient)
			for class, outputs := range s.outputsOf {
				for _, o := range outputs {
					gradient[o] += p[class]
				}
			}
			moving = moving[:0]
			for o, g := range gradient {
				if g > negligible || g < -negligible {
					moving = append(moving, o)
				}
			}
			for _, f := range e.features {
				weights, sums := s.row(s.weights, f), s.row(squares, f)
				for _, o := range moving {
					g := gradient[o]*f.value + decay*weights[o]
					sums[o] += g * g
					weights[o] -= rate * g / float32(math.Sqrt(float64(sums[o]+1)))
				}
			}
		}
	}
	return nil
}
