package update

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/dustin/go-humanize/english"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/extractor"
	"github.com/seer-toolkit/seer/internal/implicit"
	"github.com/seer-toolkit/seer/internal/parallel"
	"github.com/seer-toolkit/seer/models"
)

// shardReviews is how many reviews one core takes at a time.
const shardReviews = 32

// findMentions gives the added reviews their mentions, by what training learnt.
func (u *update) findMentions(ctx context.Context, added *bundle.Record) error {
	byReview, err := u.extract(ctx, added.Reviews, u.change.Texts)
	if err != nil {
		return err
	}
	var unattached []corpus.Mention
	for review, mentions := range byReview {
		for _, m := range mentions {
			if m.Review = review; m.Aspect == "" {
				unattached = append(unattached, m)
			} else {
				added.Mentions = append(added.Mentions, m)
			}
		}
	}
	if added.Mentions, err = u.allowedMentions(added.Mentions); err != nil || len(unattached) == 0 {
		return err
	}
	classifier, err := u.implicitClassifier(ctx)
	if err != nil {
		return err
	}
	for _, m := range unattached {
		var ok bool
		if m.Aspect, ok = classifier.AssignOrWhole(m); ok {
			added.Implied = append(added.Implied, m)
		}
	}
	return nil
}

// extract returns the mentions of each review, judged as training judged its own.
func (u *update) extract(ctx context.Context, reviews []corpus.Review, texts []string) ([][]corpus.Mention, error) {
	learnt, err := u.model.Learnt()
	if err != nil {
		return nil, err
	}
	var encoder *infer.Encoder
	if learnt.Encoder != nil {
		if encoder, err = infer.OpenEncoder(cmp.Or(u.Encoder, learnt.Encoder.Name), infer.Options{Runtime: u.Runtime}); err != nil {
			return nil, fmt.Errorf("the model was trained with the encoder %s, which an update needs too; install it, or give its folder to --encoder: %w", learnt.Encoder.Name, err)
		}
		defer encoder.Close()
	}
	parser, err := extractor.Open(learnt, encoder)
	if err != nil {
		return nil, err
	}
	titles, err := u.titlesOf(reviews)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	var counts extractor.Counts
	parsed := make([]extractor.Parsed, len(reviews))
	err = u.inShards(ctx, "extracting", len(reviews), func(i int) error {
		one, more := parser.Parse([]extractor.Review{{Review: reviews[i], Text: texts[i], Title: titles[reviews[i].Item]}})
		mu.Lock()
		defer mu.Unlock()
		parsed[i] = one[0]
		counts.Merge(more)
		return nil
	})
	if err != nil {
		return nil, err
	}
	judge, err := extractor.Open(counts.Extend(learnt), encoder)
	if err != nil {
		return nil, err
	}
	mentions := make([][]corpus.Mention, len(reviews))
	err = u.inShards(ctx, "judging mentions", len(reviews), func(i int) (err error) {
		mentions[i], _, err = judge.Extract(ctx, parsed[i])
		return err
	})
	u.tellExtraction(parsed, mentions)
	return mentions, err
}

// inShards calls do for each of n reviews, on all cores, and reports the progress of a step.
func (u *update) inShards(ctx context.Context, step string, n int, do func(review int) error) error {
	var mu sync.Mutex
	report, done := u.log.Step(step, "reviews"), 0
	return parallel.TryBlocks(ctx, runtime.GOMAXPROCS(0), n, shardReviews, func(first, end int) error {
		for i := first; i < end; i++ {
			if err := do(i); err != nil {
				return err
			}
		}
		mu.Lock()
		defer mu.Unlock()
		done += end - first
		report(done, n)
		return nil
	})
}

func (u *update) tellExtraction(parsed []extractor.Parsed, mentions [][]corpus.Mention) {
	s := extract.Summary{Reviews: len(parsed)}
	for i, p := range parsed {
		if s.Mentions += len(mentions[i]); len(mentions[i]) == 0 {
			s.Silent++
		}
		if s.Garbled += p.Garbled; p.NotEnglish {
			s.NotEnglish++
		}
	}
	u.log.Printf("extraction: %s; %d of %d reviews have none", english.Plural(s.Mentions, "opinion", ""), s.Silent, s.Reviews)
	if leftOut := s.LeftOut(); leftOut != "" {
		u.log.Printf("extraction: %s", leftOut)
	}
}

// allowedMentions drops the mentions of new aspects, if training kept only some of the aspects that it found.
func (u *update) allowedMentions(mentions []corpus.Mention) ([]corpus.Mention, error) {
	manifest, share := u.model.Manifest, 1.0
	if setting := manifest.Settings["aspect_share"]; setting != nil {
		if err := json.Unmarshal(setting, &share); err != nil {
			return nil, err
		}
	}
	if share >= 1 && manifest.Metrics["pros_cons_dropped"] == nil {
		return mentions, nil
	}
	sentiment, err := u.model.Sentiment(bundle.All)
	if err != nil {
		return nil, err
	}
	all := len(mentions)
	mentions = slices.DeleteFunc(mentions, func(m corpus.Mention) bool { return sentiment.Aspect(m.Aspect) == models.Unknown })
	if len(mentions) < all {
		u.log.Printf("dropped %d mentions of other aspects than those that training kept", all-len(mentions))
	}
	return mentions, nil
}

// implicitClassifier returns the model's classifier of implied aspects. A model of format 1
// or of a profile has none, and gets one that is learnt from its first items' train reviews.
func (u *update) implicitClassifier(ctx context.Context) (*implicit.Model, error) {
	tree, err := u.model.Tree()
	if err != nil {
		return nil, err
	}
	data, err := u.model.Implicit()
	if data == nil && err == nil {
		data, err = u.fitImplicit(ctx, tree)
		u.change.Implicit = data
	}
	if err != nil {
		return nil, err
	}
	return implicit.Unmarshal(data, tree)
}

func (u *update) fitImplicit(ctx context.Context, tree *hierarchy.Tree) (_ []byte, err error) {
	var train bundle.Record
	for item := ""; len(train.Mentions) < implicit.MaxExamples; {
		if item, err = u.model.NextItem(item, nil); err != nil {
			return nil, err
		}
		record, err := u.model.Store(bundle.TrainOnly).Record(bundle.Items, item)
		if err != nil {
			return nil, err
		} else if record == nil {
			break
		}
		train.Append(record, nil)
	}
	train.Mentions = train.Mentions[:min(len(train.Mentions), implicit.MaxExamples-1)] // so that Fit skips none
	classifier, err := implicit.Fit(ctx, &train.Corpus, implicit.Options{Tree: tree, Seed: u.model.Manifest.Seed})
	if err != nil {
		return nil, err
	}
	return classifier.Marshal()
}
