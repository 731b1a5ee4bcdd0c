package nn

import (
	"math"
	"testing"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// Whatever has zeros, Dense gives what onnxruntime's whole products do.
func TestSkippingZerosChangesNoResult(t *testing.T) {
	const rows, in, out = 37, sparseWidth + 9, sparseWidth + kernel.Tile
	p, random := &pass{engine: newGraph(t, 3).engine}, seeded(1)
	thinned := func(cols int, share float64) Matrix {
		m := NewMatrix(rows, cols)
		for i := cols; i < len(m.Data); i++ { // the first row stays empty
			if random.Float64() < share {
				m.Data[i] = 2*random.Float32() - 1
			}
		}
		return m
	}
	l := NewDense("dense", in, out, random)
	l.Bias = NewParam("bias", 1, out, 1, random)
	for _, shares := range [][2]float64{{0.2, 1}, {1, 0.2}, {1, 1}, {0, 0.01}, {1, 0}, {0.01, 0.3}} {
		x, d := thinned(in, shares[0]), thinned(out, shares[1])
		gotY := l.forward(p, []Matrix{x})
		gotDx := l.backward(p, []Matrix{x}, d)[0]
		if want := shares[0] < 1 && kernel.Vectorised(); l.sparseInput != want {
			t.Errorf("shares %v: sparseInput is %v", shares, l.sparseInput)
		}
		var y, dx Matrix
		dw, dBias := NewMatrix(out, in), NewMatrix(1, out)
		p.affine(&y, x, l.Weights.Matrix, l.Bias.Matrix)
		p.affineBackward(&dx, dw, dBias, d, x, l.Weights.Matrix)
		for name, pair := range map[string][2]Matrix{"y": {gotY, y}, "dx": {gotDx, dx}, "dW": {l.Weights.grad, dw}, "db": {l.Bias.grad, dBias}} {
			for i, want := range pair[1].Data {
				if got := pair[0].Data[i]; !(math.Abs(float64(got-want)) < 1e-4) {
					t.Fatalf("shares %v: %s[%d] = %v, want %v", shares, name, i, got, want)
				}
			}
		}
	}
	if err := p.err(); err != nil {
		t.Error(err)
	}
}
