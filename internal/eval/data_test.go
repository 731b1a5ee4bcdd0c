package eval

import (
	"reflect"
	"testing"

	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/sample"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestASampleScoresItsItemsAsTheWholeDoes(t *testing.T) {
	whole := trainedOn(t, sample.Reviews())
	ctx, folder, limit := t.Context(), bundle.Of(whole.model), len(whole.Corpus.Reviews)/2
	all, some := must(Load(ctx, folder, DefaultSample))(t), must(Load(ctx, folder, limit))(t)
	s := some.Sample
	if all.Sample != nil || s.Reviews != len(some.Reviews) || s.Reviews < limit || s.Items == 0 || s.Items > s.ModelItems/2 {
		t.Fatalf("the sample of %d reviews is %v, and that of all %v", limit, s, all.Sample)
	}

	ranksOf := func(data *Data) (ranks []any) {
		scores := must(Opinions(ctx, data, OpinionOptions{}))(t)
		for i, slot := range scores.slots {
			if s.items[slot.item] {
				ranks = append(ranks, slot, scores.ranks[i])
			}
		}
		if data == some && len(ranks) != 2*scores.Sentences {
			t.Error("sentences of other items were scored")
		}
		return ranks
	}
	if got, want := ranksOf(some), ranksOf(all); len(want) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("the sample ranks %v, and the whole %v", got, want)
	}

	scoresOf := func(e *Experiment) (scores []any) {
		for _, c := range explanationScores(t, e, ExplanationOptions{Methods: []string{Product, "textrank"}}).Cases {
			if s.items[c.Item] {
				scores = append(scores, c.User, c.Answers[0].Text(), c.Answers[0].Scores[RougeL], c.Answers[1].Text(), c.Answers[1].Scores[Coverage])
			}
		}
		return scores
	}
	if got, want := scoresOf(must(NewExperiment(ctx, whole.model, some))(t)), scoresOf(whole); len(want) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("the sample's explanations are %v, and the whole's %v", got, want)
	}

	got, want := must(Sentiment(ctx, some, nil))(t), must(Sentiment(ctx, all, nil))(t)
	if got.RMSE != want.RMSE || got.Baseline.NDCG != want.Baseline.NDCG || got.Triples == 0 || got.Triples >= want.Triples {
		t.Errorf("the sample's sentiment scores are %+v, and the whole's %+v", got, want)
	}
}
