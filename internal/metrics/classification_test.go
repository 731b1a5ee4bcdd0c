package metrics

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAUCAgainstEveryPair(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		outcomes := make([]Outcome, rng.IntN(30))
		for k := range outcomes {
			outcomes[k] = Outcome{float64(rng.IntN(6)), rng.IntN(3) > 0}
		}
		var won, pairs float64
		for _, a := range outcomes {
			for _, b := range outcomes {
				if a.Positive && !b.Positive {
					pairs++
					won += (1 + max(-1, min(1, a.Score-b.Score))) / 2
				}
			}
		}
		want := 0.5
		if pairs > 0 {
			want = won / pairs
		}
		if got := AUC(outcomes); math.Abs(got-want) > 1e-12 {
			t.Fatalf("AUC(%v) = %v, want %v", outcomes, got, want)
		}
	}
}

func TestSentimentMeasuresOnWorkedCases(t *testing.T) {
	right, wrong := []Outcome{{2, true}, {1, false}, {3, true}}, []Outcome{{1, true}, {2, false}}
	chances := []Outcome{{0.95, true}, {1, false}, {0.2, false}, {0.2, true}}
	ranked, relevant := []string{"a", "b", "c", "d"}, []string{"b", "d", "z"}
	for name, c := range map[string][2]float64{
		"grouped AUC":       {GroupedAUC([][]Outcome{right, wrong, {{1, true}}}), 0.6},
		"Brier":             {Brier(chances), (0.0025 + 1 + 0.04 + 0.64) / 4},
		"calibration error": {CalibrationError(chances), (0.95 + 0.6) / 4},
		"RMSE":              {RMSE([]float64{1, 2}, []float64{4, 6}), math.Sqrt(12.5)},
		"NDCG":              {NDCG(ranked, relevant, 3), 1 / math.Log2(3) / (1.5 + 1/math.Log2(3))},
		"NDCG, k too large": {NDCG(ranked[:1], ranked[:1], 50), 1},
		"recall":            {Recall(ranked, relevant, 3), 1.0 / 3},
		"nothing":           {Brier(nil) + CalibrationError(nil) + RMSE(nil, nil) + NDCG(ranked, nil, 3) + Recall(ranked, nil, 3), 0},
	} {
		if !(math.Abs(c[0]-c[1]) < 1e-12) {
			t.Errorf("%s = %v, want %v", name, c[0], c[1])
		}
	}
}
