package nn

import (
	"math"
	"slices"
	"testing"
)

// Sizes here are not multiples of 8, so the assembly and the Go each do a part.

func TestSquashMatchesTheMathLibrary(t *testing.T) {
	const n = 4003
	a, b, y := make([]float32, n), make([]float32, n), make([]float32, n)
	for i := range a {
		a[i], b[i] = float32((i*1009)%n-n/2)/100, 0.25
	}
	for curve, want := range map[float32]func(float64) float64{
		tanhCurve:    math.Tanh,
		sigmoidCurve: func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
	} {
		for _, size := range []int{n, 7} {
			for first := 0; first+size <= n; first += size {
				squash(y[first:][:size], a[first:], b[first:], curve)
			}
			for i, got := range y {
				if x := float64(a[i] + b[i]); math.Abs(float64(got)-want(x)) > 1e-6 {
					t.Fatalf("curve %v at %v = %v, want %v", curve, x, got, want(x))
				}
			}
		}
	}
	nan := slices.Repeat([]float32{float32(math.NaN())}, 9)
	if squash(y[:9], nan, nan, tanhCurve); !math.IsNaN(float64(y[0])) || !math.IsNaN(float64(y[8])) {
		t.Errorf("NaNs became %v, which would hide a divergence", y[:9])
	}
}

func TestProductsMatchTheirDefinition(t *testing.T) {
	e, random := newEngine(t, 3), seeded(1)
	for _, size := range [][3]int{{1, 1, 1}, {5, 700, 400}, {130, 301, 150}} {
		rows, in, out := size[0], size[1], size[2]
		x, w := NewParam("x", rows, in, 1, random), NewParam("w", out, in, 1, random)
		var affine, scratch Matrix
		turned := NewMatrix(rows, out)
		e.Affine(&affine, x.Matrix, w.Matrix, Matrix{1, out, slices.Repeat([]float32{2}, out)})
		e.timesTransposed(turned, x.Matrix, w.Matrix, &scratch)
		for k := range turned.Data {
			var want float64
			for j := range in {
				want += float64(x.Row(k / out)[j]) * float64(w.Row(k % out)[j])
			}
			if math.Abs(float64(affine.Data[k])-2-want) > 1e-3 || math.Abs(float64(turned.Data[k])-want) > 1e-3 {
				t.Fatalf("%v: element %d is %v and %v, want %v and 2 more", size, k, turned.Data[k], affine.Data[k], want)
			}
		}
	}
	if e.run(forwardProgram, NewMatrix(2, 2), NewMatrix(2, 3), NewMatrix(2, 4)); e.Err() == nil {
		t.Error("a product of unfit shapes did not fail")
	}
}

// The reference is each paper's update, in float64, of every weight at every step.
func TestOptimisersMatchTheirPapers(t *testing.T) {
	const rows, cols, rate, decay = 3, 11, 0.01, 0.5
	for name, c := range map[string]struct {
		rule  Rule
		table bool
	}{
		"AdamW":          {Rule{Rate: rate, WeightDecay: decay, Method: Adam()}, false},
		"RMSprop":        {Rule{Rate: rate, Method: RMSprop()}, false},
		"sparse RMSprop": {Rule{TableRate: rate, Method: RMSprop()}, true},
	} {
		random := seeded(1)
		p := NewParam("p", rows, cols, 1, random)
		if c.table {
			p = NewTable("p", rows, cols, 1, random)
		}
		optimiser := NewOptimiser(&Graph{pass: pass{Engine: newEngine(t, 1)}, params: []*Param{p}}, c.rule)
		var want, mean, square [rows * cols]float64
		for i, w := range p.Data {
			want[i] = float64(w)
		}
		for step := 1.0; step <= 60; step++ {
			if d := NewParam("d", rows, cols, 1, random); c.table {
				p.accumulate(random.Int32N(rows), d.Row(0), 1)
			} else {
				copy(p.grad.Data, d.Data)
			}
			for i, g32 := range p.grad.Data {
				if g := float64(g32); name == "AdamW" {
					mean[i], square[i] = 0.9*mean[i]+0.1*g, 0.999*square[i]+0.001*g*g
					want[i] -= rate * (decay*want[i] + mean[i]/(1-math.Pow(0.9, step))/(math.Sqrt(square[i]/(1-math.Pow(0.999, step)))+1e-8))
				} else {
					square[i] = 0.99*square[i] + 0.01*g*g
					want[i] -= rate * g / (math.Sqrt(square[i]) + 1e-8)
				}
			}
			optimiser.Step()
		}
		for i, w := range p.Data {
			if math.Abs(float64(w)-want[i]) > 1e-4 {
				t.Fatalf("%s: weight %d is %v, want %v", name, i, w, want[i])
			}
		}
	}
}

func TestDropoutKeepsTheMeanAndRestsOutsideTraining(t *testing.T) {
	ones := Matrix{100, 100, slices.Repeat([]float32{1}, 10000)}
	layer := &Dropout{Rate: 0.25}
	var sum, zeros float64
	for _, y := range layer.forward(&pass{random: seeded(1)}, []Matrix{ones}).Data {
		if sum += float64(y); y == 0 {
			zeros++
		}
	}
	if math.Abs(zeros-2500) > 200 || math.Abs(sum-10000) > 300 {
		t.Errorf("%v of 10000 were dropped, and the sum is %v", zeros, sum)
	}
	if !slices.Equal(layer.forward(&pass{}, []Matrix{ones}).Data, ones.Data) {
		t.Error("it drops outside training")
	}
}
