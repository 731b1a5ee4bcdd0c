package metrics

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRankCountsTiesAgainst(t *testing.T) {
	nan := float32(math.NaN())
	scores := []float32{3, 1, 3, 0, nan}
	for truth, want := range []int{3, 4, 3, 5, 5} {
		if got := Rank(scores, truth); got != want {
			t.Errorf("rank of score %d = %d, want %d", truth, got, want)
		}
	}
}

func TestMRRAndRecall(t *testing.T) {
	ranks := []int{1, 2, 10, 20}
	if got := MRR(ranks); math.Abs(got-0.4125) > 1e-12 {
		t.Errorf("MRR = %v, want 0.4125", got)
	}
	if got := RecallAt(ranks, 10); got != 0.75 {
		t.Errorf("Recall@10 = %v, want 0.75", got)
	}
	if MRR(nil) != 0 {
		t.Error("the MRR of nothing is not 0")
	}
}

func TestBootstrapMatchesNormalTheory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]float64, 2500)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	got, mean, half := Bootstrap(values, 1), Mean(values), 1.96/50
	if math.Abs(got.Low-(mean-half)) > 0.006 || math.Abs(got.High-(mean+half)) > 0.006 {
		t.Errorf("interval %v, want %v ± %v", got, mean, half)
	}
	if got != Bootstrap(values, 1) {
		t.Error("one seed gave two intervals")
	}
}

func TestPairedT(t *testing.T) {
	// Student's sleep data, whose two-tailed p is 0.002833.
	a := []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}
	b := []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2}
	if got := PairedT(a, b); math.Abs(got-0.002833/2) > 1e-6 {
		t.Errorf("p = %v, want %v", got, 0.002833/2)
	}
	if got := PairedT(b, a); got < 0.99 {
		t.Errorf("p of the other tail = %v", got)
	}
	if got := PairedT(a, a); got != 1 {
		t.Errorf("p of equal samples = %v, want 1", got)
	}
}
