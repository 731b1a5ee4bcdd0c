package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/aspects/proscons"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/implicit"
	"github.com/seer-toolkit/seer/internal/ort"
	"github.com/seer-toolkit/seer/internal/pairs"
	"github.com/seer-toolkit/seer/internal/progress"
	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/screen"
	"github.com/seer-toolkit/seer/internal/treebuild"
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
	in       *corpus.Input
	model    bundle.Contents
	removals *bundle.Removals
	pairs    *pairs.Job
}

// Fit learns a category from the reviews, or the profile, in the files at paths,
// and writes the model folder dir. The folder changes in one step, or not at all.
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
	f := &fit{Options: opts, log: progress.New(opts.Log)}
	f.Input.Progress = f.log.Step("reading", "rows")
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
	return f.run(ctx, draft, dir)
}

// FitReader is Fit for the reviews or the profile that r holds. Only its owner
// can read a new folder.
func FitReader(ctx context.Context, r io.Reader, dir string, opts Options) error {
	opts.Input.Stdin = r
	return Fit(ctx, []string{"-"}, dir, opts)
}

func (f *fit) run(ctx context.Context, draft *bundle.Draft, dir string) error {
	f.model = bundle.Contents{
		Seed: f.Seed, Corpus: &f.in.Corpus, Progress: f.log.Step("writing the model", "rows"),
		Settings: map[string]any{"aspect_share": cmp.Or(f.AspectShare, 1)}, Metrics: map[string]any{"input": f.in.Summary},
		Parts: bundle.Parts{Removals: f.removals},
	}
	maps.Copy(f.model.Settings, f.Settings)
	for _, stage := range []func(context.Context) error{f.readTitles, f.findMentions, f.organiseAspects, f.fitSentiment} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	stopped := f.fitNetwork(ctx, draft)
	if f.model.Network == nil {
		return stopped
	}
	if err := f.fitPairs(ctx); err != nil {
		return errors.Join(stopped, err)
	}
	if err := draft.Commit(ctx, &f.model); err != nil || stopped == nil {
		return errors.Join(stopped, err)
	}
	return fmt.Errorf("%w\n%s has the best model until then", stopped, dir)
}

// findMentions extracts the mentions of raw reviews. A profile has its own.
func (f *fit) findMentions(ctx context.Context) (err error) {
	c, result := f.model.Corpus, &extract.Result{Learnt: extract.Learnt{Custom: f.Extract.Custom}}
	if f.in.Profile && len(f.Extract.Labels) > 0 {
		return errors.New("labelled sentences cannot change a profile, whose mentions are extracted already; give them to seer extract, or train on the raw reviews")
	}
	if !f.in.Profile {
		f.Extract.Progress, f.Extract.Judging = f.log.Step("extracting", "reviews"), f.log.Step("judging mentions", "reviews")
		if f.model.Titles != nil {
			f.Extract.Titles = f.model.Titles
		}
		result, err = extract.Run(ctx, f.in, f.Extract, func(m corpus.Mention) error {
			if m.Aspect == "" {
				c.Unattached = append(c.Unattached, m)
			} else {
				c.Mentions = append(c.Mentions, m)
			}
			return nil
		})
		if err != nil {
			return err
		}
		s := result.Summary
		f.log.Printf("extraction: %s", s.Judged())
		f.log.Printf("extraction: %d mentions of %d aspects; %d of %d reviews have none", s.Mentions, s.Aspects, s.Silent, s.Reviews)
		if leftOut := s.LeftOut(); leftOut != "" {
			f.log.Printf("extraction: %s", leftOut)
		}
		f.model.Metrics["extraction"] = s
		f.model.Texts = func(ctx context.Context, yield func(int, string) error) error {
			return f.in.Texts(ctx, func(review int, raw string) error { return yield(review, clean.Text(raw)) })
		}
	}
	if f.ProsCons != nil {
		dropped, err := f.ProsCons.Filter(c)
		if err != nil {
			return err
		}
		f.log.Printf("dropped %d mentions of %d aspects that are unlike those of the pros and cons", dropped.Mentions, dropped.Aspects)
		f.model.Metrics["pros_cons_dropped"] = dropped
	}
	if dropped := c.KeepCommonAspects(cmp.Or(f.AspectShare, 1)); dropped > 0 {
		f.log.Printf("dropped %d mentions of the rarest aspects", dropped)
	}
	f.model.Metrics["scored_sentences"] = f.countScored()
	f.model.Settings["encoder"] = result.Learnt.Encoder
	return f.model.SetLearnt(result.Learnt)
}

func (f *fit) countScored() map[string]int {
	counts := map[string]int{}
	for _, split := range []corpus.Split{corpus.Train, corpus.Validation, corpus.Test} {
		counts[split.String()] = len(f.model.Corpus.Scored(split))
	}
	f.log.Printf("split: %d train, %d validation and %d test sentences to score", counts["train"], counts["validation"], counts["test"])
	return counts
}

