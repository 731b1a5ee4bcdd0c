package instance

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/seer-toolkit/seer/internal/realdata"
	"github.com/seer-toolkit/seer/internal/table"
	"github.com/seer-toolkit/seer/selection"
)

// solved is an instance whose optimum HiGHS has proven.
type solved struct {
	ID, Tier string
	Optimum  float64
	problem  selection.Problem
}

var tiers = []string{"small", "medium", "large", "huge"}

func readTiers(tb testing.TB) map[string][]solved {
	byTier := map[string][]solved{}
	err := table.Lines(realdata.Path(tb, "selection/instances.jsonl.gz"), table.Options{}, func(_ int, text string) error {
		var s solved
		if err := json.Unmarshal([]byte(text), &s); err != nil {
			return err
		}
		in, err := Parse([]byte(text))
		if err != nil {
			return err
		}
		s.problem, err = in.Problem(tb.Context())
		byTier[s.Tier] = append(byTier[s.Tier], s)
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return byTier
}

func TestRealInstances(t *testing.T) {
	byTier := readTiers(t)
	for _, tier := range tiers {
		var optima, greedy float64
		for _, in := range byTier[tier] {
			s, err := selection.Exact(t.Context(), in.problem)
			if err != nil || !s.Optimal || math.Abs(s.Cost.Total-in.Optimum) > 1e-6 {
				t.Errorf("%s: %+v, %v, want the optimum %v", in.ID, s, err, in.Optimum)
			}
			if s, err = selection.Greedy(t.Context(), in.problem); err != nil {
				t.Fatal(err)
			}
			optima, greedy = optima+in.Optimum, greedy+s.Cost.Total
		}
		if excess := greedy/optima - 1; !(excess <= 0.005) {
			t.Errorf("%s: greedy is %.2f%% above the optimum", tier, 100*excess)
		}
	}
}

// BenchmarkTiers solves all the instances of a tier, with δ built beforehand.
func BenchmarkTiers(b *testing.B) {
	byTier := readTiers(b)
	for _, tier := range tiers {
		b.Run(tier, func(b *testing.B) {
			for b.Loop() {
				for _, in := range byTier[tier] {
					if _, err := selection.Exact(b.Context(), in.problem); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e3/float64(b.N), "ms/tier")
		})
	}
}
