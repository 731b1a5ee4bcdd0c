package kernel

import (
	"math"
	"slices"
	"testing"
)

// Sizes here are not multiples of 8, so the assembly and the Go each do a part.

func TestActivationsMatchTheMathLibrary(t *testing.T) {
	const n = 4003
	a, b, y := make([]float32, n), make([]float32, n), make([]float32, n)
	for i := range a {
		a[i], b[i] = float32((i*1009)%n-n/2)/100, 0.25
	}
	for name, f := range map[string]struct {
		got  func(y, a, b []float32)
		want func(float64) float64
	}{
		"tanh":    {Tanh, math.Tanh},
		"sigmoid": {Sigmoid, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }},
	} {
		for _, size := range []int{n, 7} {
			for first := 0; first+size <= n; first += size {
				f.got(y[first:][:size], a[first:], b[first:])
			}
			for i, got := range y {
				if x := float64(a[i] + b[i]); math.Abs(float64(got)-f.want(x)) > 1e-6 {
					t.Fatalf("%s(%v) = %v, want %v", name, x, got, f.want(x))
				}
			}
		}
	}
	nan := slices.Repeat([]float32{float32(math.NaN())}, 9)
	if Tanh(y[:9], nan, nan); !math.IsNaN(float64(y[0])) || !math.IsNaN(float64(y[8])) {
		t.Errorf("NaNs became %v, which would hide a divergence", y[:9])
	}
}

func TestSoftmax(t *testing.T) {
	scores := []float32{1000, 999, 0, -1e30, 998, 997.5, 990, 1000, 980, 999.9, 3}
	want, total := make([]float64, len(scores)), 0.0
	for i, s := range scores {
		want[i] = math.Exp(float64(s) - 1000)
		total += want[i]
	}
	Softmax(scores)
	for i, got := range scores {
		if math.Abs(float64(got)-want[i]/total) > 1e-6 {
			t.Errorf("share %d is %v, want %v", i, got, want[i]/total)
		}
	}
}
