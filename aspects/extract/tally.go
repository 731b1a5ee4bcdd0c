package extract

import (
	"cmp"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extraction/records"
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
	omitted           records.Omitted
	aspects, opinions names
	emit              func(corpus.Mention) error
}

func (t *tally) add(shard []extractor.Found) error {
	for _, review := range shard {
		if err := t.addReview(review); err != nil {
			return err
		}
	}
	return nil
}

func (t *tally) addReview(review extractor.Found) error {
	before := t.Mentions
	for _, m := range review.Mentions {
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
	t.omitted.Add(review.Omitted)
	return nil
}

// result returns the Result of a run whose reviews have all been added.
func (t *tally) result(learnt Learnt) *Result {
	s := t.Summary
	s.Aspects, s.Opinions = len(t.aspects), len(t.opinions)
	s.Rejected, s.Garbled, s.NotEnglish = t.omitted.Rejected, t.omitted.Garbled, t.omitted.NotEnglish
	if learnt.Encoder != nil {
		s.Encoder, s.Distilled = learnt.Encoder.Name, learnt.Networks.Judge.Student
	}
	return &Result{s, learnt}
}
