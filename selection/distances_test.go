package selection

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/selection/tfidf"
)

func TestDistancesAreHalfOfOneLessTheCosine(t *testing.T) {
	_, sparse := tfidf.Fit(randomTexts(rand.New(rand.NewPCG(1, 1)), 40, 20, 5))
	vectors := [][]float32{{3, 4}, {0, 0}, {-6, -8}, {4, -3}, {0, 0}, {6, 8}}
	for _, looks := range []int{0, 1000} { // without a table, and with one
		d := FromTFIDF(&countdown{t.Context(), looks}, sparse)
		checkDistances(t, d, func(s, u int) float64 { return tfidf.Cosine(sparse[s], sparse[u]) })
		d, err := FromDense(&countdown{t.Context(), looks}, vectors)
		if err != nil {
			t.Fatal(err)
		}
		checkDistances(t, d, func(s, u int) float64 {
			x, y := vectors[s], vectors[u]
			lengths := math.Hypot(float64(x[0]), float64(x[1])) * math.Hypot(float64(y[0]), float64(y[1]))
			return float64(x[0]*y[0]+x[1]*y[1]) / max(1, lengths)
		})
	}
}

func checkDistances(t *testing.T, d *Distances, cosine func(s, u int) float64) {
	t.Helper()
	for s := range d.Len() {
		var sum float64
		for u, got := range d.Row(s) {
			want := (1 - cosine(s, u)) / 2
			if s == u {
				want = 0
			}
			if sum += want; !near(got, want) {
				t.Fatalf("δ(%d, %d) = %v, want %v", s, u, got, want)
			}
		}
		if !near(d.sums[s], sum) {
			t.Fatalf("row %d sums to %v, want %v", s, d.sums[s], sum)
		}
	}
}

func TestBadDistancesAreRefused(t *testing.T) {
	matrix := func(rows ...[]float64) error { _, err := FromMatrix(rows); return err }
	vectors := func(rows ...[]float32) error { _, err := FromDense(context.Background(), rows); return err }
	for want, err := range map[string]error{
		"row 1 has 1 values":    matrix([]float64{0, 1}, []float64{1}),
		"delta[0][0] is 1":      matrix([]float64{1, 0}, []float64{0, 1}),
		"delta[1][0] is -0.1":   matrix([]float64{0, 1}, []float64{-0.1, 0}),
		"delta[0][1] is NaN":    matrix([]float64{0, math.NaN()}, []float64{1, 0}),
		"vector 1 has 1 values": vectors([]float32{1, 2}, []float32{1}),
		"not a finite number":   vectors([]float32{float32(math.Inf(1))}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := matrix([]float64{1e-7, -1e-7}, []float64{1, -1e-16}); err != nil {
		t.Errorf("rounding noise was refused: %v", err)
	}
}
