package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// results runs every kernel on one seeded set of inputs.
func results(seed uint64) map[string][]float32 {
	rng := rand.New(rand.NewPCG(seed, 0))
	random := func(n int) []float32 {
		xs := make([]float32, n)
		for i := range xs {
			xs[i] = rng.Float32()
		}
		return xs
	}
	n, out := Lanes*(1+rng.IntN(13)), map[string][]float32{}
	out["Dot"] = []float32{Dot(random(rng.IntN(40)), random(rng.IntN(40)))}

	// Each vector has a spare last number, which must come out untouched.
	x, y, z := random(n+1), random(n+1), random(n+1)
	Axpy(x[:n], -0.3, y)
	out["Axpy"] = slices.Clone(x)
	AdaGrad(x[:n], y, z, 0.5, 0.1)
	out["AdaGrad"] = slices.Concat(x, y, z)
	MultiplicativeUpdate(z[:n], x, y, random(n), 0.2)
	out["MultiplicativeUpdate"] = slices.Clone(z)

	cells := make([]Cell, rng.IntN(6))
	for i := range cells {
		cells[i] = Cell{rng.Int32N(5), rng.Float32()}
	}
	GradientParts(x[:n], y, z, random(5*(n+3)), n+3, cells)
	out["GradientParts"] = slices.Concat(y, z)

	rows, inner, cols := BlockRows*(1+rng.IntN(3)), 1+rng.IntN(20), BlockCols*(1+rng.IntN(3))
	a, b, c, transposed := random(rows*inner), random(inner*cols), random(rows*cols+1), random(rows*cols+1)
	Product(c, a, b, rows, inner, cols, inner, 1)
	Product(transposed, a, b, rows, inner, cols, 1, rows)
	out["Product"] = slices.Concat(c, transposed)

	var tile [Tile]float32
	SparseRow(&tile, random(5*(Tile+3)), Tile+3, cells)
	out["SparseRow"] = tile[:]

	n = 1 + rng.IntN(40)
	gates, dc := random(4*n), random(n)
	LSTMBackward(gates, random(n), random(n), random(n), dc)
	out["LSTMBackward"] = slices.Concat(gates, dc)
	w, mean, square := random(n), random(n), random(n)
	step := Adam{Beta1: 0.9, Beta2: 0.999}.Step(3, 0.1, 0.01)
	step.Apply(w, random(n), mean, square)
	out["Adam"] = slices.Concat(w, mean, square)
	return out
}

func TestAssemblyAgreesWithGo(t *testing.T) {
	if !vectorised {
		t.Skip("needs AVX2")
	}
	wide := wideVectors
	defer func() { vectorised, wideVectors = true, wide }()
	for seed := range uint64(200) {
		vectorised, wideVectors = true, wide && seed%2 == 0
		got := results(seed)
		vectorised = false
		for name, want := range results(seed) {
			for i, w := range want {
				if gap := math.Abs(float64(got[name][i] - w)); !(gap <= 1e-5*(1+math.Abs(float64(w)))) {
					t.Fatalf("seed %d: %s[%d] = %v, want %v", seed, name, i, got[name][i], w)
				}
			}
		}
	}
}
