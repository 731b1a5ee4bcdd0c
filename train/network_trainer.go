package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/seer-toolkit/seer/asc2v"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/nn"
)

const (
	// scoreBatch is how many validation sentences are scored at once.
	scoreBatch = 256
	// minValidation is the fewest sentences whose MRR is reliable enough to choose an epoch.
	minValidation = 50
	// recallDepth is the k of Recall@k.
	recallDepth = 10
	// averageEvery is how many steps pass between updates of the averaged weights.
	averageEvery = 8
	// averagingPower favours late steps: in the average, the weights at time t count in
	// proportion to t to the power of averagingPower − 1.
	averagingPower = 4
)

// trainer is a network in training.
type trainer struct {
	opts      NetworkOptions
	data      *dataset
	network   *asc2v.Network
	optimiser *nn.Optimiser
	// average has the weights that are validated. For the Fast recipe they are a
	// moving average of those that are trained (Polyak & Juditsky 1992).
	average, best *snapshot
	trainerState
}

// trainerState is a trainer's progress, as a checkpoint records it.
type trainerState struct {
	Curve     []Epoch `json:"curve"`
	BestEpoch int     `json:"best_epoch"`
	Averaged  int     `json:"averaged"` // updates of the average so far
}

func newTrainer(data *dataset, opts NetworkOptions) (*trainer, error) {
	tr := &trainer{opts: opts, data: data}
	var err error
	if tr.network, err = asc2v.New(opts.Shape, data.vocabulary, data.counts(), *opts.Dropout, opts.Threads, tr.random(0)); err != nil {
		return nil, err
	}
	if opts.Recipe == asc2v.Fast {
		if err := tr.network.ShareByFeatures(wordVectors(opts.Encoder)); err != nil {
			return nil, errors.Join(err, tr.network.Close())
		}
	}
	graph := tr.network.Graph()
	tr.optimiser, tr.average, tr.best = nn.NewOptimiser(graph, opts.optimiserOptions()), newSnapshot(graph.Params()), newSnapshot(graph.Params())
	return tr, nil
}

// wordVectors returns a function that gives the mean input embedding of a name's subwords,
// or nil without an encoder. Running the encoder's layers on a lone word adds nothing to those.
func wordVectors(encoder *infer.Encoder) func(name string) []float32 {
	if encoder == nil {
		return nil
	}
	return func(name string) []float32 {
		text := corpus.Spoken(name)
		return encoder.Lookup(text).Span(0, len(text))
	}
}

// random returns an epoch's own generator, so that a checkpoint need not save one.
func (tr *trainer) random(epoch int) *rand.Rand {
	return rand.New(rand.NewPCG(tr.opts.Seed, uint64(epoch)))
}

// run trains until the epochs or the patience are used up.
func (tr *trainer) run(ctx context.Context) error {
	checkpoint, err := tr.openCheckpoint()
	if err != nil {
		return err
	}
	for len(tr.Curve) < tr.opts.Epochs && len(tr.Curve)-tr.BestEpoch < tr.opts.Patience {
		e := Epoch{Epoch: len(tr.Curve) + 1}
		if e.Loss, err = tr.runEpoch(ctx, e.Epoch); err != nil {
			return err
		}
		if err := tr.validate(ctx, e); err != nil {
			return err
		}
		if err := checkpoint.save(); err != nil {
			return fmt.Errorf("writing the checkpoint: %w", err)
		}
		if err := tr.report(tr.Curve[e.Epoch-1]); err != nil {
			if ctx.Err() == nil {
				err = errors.Join(err, checkpoint.remove())
			}
			return err
		}
	}
	return nil
}

// runEpoch makes one pass over the next shard of the data, and returns its mean loss.
func (tr *trainer) runEpoch(ctx context.Context, epoch int) (float64, error) {
	if err := tr.data.loadShard(ctx, (epoch-1)%tr.data.shards); err != nil {
		return 0, err
	}
	random := tr.random(epoch)
	batches := tr.data.epochBatches(random)
	var done, total, targets int
	for _, positions := range batches {
		total += len(positions)
	}
	reportProgress := tr.opts.log().Step(fmt.Sprintf("network, epoch %d of at most %d", epoch, tr.opts.Epochs), "sentences")
	var sum float64
	for i, positions := range batches {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		loss, n, err := tr.step(positions, random)
		if err != nil {
			return 0, err
		}
		if math.IsNaN(loss) || math.IsInf(loss, 0) {
			return 0, tr.diverged(epoch)
		}
		tr.updateAverage(len(batches) - 1 - i)
		sum, targets, done = sum+loss, targets+n, done+len(positions)
		reportProgress(done, total)
	}
	return sum / float64(targets), nil
}

