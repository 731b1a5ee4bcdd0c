package train

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
	"github.com/seer-toolkit/seer/internal/progress"
	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/screen"
	"github.com/seer-toolkit/seer/models"
)

// Options says how to fit a category. The zero Options are the defaults.
type Options struct {
	// Seed and Log take the place of those in the stages' own options.
	Seed uint64
	Log  *progress.Log

	Extract extract.Options
	// AspectShare, unless 0, keeps only the most mentioned aspects that together
	// have this share of the mentions. It is 0.9 in the paper.
	AspectShare float64
	// ProsCons, unless nil, keeps only the aspects that it accepts.
	ProsCons  *proscons.Classifier
	Sentiment models.Options
	Hierarchy hierarchy.Options
	Network   NetworkOptions
	// Settings holds whatever else the manifest is to record, by name.
	Settings map[string]any
}

// fit is the state of one run of Fit.
type fit struct {
	Options
	in    *corpus.Input
	model bundle.Contents
}

// Fit learns everything about a category and commits it as the draft's model.
// It adds the mentions that it extracts to in.
//
// Only the sentiment model that explanations use sees the validation and test
// reviews. If the network's loss stops being a number, the error wraps ErrDiverged,
// and the best network until then is committed unless that would replace a model.
func Fit(ctx context.Context, in *corpus.Input, draft *bundle.Draft, opts Options) (*bundle.Manifest, error) {
	// The network is trained last, so what would stop it is looked for first.
	if err := opts.Network.Check(); err != nil {
		return nil, err
	}
	if _, err := ort.Load(opts.Network.Runtime); err != nil {
		return nil, err
	}
	f := &fit{Options: opts, in: in, model: bundle.Contents{
		Seed: opts.Seed, Corpus: &in.Corpus, Progress: opts.Log.Step("writing the model", "rows"),
		Settings: map[string]any{"aspect_share": cmp.Or(opts.AspectShare, 1)}, Metrics: map[string]any{"input": in.Summary},
	}}
	maps.Copy(f.model.Settings, opts.Settings)
	for _, stage := range []func(context.Context) error{f.findMentions, f.organiseAspects, f.fitSentiment} {
		if err := stage(ctx); err != nil {
			return nil, err
		}
	}
	stopped := f.fitNetwork(ctx, draft)
	if f.model.Network == nil {
		return nil, stopped
	}
	manifest, err := draft.Commit(ctx, &f.model)
	return manifest, errors.Join(stopped, err)
}

// findMentions extracts the mentions of raw reviews. A profile has its own.
func (f *fit) findMentions(ctx context.Context) (err error) {
	c, result := f.model.Corpus, &extract.Result{Learnt: extract.Learnt{Custom: f.Extract.Custom}}
	if !f.in.Profile {
		f.Extract.Progress = f.Log.Step("extracting", "reviews")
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
		f.Log.Printf("extraction: %d mentions of %d aspects; %d of %d reviews have none", s.Mentions, s.Aspects, s.Silent, s.Reviews)
		if leftOut := s.LeftOut(); leftOut != "" {
			f.Log.Printf("extraction: %s", leftOut)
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
		f.Log.Printf("dropped %d mentions of %d aspects that are unlike those of the pros and cons", dropped.Mentions, dropped.Aspects)
		f.model.Metrics["pros_cons_dropped"] = dropped
	}
	if dropped := c.KeepCommonAspects(cmp.Or(f.AspectShare, 1)); dropped > 0 {
		f.Log.Printf("dropped %d mentions of the rarest aspects", dropped)
	}
	f.model.Metrics["scored_sentences"] = f.countScored()
	f.model.Extractor, err = json.Marshal(result.Learnt)
	return err
}

func (f *fit) countScored() map[string]int {
	counts := map[string]int{}
	for _, split := range []corpus.Split{corpus.Train, corpus.Validation, corpus.Test} {
		counts[split.String()] = len(f.model.Corpus.Scored(split))
	}
	f.Log.Printf("split: %d train, %d validation and %d test sentences to score", counts["train"], counts["validation"], counts["test"])
	return counts
}

// organiseAspects learns the aspects' tree and wording from the train reviews.
func (f *fit) organiseAspects(ctx context.Context) error {
	c := f.model.Corpus
	train := c.Only(corpus.Train)
	if len(train.Mentions) == 0 {
		return fmt.Errorf("none of the %d train reviews gives an opinion of an aspect, so there is nothing to learn from; add reviews, or raise the train share with --split", len(train.Reviews))
	}
	f.Hierarchy.Progress = f.Log.Step("building the hierarchy", "aspects")
	tree, err := hierarchy.Build(ctx, train, f.Hierarchy)
	if err != nil {
		return err
	}
	if err := f.findImplied(ctx, train, tree); err != nil {
		return err
	}
	mentions, screen := slices.Concat(c.Mentions, f.model.Implied), screen.New(f.Extract.Custom.Withhold)
	f.countWithheld(mentions, screen)
	f.model.Tallies = wording.Tallies(mentions, screen)
	aspects := make([]string, len(f.model.Tallies))
	for i, tally := range f.model.Tallies {
		aspects[i] = tally.Aspect
	}
	f.model.Tree = tree.Extend(aspects).Regroup()
	f.Log.Printf("hierarchy: %d aspects in %d nodes", len(aspects), f.model.Tree.Len())
	if f.in.Profile {
		f.Log.Printf("implied aspects: none, since only raw reviews have opinions that name no aspect")
	} else if len(c.Unattached) > 0 {
		f.Log.Printf("implied aspects: %d of %d opinions that name no aspect imply one", len(f.model.Implied), len(c.Unattached))
	}
	f.model.Settings["hierarchy"] = map[string]bool{"outline": f.Hierarchy.Outline != nil, "wordnet": f.Hierarchy.WordNet != ""}
	f.model.Wording, err = json.Marshal(wording.Learn(train.Mentions))
	return err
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
		f.Log.Printf("withheld from shoppers (%s): %d of %d mentions", reason, counts[reason], len(mentions))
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
	report := f.Log.Step("finding implied aspects", "opinions")
	for i, m := range unattached {
		var sure bool
		if m.Aspect, sure = model.Assign(m); sure {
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
	f.Sentiment.Seed, f.Sentiment.Progress = f.Seed, f.Log.Step("fitting sentiment", "steps")
	first, err := models.Fit(ctx, f.model.Corpus, f.Sentiment)
	if err != nil {
		return err
	}
	if f.model.Sentiment, err = models.Refit(ctx, f.model.Corpus, first); err != nil {
		return err
	}
	for _, notice := range slices.Concat(first.Notices, f.model.Sentiment.Notices) {
		f.Log.Printf("sentiment: %s", notice)
	}
	if v := first.Validation; v != nil {
		f.Log.Printf("sentiment: %s, validation AUC %.3f on %d verdicts", first.Settings.Kind, v.AUC, v.Triples)
	}
	f.model.TrainSentiment, f.model.Settings["sentiment"], f.model.Metrics["sentiment"] = first, first.Settings, first.Validation
	return nil
}

func (f *fit) fitNetwork(ctx context.Context, draft *bundle.Draft) error {
	f.Network.Seed, f.Network.Log, f.Network.Checkpoints = f.Seed, f.Log, draft.Checkpoints()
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