// organiseAspects learns the aspects' tree and wording from the train reviews.
func (f *fit) organiseAspects(ctx context.Context) error {
	c := f.model.Corpus
	train := c.Only(corpus.Train)
	if len(train.Mentions) == 0 {
		return fmt.Errorf("none of the %d train reviews gives an opinion of an aspect, so there is nothing to learn from; add reviews, or raise the train share with --split", len(train.Reviews))
	}
	tree, err := treebuild.Build(ctx, train, treebuild.Options{
		Options: f.Hierarchy, Encoder: treebuild.NewNameEncoder(f.Extract.Encoder), Progress: f.log.Step("building the hierarchy", "aspects"),
	})
	if err != nil {
		return err
	}
	if err := f.findImplied(ctx, train, tree); err != nil {
		return err
	}
	mentions, screen := f.removals.Shown(c.Reviews, slices.Concat(c.Mentions, f.model.Implied)), screen.New(f.Extract.Custom.Withhold)
	f.countWithheld(mentions, screen)
	f.model.Tallies = wording.Tallies(mentions, screen)
	aspects := make([]string, len(f.model.Tallies))
	for i, tally := range f.model.Tallies {
		aspects[i] = tally.Aspect
	}
	f.model.Tree = tree.Extend(aspects).Regroup()
	f.log.Printf("hierarchy: %d aspects in %d nodes", len(aspects), len(f.model.Tree.Nodes()))
	if f.in.Profile {
		f.log.Printf("implied aspects: none, since only raw reviews have opinions that name no aspect")
	} else if len(c.Unattached) > 0 {
		f.log.Printf("implied aspects: %d of %d opinions that name no aspect imply one, or are of the whole item", len(f.model.Implied), len(c.Unattached))
	}
	f.model.Settings["hierarchy"] = map[string]bool{"outline": f.Hierarchy.Outline != nil, "wordnet": f.Hierarchy.WordNet != ""}
	return f.learnWording(ctx, train)
}

// countWithheld reports how many mentions no explanation will show, and why.
func (f *fit) countWithheld(mentions []corpus.Mention, s *screen.Screen) {
	counts := map[screen.Reason]int{}
	for _, m := range mentions {
		if reason := s.Check(m.Readable().Text); reason != "" {
			counts[reason]++
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		f.log.Printf("withheld from shoppers (%s): %d of %d mentions", reason, counts[reason], len(mentions))
	}
	f.model.Metrics["withheld"] = counts
}

// findImplied gives an aspect to those opinions without one that surely imply it.
func (f *fit) findImplied(ctx context.Context, train *corpus.Corpus, tree *hierarchy.Tree) error {
	unattached := f.model.Corpus.Unattached
	if len(unattached) == 0 {
		return nil
	}
	model, err := implicit.Fit(ctx, train, implicit.Options{Tree: tree, Seed: f.Seed})
	if err != nil {
		return err
	}
	if f.model.Implicit, err = model.Marshal(); err != nil {
		return err
	}
	report := f.log.Step("finding implied aspects", "opinions")
	for i, m := range unattached {
		var sure bool
		if m.Aspect, sure = model.AssignOrWhole(m); sure {
			f.model.Implied = append(f.model.Implied, m)
		}
		if report(i, len(unattached)); ctx.Err() != nil {
			break
		}
	}
	return ctx.Err()
}

// fitSentiment fits the sentiment model on the train reviews, and then again on all.
func (f *fit) fitSentiment(ctx context.Context) error {
	f.Sentiment.Seed, f.Sentiment.Progress = f.Seed, f.log.Step("fitting sentiment", "steps")
	first, err := models.Fit(ctx, f.model.Corpus, f.Sentiment)
	if err != nil {
		return err
	}
	if f.model.Sentiment, err = models.Refit(ctx, f.model.Corpus, first); err != nil {
		return err
	}
	for _, notice := range slices.Concat(first.Notices, f.model.Sentiment.Notices) {
		f.log.Printf("sentiment: %s", notice)
	}
	if v := first.Validation; v != nil {
		f.log.Printf("sentiment: %s, validation AUC %.3f on %d verdicts", first.Settings.Kind, v.AUC, v.Triples)
	}
	f.model.TrainSentiment, f.model.Settings["sentiment"], f.model.Metrics["sentiment"] = first, first.Settings, first.Validation
	return nil
}

func (f *fit) fitNetwork(ctx context.Context, draft *bundle.Draft) error {
	f.Network.Seed, f.Network.Log, f.Network.Checkpoints, f.Network.Encoder = f.Seed, f.log, draft.Checkpoints(), f.Extract.Encoder
	trained, err := Network(ctx, f.model.Corpus, f.model.TrainSentiment.Z, f.Network)
	if trained != nil && err != nil && draft.Replaces() {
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
