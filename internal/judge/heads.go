package judge

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/nn"
)

// The heads' outputs. Each head is a softmax over a run of them.
const (
	praise = iota
	complaint
	other
	describes
	irrealis

	standalone
	fragment

	specific
	generic

	unsafe
	safe

	outputCount
)

// headEnds has where each head's outputs end.
var headEnds = []int{irrealis + 1, fragment + 1, generic + 1, safe + 1}

// answers has a probability for each output. As a target, a head whose probabilities sum
// to w counts w times, so one that is all zeros teaches nothing.
type answers [outputCount]float32

// example is a mention to learn from.
type example struct {
	features
	target answers
}

// The network's size, and how it is trained.
const (
	hiddenSize   = 64
	batchSize    = 128
	dropoutRate  = 0.3
	weightDecay  = 0.3
	trainingSeed = 1
)

// schedule is a number of epochs, over which the learning rate falls linearly from rate.
type schedule struct {
	epochs int
	rate   float64
}

var (
	fromScratch = schedule{epochs: 5, rate: 1e-3}
	fineTuning  = schedule{epochs: 2, rate: 2e-4}
)

// heads are a perceptron with one hidden layer, which all four share. Matrices have one output a row.
type heads struct {
	standardiser
	Hidden     Floats `json:"hidden"`
	HiddenBias Floats `json:"hidden_bias"`
	Output     Floats `json:"output"`
	OutputBias Floats `json:"output_bias"`
}

// params lists the weights in the order of the graph's.
func (h *heads) params() []*Floats {
	return []*Floats{&h.Hidden, &h.HiddenBias, &h.Output, &h.OutputBias}
}

// fits reports whether the weights have the sizes that an encoder of this width needs.
func (h *heads) fits(width int) bool {
	return len(h.Mean) == width && len(h.Scale) == width && len(h.Hidden) == len(h.HiddenBias)*regionCount*width &&
		len(h.HiddenBias) > 0 && len(h.Output) == outputCount*len(h.HiddenBias) && len(h.OutputBias) == outputCount
}

// predict takes the standardised features of one mention, so that no other can change its result.
func (h *heads) predict(input []float32) (a answers) {
	hidden := make([]float32, len(h.HiddenBias))
	multiply(hidden, h.Hidden, input)
	vek32.Add_Inplace(hidden, h.HiddenBias)
	vek32.MaximumNumber_Inplace(hidden, 0)
	multiply(a[:], h.Output, hidden)
	vek32.Add_Inplace(a[:], h.OutputBias)
	start := 0
	for _, end := range headEnds {
		kernel.Softmax(a[start:end])
		start = end
	}
	return a
}

// multiply sets y to matrix·x.
func multiply(y, matrix, x []float32) {
	for i := range y {
		y[i] = vek32.Dot(matrix[i*len(x):][:len(x)], x)
	}
}

// trained returns heads that were trained in Gorgonia, starting from h's weights if it has any.
func (h heads) trained(ctx context.Context, cases []example, s schedule) (_ heads, err error) {
	g, err := nn.NewGraph(runtime.GOMAXPROCS(0))
	if err != nil {
		return h, err
	}
	defer func() { err = errors.Join(err, g.Close()) }()
	random, width := rand.New(rand.NewPCG(trainingSeed, 0)), regionCount*len(h.Mean)
	input, loss := &nn.Input{Width: width}, &nn.CrossEntropy{Ends: headEnds}
	x := g.Apply(&nn.Dropout{Rate: dropoutRate}, g.Input(input))
	x = g.Apply(&nn.ReLU{}, g.Apply(nn.NewDense("hidden", width, hiddenSize, random), x))
	x = g.Apply(nn.NewDense("output", hiddenSize, outputCount, random), g.Apply(&nn.Dropout{Rate: dropoutRate}, x))
	step, err := g.Backward(g.Apply(loss, x))
	if err != nil {
		return h, err
	}
	for i, weights := range h.params() {
		copy(g.Params()[i].Data, *weights)
		*weights = g.Params()[i].Data
	}
	optimiser := nn.NewOptimiser(g, nn.OptimiserOptions{WeightDecay: weightDecay})
	for epoch := range s.epochs {
		optimiser.SetRate(s.rate * float64(s.epochs-epoch) / float64(s.epochs))
		for batch := range slices.Chunk(random.Perm(len(cases)), batchSize) {
			input.Reset(len(batch))
			loss.Targets = loss.Targets[:0]
			for row, i := range batch {
				h.apply(input.Row(row), cases[i].features)
				loss.Targets = append(loss.Targets, cases[i].target[:]...)
			}
			if _, err := step(random); err != nil || ctx.Err() != nil {
				return h, errors.Join(err, ctx.Err())
			}
			optimiser.Step()
		}
	}
	return h, nil
}
