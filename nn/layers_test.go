package nn

import (
	"math"
	"slices"
	"testing"
)

func TestProductsMatchTheirDefinition(t *testing.T) {
	e, random := newGraph(t, 3).engine, seeded(1)
	for _, size := range [][3]int{{1, 1, 1}, {5, 700, 400}, {130, 301, 150}} {
		rows, in, out := size[0], size[1], size[2]
		x, w := NewParam("x", rows, in, 1, random), NewParam("w", out, in, 1, random)
		var affine, scratch Matrix
		swapped := NewMatrix(rows, out)
		e.affine(&affine, x.Matrix, w.Matrix, Matrix{1, out, slices.Repeat([]float32{2}, out)})
		e.timesTransposed(swapped, x.Matrix, w.Matrix, &scratch)
		for k := range swapped.Data {
			var want float64
			for j := range in {
				want += float64(x.Row(k / out)[j]) * float64(w.Row(k % out)[j])
			}
			if math.Abs(float64(affine.Data[k])-2-want) > 1e-3 || math.Abs(float64(swapped.Data[k])-want) > 1e-3 {
				t.Fatalf("%v: element %d is %v and %v, want %v and 2 more", size, k, swapped.Data[k], affine.Data[k], want)
			}
		}
	}
	if e.run(forwardOperator, NewMatrix(2, 2), NewMatrix(2, 3), NewMatrix(2, 4)); e.err() == nil {
		t.Error("a product of unfit shapes did not fail")
	}
}

// The reference is each paper's update, in float64, of every weight at every step.
func TestOptimisersMatchTheirPapers(t *testing.T) {
	const rows, cols, rate, decay = 3, 11, 0.01, 0.5
	for name, c := range map[string]struct {
		rule  OptimiserOptions
		table bool
	}{
		"AdamW":          {OptimiserOptions{Rate: rate, WeightDecay: decay}, false},
		"RMSprop":        {OptimiserOptions{Rate: rate, RMSprop: true}, false},
		"sparse RMSprop": {OptimiserOptions{TableRate: rate, RMSprop: true}, true},
	} {
		random := seeded(1)
		p := NewParam("p", rows, cols, 1, random)
		if c.table {
			p = NewTable("p", rows, cols, 1, random)
		}
		optimiser := NewOptimiser(&Graph{pass: pass{engine: newGraph(t, 1).engine}, params: []*Param{p}}, c.rule)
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

func TestDropoutKeepsTheMeanAndIsOffOutsideTraining(t *testing.T) {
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
