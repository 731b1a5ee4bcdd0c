package generate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/seer-toolkit/seer/nn"
)

// fit trains with AdamW, and leaves the network with the weights of its best epoch.
func (g *Generator) fit(ctx context.Context, random *rand.Rand, progress func(done, total int)) error {
	s, train, params := g.settings, g.data.train, g.network.graph.Params()
	optimiser, best, seen := g.network.optimiser(s), make([][]float32, len(params)), 0
	for epoch := 1; epoch <= s.Epochs; epoch++ {
		random.Shuffle(len(train), func(i, j int) { train[i], train[j] = train[j], train[i] })
		for batch := range slices.Chunk(train, s.Batch) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if _, err := g.network.run(g.network.learn, forgetIDs(batch, s.IDDropout, random), random); err != nil {
				return err
			}
			rate := s.Rate * (1 - float64(seen)/float64(s.Epochs*len(train)))
			optimiser.SetRate(rate)
			optimiser.SetTableRate(rate)
			optimiser.Step()
			seen += len(batch)
			progress(seen, s.Epochs*len(train))
		}
		perplexity, err := g.network.perplexity(g.data.validation, s.Batch)
		if err != nil {
			return err
		}
		if epoch == 1 || perplexity <= g.Summary.Perplexity {
			g.Summary.Epoch, g.Summary.Perplexity = epoch, perplexity
			for i, p := range params {
				best[i] = append(best[i][:0], p.Data...)
			}
		}
	}
	for i, p := range params {
		copy(p.Data, best[i])
	}
	return nil
}

func (n *network) optimiser(s Settings) *nn.Optimiser {
	return nn.NewOptimiser(n.graph, nn.OptimiserOptions{Rate: s.Rate, TableRate: s.Rate, WeightDecay: s.WeightDecay})
}

// forgetIDs returns a copy of a batch in which a share of the attributes are unknown.
func forgetIDs(batch []example, share float64, random *rand.Rand) []example {
	batch = slices.Clone(batch)
	for i := range batch {
		batch[i].Attributes = slices.Clone(batch[i].Attributes)
		for place := range batch[i].Attributes {
			if random.Float64() < share {
				batch[i].Attributes[place] = int32(place)
			}
		}
	}
	return batch
}

// run returns the summed loss of a batch by one of the network's programs. Dropout is off if random is nil.
func (n *network) run(program nn.Program, batch []example, random *rand.Rand) (float64, error) {
	prompts := make([]prompt, len(batch))
	for i, e := range batch {
		prompts[i] = e.prompt
	}
	n.reset(prompts)
	for i, e := range batch {
		n.read(i, boundary, e.Tokens[:len(e.Tokens)-1])
		n.softmax.Targets = append(n.softmax.Targets, e.Tokens...)
	}
	loss, err := program(random)
	if err != nil {
		return 0, err
	}
	return float64(loss.Data[0]), nil
}

// perplexity returns e to the mean loss of the examples' tokens, or 0 if there are none.
func (n *network) perplexity(examples []example, batchSize int) (float64, error) {
	if len(examples) == 0 {
		return 0, nil
	}
	total, tokens := 0.0, 0
	for batch := range slices.Chunk(examples, batchSize) {
		loss, err := n.run(n.loss, batch, nil)
		if err != nil {
			return 0, err
		}
		total, tokens = total+loss, tokens+len(n.softmax.Targets)
	}
	return math.Exp(total / float64(tokens)), nil
}
