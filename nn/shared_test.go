package nn

import (
	"math"
	"testing"
)

// The reference keeps P, trains it by Adam in float64, and multiplies by the features at the end.
func TestRowsThatAreNeverReadLearnThroughTheirFeatures(t *testing.T) {
	const rows, read, features, cols, rate = 5, 3, 2, 3, 0.01
	random := seeded(1)
	table := NewTable("table", rows, cols, 0, nil)
	table.Features = NewParam("features", rows, features, 1, random).Matrix
	optimiser := NewOptimiser(&Graph{pass: pass{engine: newGraph(t, 1).engine}, params: []*Param{table}}, OptimiserOptions{FeatureRate: rate})
	var p, mean, square [features * cols]float64
	for update := 1.0; update <= 10; update++ {
		var grad [features * cols]float64
		for range sharedEvery {
			row, d := random.IntN(read), NewParam("d", 1, cols, 1, random).Data
			table.accumulate(int32(row), d, 1)
			optimiser.Step()
			for i := range grad {
				grad[i] += float64(table.Features.Row(row)[i/cols] * d[i%cols])
			}
		}
		for i, g := range grad {
			mean[i], square[i] = 0.9*mean[i]+0.1*g, 0.999*square[i]+0.001*g*g
			p[i] -= rate * mean[i] / (1 - math.Pow(0.9, update)) / math.Sqrt(square[i]/(1-math.Pow(0.999, update)))
		}
	}
	for i, got := range table.Data {
		want := 0.0
		for f, feature := range table.Features.Row(i / cols) {
			want += float64(feature) * p[f*cols+i%cols]
		}
		if want == 0 || math.Abs(float64(got)-want) > 1e-5 {
			t.Errorf("weight %d is %v, want %v", i, got, want)
		}
	}
}
