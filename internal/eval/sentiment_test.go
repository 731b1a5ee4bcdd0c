package eval

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/internal/cornac"
	"github.com/seer-toolkit/seer/internal/realdata"
	"github.com/seer-toolkit/seer/models"
)

func TestTopAgainstSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		scores, want := make([]float64, 1+rng.IntN(40)), []int(nil)
		for k := range scores {
			scores[k], want = float64(rng.IntN(9)), append(want, k)
		}
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
		var got topK
		n, cut := 1+rng.IntN(10), rng.IntN(len(scores))
		got.offer(scores[:cut], 0, n)
		got.offer(scores[cut:], cut, n)
		if !slices.Equal(got.places, want[:min(n, len(want))]) {
			t.Fatalf("the top %d of %v are %v", n, scores, got.places)
		}
	}
}

func TestDefaultSentimentOnToys(t *testing.T) {
	c, _, err := cornac.ReadData(t.Context(), cornac.Files{
		Ratings: realdata.Path(t, "toy/ratings-train.txt.gz"), TestRatings: realdata.Path(t, "toy/ratings-test.txt.gz"),
		Tuples: realdata.Path(t, "toy/tuples.txt.gz"), Triples: realdata.Path(t, "toy/triples-test.csv.gz"),
	})
	if err != nil {
		t.Fatal(err)
	}
	s, err := FitSentiment(t.Context(), c, models.Options{Seed: 1}, nil)
	if err != nil {
		t.Fatal(err)
	}
	// The baselines were also computed in Python.
	if b := s.Baseline; s.Triples != 55269 || math.Abs(float64(b.AUC)-0.668) > 5e-4 || math.Abs(float64(b.NDCG)-0.0104) > 5e-5 {
		t.Errorf("%d triples, with the baselines %+v", s.Triples, b)
	}
	if s.AUC < 0.695 || s.CalibrationError > 0.01 || s.RMSE > 0.92 || s.NDCG < 0.076 || s.DemandRecall < 0.31 {
		t.Errorf("got %+v, beside %+v", s.SentimentMeasures, s.Baseline)
	}
	if s.Theta.P90-s.Theta.P10 < 0.2 {
		t.Errorf("θ hardly varies: %+v", s.Theta)
	}
}
