package train

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/seer-toolkit/seer/asc2v"
	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/nn"
)

const (
	// scoreBatch is how many validation sentences are scored at once.
	scoreBatch = 256
	// minValidation is the fewest sentences whose MRR says more than luck does.
	minValidation = 50
	// recallDepth is the k of Recall@k.
	recallDepth = 10
	// averageEvery is how many steps pass between updates of the averaged weights.
	averageEvery = 8
	// averageHaste weights the average towards late steps: that at time t counts
	// as t to the power of averageHaste − 1.
	averageHaste = 4
)

// loop is a network in training.
type loop struct {
	opts      NetworkOptions
	data      *lessons
	network   *asc2v.Network
	optimiser *nn.Optimiser
	// average has the weights that are validated. For the Fast recipe they are a
	// moving average of those that are trained (Polyak & Juditsky 1992).
	average, best *snapshot
	standing
}

// standing is how far a loop has come.
type standing struct {
	Curve     []Epoch `json:"curve"`
	BestEpoch int     `json:"best_epoch"`
	Averaged  int     `json:"averaged"` // how many times
}

func newLoop(data *lessons, opts NetworkOptions) (*loop, error) {
	l := &loop{opts: opts, data: data}
	var err error
	if l.network, err = asc2v.New(opts.Shape, data.vocabulary, data.counts(), *opts.Dropout, opts.Threads, l.random(0)); err != nil {
		return nil, err
	}
	graph := l.network.Graph()
	l.optimiser, l.average, l.best = nn.NewOptimiser(graph, opts.optimiserOptions()), newSnapshot(graph.Params()), newSnapshot(graph.Params())
	return l, nil
}

// random returns an epoch's own generator, so that a checkpoint need keep none.
func (l *loop) random(epoch int) *rand.Rand { return rand.New(rand.NewPCG(l.opts.Seed, uint64(epoch))) }

// run trains until the epochs or the patience are used up.
func (l *loop) run(ctx context.Context) error {
	checkpoint, err := l.openCheckpoint()
	if err != nil {
		return err
	}
	for len(l.Curve) < l.opts.Epochs && len(l.Curve)-l.BestEpoch < l.opts.Patience {
		e := Epoch{Epoch: len(l.Curve) + 1}
		if e.Loss, err = l.learn(ctx, e.Epoch); err != nil {
			return err
		}
		if err := l.judge(ctx, e); err != nil {
			return err
		}
		if err := checkpoint.save(); err != nil {
			return err
		}
		l.report(l.Curve[e.Epoch-1])
	}
	return nil
}

// learn makes one pass over the data, and returns its mean loss.
func (l *loop) learn(ctx context.Context, epoch int) (float64, error) {
	random := l.random(epoch)
	batches := l.data.plan(random)
	var done, total, targets int
	for _, places := range batches {
		total += len(places)
	}
	tell := l.opts.log().Step(fmt.Sprintf("network, epoch %d of at most %d", epoch, l.opts.Epochs), "sentences")
	var sum float64
	for i, places := range batches {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		loss, n, err := l.step(places, random)
		if err != nil {
			return 0, err
		}
		if math.IsNaN(loss) || math.IsInf(loss, 0) {
			return 0, l.diverged(epoch)
		}
		l.updateAverage(len(batches) - 1 - i)
		sum, targets, done = sum+loss, targets+n, done+len(places)
		tell(done, total)
	}
	return sum / float64(targets), nil
}

// step learns from one batch. It returns the summed loss of its targets, and their number.
func (l *loop) step(places []place, random *rand.Rand) (loss float64, targets int, err error) {
	batch := make([]asc2v.Example, len(places))
	for i, p := range places {
		batch[i] = l.data.example(p, random)
	}
	if loss, targets, err = l.network.Learn(batch, random); err == nil {
		l.optimiser.Step()
	}
	return loss, targets, err
}

func (l *loop) diverged(epoch int) error {
	return fmt.Errorf("network, epoch %d: %w, since the weights overflowed; lower the learning rate from %v (the recipe's is %v)",
		epoch, ErrDiverged, l.opts.Rate, defaultSettings(l.opts.Recipe, len(l.data.train)).Rate)
}

// updateAverage follows a step, after which the epoch has some left. The Paper recipe
// validates its last weights, so it has no use for those before.
func (l *loop) updateAverage(left int) {
	switch {
	case l.opts.Recipe == asc2v.Fast && left%averageEvery == 0:
		l.Averaged++
		l.average.moveTowards(averageHaste / (averageHaste - 1 + float32(l.Averaged)))
	case left == 0:
		l.average.moveTowards(1)
	}
}

// judge validates the averaged weights, keeps them if they are the best, and adds
// the epoch to the curve. With too little to validate on, the latest are the best.
func (l *loop) judge(ctx context.Context, e Epoch) error {
	l.average.swap()
	defer l.average.swap()
	var ranks []int
	if err := l.score(ctx, l.data.validation, func(i int, scores []float32) {
		s := &l.data.validation[i]
		ranks = append(ranks, metrics.Rank(scores, int(s.Tokens[s.Slot]-1)))
	}); err != nil {
		return err
	}
	if slices.ContainsFunc(l.network.Graph().Params(), overflowed) { // no loss is computed after an epoch's last step
		return l.diverged(e.Epoch)
	}
	e.MRR, e.Recall = metrics.MRR(ranks), metrics.RecallAt(ranks, recallDepth)
	if l.BestEpoch == 0 || len(ranks) < minValidation || e.MRR > l.Curve[l.BestEpoch-1].MRR {
		l.BestEpoch = e.Epoch
		l.best.moveTowards(1)
	}
	l.Curve = append(l.Curve, e)
	return nil
}

// overflowed reports whether the weights are NaN, or too large to multiply.
func overflowed(p *nn.Param) bool { return !(kernel.Dot(p.Data, p.Data) <= math.MaxFloat32) }

// score calls visit with the network's scores for each of some lessons, in order.
func (l *loop) score(ctx context.Context, all []lesson, visit func(i int, scores []float32)) error {
	done := 0
	for part := range slices.Chunk(all, scoreBatch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		batch := make([]asc2v.Example, len(part))
		for i := range part {
			batch[i].Sentence = part[i].Sentence
		}
		scores, err := l.network.Scores(batch)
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

func (l *loop) report(e Epoch) {
	line := fmt.Sprintf("network, epoch %d: loss %.3f", e.Epoch, e.Loss)
	if len(l.data.validation) > 0 {
		line += fmt.Sprintf(", validation MRR %.3f, Recall@10 %.3f", e.MRR, e.Recall)
	}
	l.opts.log().Printf("%s", line)
}
