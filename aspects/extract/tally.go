package extract

import (
	"cmp"
	"context"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extractor"
)

// names keeps one copy of each name, for all mentions to share.
type names map[string]string

func (n names) intern(name string) string {
	n[name] = cmp.Or(n[name], name)
	return n[name]
}

// tally emits the mentions of one shard after another, and counts them.
type tally struct {
	Summary
	aspects, opinions names
	emit              func(corpus.Mention) error
}

// extracted is what was found in one review.
type extracted struct {
	mentions          []corpus.Mention
	rejected, garbled int
	notEnglish        bool
}

func extractShard(ctx context.Context, e *extractor.Extractor, shard extractor.Shard) ([]extracted, error) {
	all := make([]extracted, len(shard))
	for i, review := range shard {
		mentions, rejected, err := e.Extract(ctx, review)
		if err != nil {
			return nil, err
		}
		all[i] = extracted{mentions, rejected, review.Garbled, review.NotEnglish}
	}
	return all, nil
}

func (t *tally) add(shard []extracted) error {
	for _, review := range shard {
		if err := t.addReview(review); err != nil {
			return err
		}
	}
	t.Aspects, t.Opinions = len(t.aspects), len(t.opinions)
	return nil
}

func (t *tally) addReview(review extracted) error {
	before := t.Mentions
	for _, m := range review.mentions {
		if m.Review = t.Reviews; m.Aspect == "" {
			t.Unattached++
		} else {
			m.Aspect, m.Opinion = t.aspects.intern(m.Aspect), t.opinions.intern(m.Opinion)
			t.Mentions++
			t.Positive += max(0, int(m.Polarity))
			t.Negative += max(0, -int(m.Polarity))
		}
		if err := t.emit(m); err != nil {
			return err
		}
	}
	if t.Reviews++; t.Mentions == before {
		t.Silent++
	}
	if t.Rejected, t.Garbled = t.Rejected+review.rejected, t.Garbled+review.garbled; review.notEnglish {
		t.NotEnglish++
	}
	return nil
}
