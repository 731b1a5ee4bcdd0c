package models

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/seer-toolkit/seer/internal/kernel"
)

const (
	hidden = 32
	// A batch of examples is a matrix with a row of this length for each, for kernel.Product.
	rowLength = (allFeatures + kernel.BlockRows - 1) / kernel.BlockRows * kernel.BlockRows

	networkEpochs = 6
	networkBatch  = 512
	// AdamW's settings. The rate falls linearly to zero.
	networkRate, networkDecay = 5e-3, 0.2
)

// network is a perceptron with one hidden layer of ReLUs. It corrects the regression's
// log odds for interactions, such as how much a history counts given its length,
// and which aspects follow the rating. The constant feature serves as its bias.
type network struct {
	// weights has a row of hidden numbers for each feature, and then the output's row.
	weights [(rowLength + 1) * hidden]float32
}

func (n *network) output() []float32 { return n.weights[rowLength*hidden:] }

// forward leaves the hidden units of a batch in units, and its results in dst,
// whose length is a multiple of kernel.BlockRows.
func (n *network) forward(dst, units, batch []float32) {
	kernel.Product(units, batch, n.weights[:], len(dst), allFeatures, hidden, rowLength, 1)
	for k, unit := range units[:len(dst)*hidden] {
		bits := math.Float32bits(unit) // a branch on the sign would be mispredicted half the time
		units[k] = math.Float32frombits(bits &^ uint32(int32(bits)>>31))
	}
	for k := range dst {
		dst[k] = kernel.Dot(n.output(), units[k*hidden:])
	}
}

// fitNetwork minimises the log loss of offsets plus the network's output. Each example
// has allFeatures features.
func fitNetwork(ctx context.Context, examples *regression, offsets []float32, seed uint64) (*network, error) {
	rng, n := rand.New(rand.NewPCG(seed, 0)), new(network)
	for k := range allFeatures * hidden {
		n.weights[k] = float32((2*rng.Float64() - 1) / math.Sqrt(allFeatures))
	}
	shift, scale := standardise(examples)
	var gradient, mean, square network
	batch, units := make([]float32, networkBatch*rowLength), make([]float32, networkBatch*hidden)
	var results [networkBatch]float32
	order := rng.Perm(len(offsets))
	perEpoch := len(order) / networkBatch
	for step := range networkEpochs * perEpoch {
		if step%perEpoch == 0 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			rng.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		}
		drawn := order[step%perEpoch*networkBatch:][:networkBatch]
		for k, c := range drawn {
			copy(batch[k*rowLength:], examples.features[c*allFeatures:][:allFeatures])
		}
		for k := range drawn {
			x := (*features)(batch[k*rowLength:])
			for f := range x {
				x[f] = (x[f] - shift[f]) * scale[f]
			}
		}
		n.forward(results[:], units, batch)
		for k, c := range drawn {
			if results[k] = float32(sigmoid(float64(offsets[c] + results[k]))); examples.positive[c] {
				results[k]--
			}
		}
		n.backward(&gradient, results[:], units, batch)
		rate := networkRate * (1 - float64(step)/float64(networkEpochs*perEpoch))
		update := kernel.Adam{Beta1: 0.9, Beta2: 0.999}.Step(step+1, rate, rate*networkDecay)
		update.Apply(n.weights[:], gradient.weights[:], mean.weights[:], square.weights[:])
	}
	for f := 1; f < allFeatures; f++ { // fold the standardisation into the weights
		for h := range hidden {
			n.weights[f*hidden+h] *= scale[f]
			n.weights[h] -= shift[f] * n.weights[f*hidden+h]
		}
	}
	return n, nil
}

// standardise returns the shift and then the scale that give each feature but
// the constant a mean of 0 and a variance of 1.
func standardise(examples *regression) (shift, scale features) {
	var sums, squares [allFeatures]float64
	for k, x := range examples.features {
		sums[k%allFeatures] += float64(x)
		squares[k%allFeatures] += float64(x) * float64(x)
	}
	const leastVariance = 1e-4 // a feature that hardly varies is not blown up
	n := float64(len(examples.positive))
	for f := range shift {
		mean := sums[f] / n
		shift[f], scale[f] = float32(mean), float32(1/math.Sqrt(max(squares[f]/n-mean*mean, leastVariance)))
	}
	shift[0], scale[0] = 0, 1
	return shift, scale
}

// backward sets gradient from slopes, the loss's derivatives by a batch's outputs.
// It overwrites units.
func (n *network) backward(gradient *network, slopes, units, batch []float32) {
	clear(gradient.output())
	for k, slope := range slopes {
		own := units[k*hidden:][:hidden]
		kernel.Axpy(gradient.output(), slope, own)
		for h, weight := range n.output() {
			active := uint32(-int32(math.Float32bits(own[h])) >> 31) // all ones if above zero
			own[h] = math.Float32frombits(math.Float32bits(slope*weight) & active)
		}
	}
	kernel.Product(gradient.weights[:], batch, units, rowLength, len(slopes), hidden, 1, rowLength)
}
