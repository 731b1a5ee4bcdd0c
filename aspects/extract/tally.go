package extract

import (
	"cmp"
	"context"
	"runtime"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extractor"
	"github.com/seer-toolkit/seer/internal/parallel"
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

// extract finds the mentions of a shard on all cores, and emits them in order.
func (t *tally) extract(ctx context.Context, e *extractor.Extractor, shard []extractor.Parsed) error {
	mentions, rejected := make([][]corpus.Mention, len(shard)), make([]int, len(shard))
	err := parallel.TryBlocks(ctx, runtime.GOMAXPROCS(0), len(shard), 1, func(i, _ int) (err error) {
		mentions[i], rejected[i], err = e.Extract(ctx, shard[i])
		return err
	})
	for i := 0; i < len(shard) && err == nil; i++ {
		t.Rejected += rejected[i]
		err = t.add(shard[i], mentions[i])
	}
	t.Aspects, t.Opinions = len(t.aspects), len(t.opinions)
	return err
}

func (t *tally) add(review extractor.Parsed, mentions []corpus.Mention) error {
	before := t.Mentions
	for _, m := range mentions {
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
	if t.Garbled += review.Garbled; review.NotEnglish {
		t.NotEnglish++
	}
	return nil
}
