package train

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/mentionfile"
	"github.com/seer-toolkit/seer/internal/text/clean"
)

// findMentions extracts the mentions of raw reviews. A profile has its own, which were stored as they were read.
func (f *fit) findMentions(ctx context.Context) (err error) {
	learnt := extract.Learnt{Custom: f.Extract.Custom}
	switch {
	case !f.in.Profile:
		learnt, err = f.extract(ctx)
	case len(f.Extract.Labels) > 0:
		err = errors.New("labelled sentences cannot change a profile, whose mentions are extracted already; give them to seer extract, or train on the raw reviews")
	default:
		err = f.replaceMentions(f.mentions.Renumbered(f.in.Renumbered))
		f.in.Renumbered = nil
	}
	if err = cmp.Or(err, f.mentions.Flush(), f.unattached.Flush()); err != nil {
		return err
	}
	if err := f.dropAspects(); err != nil {
		return err
	}
	f.scorable = f.in.Scorable(f.mentions.Mentions(f.data().only(corpus.Train)))
	f.model.Metrics["scored_sentences"] = f.countScored()
	f.model.Settings["encoder"] = learnt.Encoder
	return f.model.SetLearnt(learnt)
}

// store keeps a mention on disk.
func (f *fit) store(m corpus.Mention) error {
	if m.Aspect == "" {
		return f.unattached.Add(m)
	}
	return f.mentions.Add(m)
}

func (f *fit) replaceMentions(file *mentionfile.File, err error) error {
	if err != nil {
		return err
	}
	old := f.mentions
	f.mentions = file
	return errors.Join(old.Err(), old.Close())
}

func (f *fit) extract(ctx context.Context) (extract.Learnt, error) {
	f.Extract.Progress, f.Extract.Judging = f.log.Step("extracting", "reviews"), f.log.Step("judging mentions", "reviews")
	if f.model.Titles != nil {
		f.Extract.Titles = f.model.Titles
	}
	result, err := extract.Run(ctx, f.in, f.Extract, f.store)
	if err != nil {
		return extract.Learnt{}, err
	}
	s := result.Summary
	f.log.Printf("extraction: %s", s.Judged())
	f.log.Printf("extraction: %d mentions of %d aspects; %d of %d reviews have none", s.Mentions, s.Aspects, s.Silent, s.Reviews)
	if leftOut := s.LeftOut(); leftOut != "" {
		f.log.Printf("extraction: %s", leftOut)
	}
	f.model.Metrics["extraction"] = s
	return result.Learnt, nil
}

// texts streams the reviews' clean texts.
func (f *fit) texts(ctx context.Context, yield func(review int, text string) error) error {
	return f.in.Texts(ctx, func(review int, raw string) error { return yield(review, clean.Text(raw)) })
}

// dropAspects drops the mentions of the aspects that the pros and cons reject, and then those of the rarest.
func (f *fit) dropAspects() error {
	f.trainCounts = countAspects(f.mentions, f.data().only(corpus.Train))
	if f.ProsCons != nil {
		rejected, dropped, err := f.ProsCons.Reject(countAspects(f.mentions, nil))
		if err != nil {
			return err
		}
		f.log.Printf("dropped %d mentions of %d aspects that are unlike those of the pros and cons", dropped.Mentions, dropped.Aspects)
		f.model.Metrics["pros_cons_dropped"] = dropped
		if err := f.keepAspects(func(aspect string) bool { return !rejected[aspect] }); err != nil {
			return err
		}
	}
	least, before := leastCommon(f.trainCounts, cmp.Or(f.AspectShare, 1)), f.mentions.Len()
	if least == 0 {
		return nil
	}
	err := f.keepAspects(func(aspect string) bool { return f.trainCounts[aspect] >= least })
	if dropped := before - f.mentions.Len(); dropped > 0 {
		f.log.Printf("dropped %d mentions of the rarest aspects", dropped)
	}
	return err
}

func (f *fit) keepAspects(keep func(aspect string) bool) error {
	maps.DeleteFunc(f.trainCounts, func(aspect string, _ int) bool { return !keep(aspect) })
	return f.replaceMentions(mentionfile.Collect(func(yield func(corpus.Mention) bool) {
		for m := range f.mentions.Mentions(nil) {
			if keep(m.Aspect) && !yield(m) {
				return
			}
		}
	}))
}

func countAspects(mentions *mentionfile.File, reviews mentionfile.Filter) map[string]int {
	counts := map[string]int{}
	for m := range mentions.Mentions(reviews) {
		counts[m.Aspect]++
	}
	return counts
}

// leastCommon returns the fewest mentions that an aspect needs to be among the most mentioned ones
// that together have a share of all, or to tie with the last of them. For a share of 1 that is 0.
func leastCommon(counts map[string]int, share float64) (least int) {
	if share >= 1 {
		return 0
	}
	total, covered := sum(counts), 0
	for _, count := range slices.Backward(slices.Sorted(maps.Values(counts))) {
		if least, covered = count, covered+count; float64(covered)/float64(total) >= share {
			break
		}
	}
	return least
}

func sum(counts map[string]int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

func (f *fit) countScored() map[string]int {
	counts := map[string]int{corpus.Train.String(): 0, corpus.Validation.String(): 0, corpus.Test.String(): 0}
	for m := range f.mentions.Mentions(nil) {
		if f.scorable(m) {
			counts[f.in.Reviews[m.Review].Split.String()]++
		}
	}
	f.log.Printf("split: %d train, %d validation and %d test sentences to score", counts["train"], counts["validation"], counts["test"])
	return counts
}
