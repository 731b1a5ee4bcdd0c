package eval

import (
	"context"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/text/screen"
)

const (
	// commonOpinions limits the errors shown to this many of train's most used opinions.
	// A low rank for a word that was seen once says nothing about the model.
	commonOpinions = 100
	// predictionsShown is how many of the model's own words go with an OpinionError.
	predictionsShown = 3
)

// OpinionError is a test sentence whose opinion the model ranks low.
type OpinionError struct {
	// Before, Written and After make up the sentence.
	Before, Written, After string
	Aspect                 string
	Rank                   int
	Predictions            []infer.Opinion
}

// Worst returns up to n sentences with the lowest ranks, each for another of the
// common opinions, and none that filter withholds.
// model, open with seer.TrainOnly, and c are those that s is of.
func (s *OpinionScores) Worst(ctx context.Context, model *seer.Model, c *corpus.Corpus, filter *screen.Screen, n int) (worst []OpinionError, err error) {
	tests, frequencies := s.Sample.scored(c, corpus.Test), countOpinions(c.Only(corpus.Train).Mentions)
	order := make([]int, len(tests))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return s.ranks[b].Combined - s.ranks[a].Combined })
	shown := map[string]bool{}
	for _, i := range order {
		m, rank := tests[i].Readable(), s.ranks[i].Combined
		if len(worst) == n || rank <= predictionsShown {
			break
		}
		if shown[m.Opinion] || m.OpinionSpan.Empty() || strings.Contains(m.Text, seer.Blank) || frequencies.rank("", m.Opinion) > commonOpinions ||
			filter.Check(m.Text) != "" {
			continue
		}
		e := OpinionError{Before: m.Text[:m.OpinionSpan.Start], Written: m.OpinionSpan.Of(m.Text), After: m.Text[m.OpinionSpan.End:], Aspect: m.Aspect, Rank: rank}
		ask := seer.Completion{Text: e.Before + seer.Blank + e.After, Aspect: m.Aspect, User: c.Reviews[m.Review].User, Item: c.Reviews[m.Review].Item, Top: predictionsShown}
		done, err := model.Complete(ctx, ask)
		if err != nil {
			return nil, err
		}
		e.Predictions, shown[m.Opinion] = done.Opinions, true
		worst = append(worst, e)
	}
	return worst, nil
}
