// Package pairs trains the two models of sentence pairs that can give δ: the shortcut-stacked
// encoder SSE (Nie & Bansal 2017) and ESIM (Chen et al. 2017). Each gives the probability that
// one sentence represents another, and δ is 1 less that. They are trained in Gorgonia and
// exported as ONNX, which infer runs. docs/pairs.md describes them.
package pairs

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/progress"
	"github.com/seer-toolkit/seer/nn"
)

// The kinds of model, by the names of their δ.
const (
	SSE  = "sse"
	ESIM = "esim"
)

// Kinds lists them.
var Kinds = []string{SSE, ESIM}

// How a model is trained.
const (
	batchPairs = 48
	epochs     = 20
	// maxSteps bounds the time, however many examples there are.
	maxSteps = 1500
)

// tuned has each kind's first learning rates, and the largest first weight of its word vectors.
// They were chosen on validation reviews.
var tuned = map[string]struct{ rate, tableRate, embeddingLimit float64 }{SSE: {0.003, 0.03, 0.2}, ESIM: {0.006, 0.06, 0.5}}

// Job is the training of some pair models.
type Job struct {
	Kinds []string
	// Examples are nil until the caller makes them of the reviews, unless a file gave them.
	Examples *Examples
	Seed     uint64
	Log      *progress.Log
}

// NewJob checks the names of some kinds, which may be none, and reads the file of labelled pairs unless that is "".
func NewJob(kinds []string, file string, seed uint64, log *progress.Log) (j *Job, err error) {
	for _, kind := range kinds {
		if !slices.Contains(Kinds, kind) {
			return nil, fmt.Errorf("delta %q is not one of %s, which are the ones that need training", kind, strings.Join(Kinds, ", "))
		}
	}
	j = &Job{Kinds: slices.Compact(slices.Sorted(slices.Values(kinds))), Seed: seed, Log: log}
	if file != "" && len(kinds) == 0 {
		return nil, errors.New("labelled pairs train a pair model; name one with --delta sse or --delta esim")
	} else if file != "" {
		j.Examples, err = read(file)
	}
	return j, err
}

// Run trains each model to read the words of a network's vocabulary file, and returns their ONNX files by kind.
func (j *Job) Run(ctx context.Context, vocabulary []byte) (files map[string][]byte, err error) {
	tables, err := infer.ReadTables(vocabulary)
	if err != nil {
		return nil, err
	}
	files = map[string][]byte{}
	for _, kind := range j.Kinds {
		if files[kind], err = j.train(ctx, kind, &tables.Vocabulary); err != nil {
			return nil, fmt.Errorf("training %s: %w", kind, err)
		}
	}
	return files, nil
}

// RunOn is Run for a trained model. Without Examples it learns from the model's train reviews.
func (j *Job) RunOn(ctx context.Context, model *bundle.Bundle) (_ map[string][]byte, err error) {
	if j.Examples == nil {
		if j.Examples, err = fromModel(model, j.Seed); err != nil {
			return nil, err
		}
	}
	return j.Run(ctx, model.Bytes(bundle.Vocabulary))
}

// Missing reports whether a δ needs a pair model that a model lacks.
func Missing(model *bundle.Bundle, delta string) bool {
	return slices.Contains(Kinds, delta) && model.PairModel(delta) == nil
}

// Supply trains the pair model of a δ, if that is Missing.
// It lasts until the model is closed. The folder does not change.
func Supply(ctx context.Context, model *bundle.Bundle, delta string, seed uint64, log *progress.Log) error {
	if !Missing(model, delta) {
		return nil
	}
	log.Printf("the model lacks %s, so it is trained now for this run alone; `seer update --model %s --delta %[1]s` would store it",
		delta, filepath.Dir(model.Path(bundle.Network)))
	files, err := (&Job{Kinds: []string{delta}, Seed: seed, Log: log}).RunOn(ctx, model)
	if err == nil {
		model.SupplyPairModel(delta, files[delta])
	}
	return err
}

func (j *Job) train(ctx context.Context, kind string, vocabulary *encode.Vocabulary) (_ []byte, err error) {
	t, err := newTrainer(kind, j.Examples, vocabulary, j.Seed, runtime.GOMAXPROCS(0))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, t.graph.Close()) }()
	if err := t.fit(ctx, j.Log); err != nil {
		return nil, err
	}
	return t.export()
}

// trainer is a network with its examples and its optimiser.
type trainer struct {
	network
	examples  *Examples
	sentences [][]int32
	random    *rand.Rand
	graph     *nn.Graph
	// logits computes the network's output, and gradients those of its loss.
	logits, gradients nn.Program
	optimiser         *nn.Optimiser
}

// newTrainer returns a trainer whose graph must be closed.
func newTrainer(kind string, examples *Examples, vocabulary *encode.Vocabulary, seed uint64, threads int) (t *trainer, err error) {
	t = &trainer{network: network{kind: kind}, examples: examples, random: rand.New(rand.NewPCG(seed, 0))}
	for _, text := range examples.texts {
		t.sentences = append(t.sentences, encode.PairWords(vocabulary, text))
	}
	if t.graph, err = nn.NewGraph(threads); err != nil {
		return nil, err
	}
	logits := t.build(t.graph, len(vocabulary.Words), t.random)
	if t.logits, err = t.graph.Forward(logits); err == nil {
		t.gradients, err = t.graph.Backward(t.graph.Apply(&t.loss, logits))
	}
	if err != nil {
		return nil, errors.Join(err, t.graph.Close())
	}
	t.optimiser = nn.NewOptimiser(t.graph, nn.OptimiserOptions{Rate: tuned[kind].rate, TableRate: tuned[kind].tableRate})
	return t, nil
}

// fit takes all the steps, at learning rates that fall linearly to 0.
func (t *trainer) fit(ctx context.Context, log *progress.Log) error {
	steps, report := min(maxSteps, 1+epochs*t.examples.size/batchPairs), log.Step("training "+t.kind, "batches")
	for step := range steps {
		left := float64(steps-step) / float64(steps)
		t.optimiser.SetRate(tuned[t.kind].rate * left)
		t.optimiser.SetTableRate(tuned[t.kind].tableRate * left)
		if err := errors.Join(t.step(t.drawBatch()), ctx.Err()); err != nil {
			return err
		}
		report(step+1, steps)
	}
	words := slices.Concat(t.sentences...)
	total := len(words)
	known := len(slices.DeleteFunc(words, func(id int32) bool { return id == encode.Unknown }))
	log.Printf("%s: trained on %d pairs drawn from %d sentences; the vocabulary has %d%% of their words", t.kind, steps*batchPairs, len(t.sentences), 100*known/total)
	return nil
}

func (t *trainer) drawBatch() (batch []pair) {
	for len(batch) < batchPairs {
		batch = t.examples.draw(batch, t.random)
	}
	return batch
}

func (t *trainer) step(batch []pair) error {
	t.load(t.sentences, batch)
	_, err := t.gradients(t.random)
	t.optimiser.Step()
	return err
}
