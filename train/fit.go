package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/aspects/proscons"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/mentionfile"
	"github.com/seer-toolkit/seer/internal/ort"
	"github.com/seer-toolkit/seer/internal/pairs"
	"github.com/seer-toolkit/seer/internal/progress"
	"github.com/seer-toolkit/seer/models"
)

// Options says how to fit a category. The zero Options are the defaults.
type Options struct {
	// Seed and Log take the place of those in the stages' own options.
	Seed uint64
	// Log, unless nil, gets notices and progress as lines of text.
	Log io.Writer

	// Input says how to read the reviews.
	Input corpus.Options
	// Loaded, unless nil, is shown the reviews once they are read, before training starts.
	Loaded func(*corpus.Input)
	// Items, unless empty, names a file of items' titles. ItemColumns names its "item"
	// and "title" columns, where they have no usual name.
	Items       string
	ItemColumns corpus.Columns
	// Previous, unless empty, names the model folder that this one is made from, as through
	// Network.Init. The new model is no more readable than that one. What was forgotten or
	// hidden there stays so, as it does for a model that is replaced.
	Previous string

	// Extract has the encoder, which takes the place of the Network's own. With none, everything runs on the rules.
	Extract extract.Options
	// AspectShare, unless 0, keeps only the most mentioned aspects that together
	// have this share of the mentions. It is 0.9 in the paper.
	AspectShare float64
	// ProsCons, unless nil, keeps only the aspects that it accepts.
	ProsCons  *proscons.Classifier
	Sentiment models.Options
	Hierarchy hierarchy.Options
	Network   NetworkOptions
	// Deltas names the pair models to train, of "sse" and "esim". They learn from the train reviews or,
	// unless Pairs is empty, from that file of labelled pairs.
	Deltas []string
	Pairs  string
	// Settings holds whatever else the manifest is to record, by name.
	Settings map[string]any
}

// fit is the state of one run of Fit.
type fit struct {
	Options
	log      *progress.Log
	draft    *bundle.Draft
	in       *corpus.Input
	removals *bundle.Removals
	model    bundle.Contents
	pairs    *pairs.Job

	// mentions holds those that name an aspect, unattached those that do not, and
	// implied those of the unattached that were given one.
	mentions, unattached, implied *mentionfile.File
	// trainCounts has the number of train mentions of each aspect.
	trainCounts map[string]int
	scorable    func(corpus.Mention) bool
	// sentiment is fitted to the train reviews. view is that of the fit under way.
	sentiment *models.Fitted
	view      bundle.View
}

func (f *fit) data() stored { return stored{f.in.Reviews, f.mentions, f.scorable} }

// Fit learns a category from the reviews, the profile or the extraction in the files at paths,
// and writes the model folder dir. The folder changes in one step, or not at all.
//
// Texts and mentions wait in temporary files, so memory grows only by a record for
// each review, user and item.
//
// Only the sentiment model that explanations use sees the validation and test
// reviews. If the network's loss stops being a number, the error wraps ErrDiverged,
// and the best network until then is written unless that would replace a model.
func Fit(ctx context.Context, paths []string, dir string, opts Options) (err error) {
	draft, err := bundle.Create(dir, slices.Concat(paths, []string{opts.Previous, opts.Pairs, opts.Items, opts.Sentiment.Import})...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, draft.Close()) }()
	// The network is trained last, so what would stop it is checked first.
	if err := opts.Network.Check(); err != nil {
		return err
	}
	if _, err := ort.Load(opts.Network.Runtime); err != nil {
		return err
	}
	f := &fit{Options: opts, log: progress.New(opts.Log), draft: draft}
	for _, file := range []**mentionfile.File{&f.mentions, &f.unattached, &f.implied} {
		if *file, err = mentionfile.New(); err != nil {
			return err
		}
		defer func() { _ = (*file).Close() }() // nothing of it is kept
	}
	f.Input.Progress, f.Input.OnMention = f.log.Step("reading", "rows"), f.mentions.Add
	if f.pairs, err = pairs.NewJob(f.Deltas, f.Pairs, f.Seed, f.log); err != nil {
		return err
	}
	if err := f.inheritRemovals(dir); err != nil {
		return err
	}
	if f.in, err = corpus.Load(ctx, paths, f.Input); err != nil {
		return err
	}
	defer f.in.Close()
	for _, line := range f.in.Summary.Lines() {
		f.log.Printf("%s", line)
	}
	if f.warnOfLosses(dir); f.Loaded != nil {
		f.Loaded(f.in)
	}
	return f.run(ctx, dir)
}