// step learns from one batch. It returns the summed loss of its targets, and their number.
func (tr *trainer) step(positions []position, random *rand.Rand) (loss float64, targets int, err error) {
	batch := make([]asc2v.Example, len(positions))
	for i, p := range positions {
		batch[i] = tr.data.augment(p, random)
	}
	if loss, targets, err = tr.network.Learn(batch, random); err == nil {
		tr.optimiser.Step()
	}
	return loss, targets, err
}

func (tr *trainer) diverged(epoch int) error {
	return fmt.Errorf("network, epoch %d: %w, since the weights overflowed; lower the learning rate from %v (the recipe's is %v)",
		epoch, ErrDiverged, tr.opts.Rate, defaultSettings(tr.opts.Recipe, tr.data.sentences/tr.data.shards, tr.opts.Batch).Rate)
}

// updateAverage is called after each step, with the steps left in the epoch. The Paper
// recipe does not average, so it only copies the epoch's last weights.
func (tr *trainer) updateAverage(left int) {
	switch {
	case tr.opts.Recipe == asc2v.Fast && left%averageEvery == 0:
		tr.Averaged++
		tr.average.moveTowards(averagingPower / (averagingPower - 1 + float32(tr.Averaged)))
	case left == 0:
		tr.average.moveTowards(1)
	}
}

// validate scores the averaged weights, keeps them if they are the best, and adds
// the epoch to the curve. With too little to validate on, the latest are the best.
func (tr *trainer) validate(ctx context.Context, e Epoch) error {
	tr.average.swap()
	defer tr.average.swap()
	var ranks []int
	if err := tr.score(ctx, tr.data.validation, func(i int, scores []float32) {
		s := &tr.data.validation[i]
		ranks = append(ranks, metrics.Rank(scores, int(s.Tokens[s.Slot]-1)))
	}); err != nil {
		return err
	}
	if slices.ContainsFunc(tr.network.Graph().Params(), overflowed) { // no loss is computed after an epoch's last step
		return tr.diverged(e.Epoch)
	}
	e.MRR, e.Recall = metrics.MRR(ranks), metrics.RecallAt(ranks, recallDepth)
	if tr.BestEpoch == 0 || len(ranks) < minValidation || e.MRR > tr.Curve[tr.BestEpoch-1].MRR {
		tr.BestEpoch = e.Epoch
		tr.best.moveTowards(1)
	}
	tr.Curve = append(tr.Curve, e)
	return nil
}

// overflowed reports whether the weights are NaN, or too large to multiply.
func overflowed(p *nn.Param) bool { return !(kernel.Dot(p.Data, p.Data) <= math.MaxFloat32) }

// score calls visit with the network's scores for each of some examples, in order.
func (tr *trainer) score(ctx context.Context, all []example, visit func(i int, scores []float32)) error {
	done := 0
	for part := range slices.Chunk(all, scoreBatch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		batch := make([]asc2v.Example, len(part))
		for i := range part {
			batch[i].Sentence = part[i].Sentence
		}
		scores, err := tr.network.Scores(batch)
		if err != nil {
			return err
		}
		for i := range part {
			visit(done+i, scores.Row(i))
		}
		done += len(part)
	}
	return nil
}

// report logs an epoch, and gives it to OnEpoch.
func (tr *trainer) report(e Epoch) error {
	line := fmt.Sprintf("network, epoch %d: loss %.3f", e.Epoch, e.Loss)
	if len(tr.data.validation) > 0 {
		line += fmt.Sprintf(", validation MRR %.3f, Recall@10 %.3f", e.MRR, e.Recall)
	}
	tr.opts.log().Printf("%s", line)
	if tr.opts.OnEpoch == nil {
		return nil
	}
	return tr.opts.OnEpoch(e)
}
