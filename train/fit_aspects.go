package train

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/implicit"
	"github.com/seer-toolkit/seer/internal/mentionfile"
	"github.com/seer-toolkit/seer/internal/text/screen"
	"github.com/seer-toolkit/seer/internal/treebuild"
)

// sampleMentions is about the most train mentions that are held in memory at once. The tree, the
// implied aspects and the wording are learnt from those, and would use no more of a larger corpus.
const sampleMentions = 100_000

// organiseAspects learns the aspects' tree and wording from the train reviews.
func (f *fit) organiseAspects(ctx context.Context) error {
	data := f.data()
	sample := data.load(data.trainShard(0, shardsFor(sum(f.trainCounts), sampleMentions)), f.unattached)
	if len(sample.Mentions) == 0 {
		return fmt.Errorf("none of the %d train reviews gives an opinion of an aspect, so there is nothing to learn from; add reviews, or raise the train share with --split", len(sample.Reviews))
	}
	f.model.Settings["hierarchy"] = map[string]bool{"outline": f.Hierarchy.Outline != nil, "wordnet": f.Hierarchy.WordNet != ""}
	return together(ctx, func(ctx context.Context) (err error) {
		f.model.Tree, err = treebuild.Build(ctx, sample, treebuild.Options{
			Options: f.Hierarchy, Mentions: f.trainCounts, Encoder: treebuild.NewNameEncoder(f.Extract.Encoder), Progress: f.log.Step("building the hierarchy", "aspects"),
		})
		if err != nil {
			return err
		}
		return f.findImplied(ctx, sample, f.model.Tree)
	}, func(ctx context.Context) error { return f.learnWording(ctx, sample) })
}

// findImplied gives an aspect to those opinions without one that surely imply it.
func (f *fit) findImplied(ctx context.Context, sample *corpus.Corpus, tree *hierarchy.Tree) error {
	if f.unattached.Len() == 0 {
		return nil
	}
	model, err := implicit.Fit(ctx, sample, implicit.Options{Tree: tree, Seed: f.Seed})
	if err != nil {
		return err
	}
	if f.model.Implicit, err = model.Marshal(); err != nil {
		return err
	}
	report, done := f.log.Step("finding implied aspects", "opinions"), 0
	err = mentionfile.Map(ctx, f.unattached, nil, func(block []corpus.Mention) ([]corpus.Mention, error) {
		for i, m := range block {
			if aspect, sure := model.AssignOrWhole(m); sure {
				block[i].Aspect = aspect
			}
		}
		return block, nil
	}, func(block []corpus.Mention) error {
		done += len(block)
		report(done, f.unattached.Len())
		for _, m := range block {
			if m.Aspect == "" {
				continue
			}
			if err := f.implied.Add(m); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return f.implied.Flush()
}

// tallyAspects counts the mentions of each aspect, and adds to the tree those that only other reviews than train's have.
func (f *fit) tallyAspects(ctx context.Context) error {
	s := screen.New(f.Extract.Custom.Withhold)
	if err := f.countWithheld(ctx, s); err != nil {
		return err
	}
	f.model.Tallies = wording.Tallies(func(yield func(corpus.Mention) bool) {
		for _, file := range []*mentionfile.File{f.mentions, f.implied} {
			for m := range file.Mentions(nil) {
				if !f.removals.Hides(f.in.Reviews[m.Review].Item, m.Text) && !yield(m) {
					return
				}
			}
		}
	}, s)
	aspects := make([]string, len(f.model.Tallies))
	for i, tally := range f.model.Tallies {
		aspects[i] = tally.Aspect
	}
	f.model.Tree = f.model.Tree.Extend(aspects).Regroup()
	f.log.Printf("hierarchy: %d aspects in %d nodes", len(aspects), len(f.model.Tree.Nodes()))
	if f.in.Profile {
		f.log.Printf("implied aspects: none, since only raw reviews have opinions that name no aspect")
	} else if f.unattached.Len() > 0 {
		f.log.Printf("implied aspects: %d of %d opinions that name no aspect imply one, or are of the whole item", f.implied.Len(), f.unattached.Len())
	}
	return nil
}

// countWithheld reports how many mentions no explanation will show, and why.
func (f *fit) countWithheld(ctx context.Context, s *screen.Screen) error {
	check := func(block []corpus.Mention) ([]screen.Reason, error) {
		block = f.removals.Shown(f.in.Reviews, block)
		reasons := make([]screen.Reason, len(block))
		for i, m := range block {
			if i > 0 && m.Text == block[i-1].Text {
				reasons[i] = reasons[i-1]
			} else {
				reasons[i] = s.Check(m.Readable().Text)
			}
		}
		return reasons, nil
	}
	counts, total, report := map[screen.Reason]int{}, 0, f.log.Step("screening", "mentions")
	for _, file := range []*mentionfile.File{f.mentions, f.implied} {
		if err := mentionfile.Map(ctx, file, nil, check, func(reasons []screen.Reason) error {
			for _, reason := range reasons {
				if total++; reason != "" {
					counts[reason]++
				}
			}
			report(total, f.mentions.Len()+f.implied.Len())
			return nil
		}); err != nil {
			return err
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		f.log.Printf("withheld from shoppers (%s): %d of %d mentions", reason, counts[reason], total)
	}
	f.model.Metrics["withheld"] = counts
	return nil
}