// FitReader is Fit for the reviews or the profile that r holds. Only its owner
// can read a new folder.
func FitReader(ctx context.Context, r io.Reader, dir string, opts Options) error {
	opts.Input.Stdin = r
	return Fit(ctx, []string{"-"}, dir, opts)
}

func (f *fit) run(ctx context.Context, dir string) error {
	f.model = bundle.Contents{
		Seed:     f.Seed,
		Settings: map[string]any{"aspect_share": cmp.Or(f.AspectShare, 1)}, Metrics: map[string]any{"input": f.in.Summary},
		Parts: bundle.Parts{Removals: f.removals},
	}
	maps.Copy(f.model.Settings, f.Settings)
	if err := f.inTurn(ctx, f.readTitles, f.followExtraction, f.findMentions, f.organiseAspects); err != nil {
		return err
	}
	// Writing the reviews takes one core, as does much of the fitting, so they run together.
	// Only one can show its progress, which is the fitting while that lasts.
	var fitted atomic.Bool
	var diverged error
	report := f.log.Step("writing the model", "rows")
	reviews := &bundle.Reviews{Reviews: f.in.Reviews, ByTime: f.in.ByTime, Mentions: f.mentions, Implied: f.implied, Progress: func(done, total int) {
		if fitted.Load() {
			report(done, total)
		}
	}}
	if !f.in.Profile {
		reviews.Texts = f.texts
	}
	err := together(ctx, func(ctx context.Context) error { return f.draft.WriteReviews(ctx, reviews) }, func(ctx context.Context) error {
		defer fitted.Store(true)
		return f.inTurn(ctx, f.tallyAspects, f.fitSentiment, func(ctx context.Context) error {
			if diverged = f.fitNetwork(ctx); f.model.Network == nil {
				return diverged
			}
			return nil
		}, f.fitPairs, f.refitSentiment)
	})
	if err != nil {
		return err
	}
	if err := f.draft.Commit(ctx, &f.model); err != nil || diverged == nil {
		return errors.Join(diverged, err)
	}
	return fmt.Errorf("%w\n%s has the best model until then", diverged, dir)
}

// stage is a step of the fit.
type stage = func(context.Context) error

// inTurn runs stages until one fails, or could not read all the mentions.
func (f *fit) inTurn(ctx context.Context, stages ...stage) error {
	for _, run := range stages {
		err := run(ctx)
		if err = cmp.Or(f.mentions.Err(), f.unattached.Err(), f.implied.Err(), err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// together runs stages at once. The first to fail stops the others.
func together(ctx context.Context, stages ...stage) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, run := range stages {
		group.Go(func() error { return run(ctx) })
	}
	return group.Wait()
}

func (f *fit) fitNetwork(ctx context.Context) error {
	f.Network.Seed, f.Network.Log, f.Network.Checkpoints, f.Network.Encoder = f.Seed, f.log, f.draft.Checkpoints(), f.Extract.Encoder
	trained, err := trainNetwork(ctx, f.data(), f.sentiment.Z, f.Network)
	if trained != nil && err != nil && f.draft.Replaces() {
		return fmt.Errorf("%w\nthe older model is kept; to replace it by this run's best, add --resume --epochs %d", err, len(trained.Curve))
	}
	if trained != nil {
		f.model.Network, f.model.Vocabulary = trained.ONNX, trained.Vocabulary
		f.model.Settings["network"], f.model.Metrics["network"] = trained.Settings, trained
	}
	return err
}

// NetworkOf returns the network of the model in dir, for NetworkOptions.Init.
func NetworkOf(dir string) (*NetworkFiles, error) {
	folder, err := bundle.Open(dir)
	if err != nil {
		return nil, err
	}
	return &NetworkFiles{folder.Bytes(bundle.Network), folder.Bytes(bundle.Vocabulary)}, folder.Close()
}
