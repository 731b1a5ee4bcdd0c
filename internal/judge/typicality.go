package judge

import (
	"math"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/stat"
)

const (
	// Typicality is kept within this many standard deviations.
	maxTypicality = 2.5
	// With n mentions in the sample it is shrunk by n / (n + typicalityPseudoCount), since a
	// few reviews do not show what is typical.
	typicalityPseudoCount = 300
)

// typicality measures how like the corpus's other mentions a mention is. Remarks on the
// reviewer's life and misread sentences tend to be unlike them.
type typicality struct {
	// Centroid is the mean of the sample's standardised features, each at unit length.
	Centroid Floats `json:"centroid"`
	// Mean is the sample's mean similarity to it, and Scale turns a difference from that into a z-score.
	Mean  float64 `json:"mean"`
	Scale float64 `json:"scale"`
}

func newTypicality(s standardiser, cases []example) typicality {
	t := typicality{Centroid: make(Floats, regionCount*len(s.Mean))}
	input, n := make([]float32, len(t.Centroid)), float64(len(cases))
	for _, c := range cases {
		s.apply(input, c.features)
		vek32.DivNumber_Inplace(input, length(input)*float32(n))
		vek32.Add_Inplace(t.Centroid, input)
	}
	similarities := make([]float64, len(cases))
	for i, c := range cases {
		s.apply(input, c.features)
		similarities[i] = t.similarity(input)
	}
	if mean, deviation := stat.MeanStdDev(similarities, nil); deviation > 0 { // it is NaN for fewer than two
		t.Mean, t.Scale = mean, n/(n+typicalityPseudoCount)/max(deviation, minDeviation)
	}
	return t
}

func (t *typicality) similarity(input []float32) float64 {
	return float64(vek32.Dot(t.Centroid, input) / length(input))
}

// zScore returns the typicality of standardised features.
func (t *typicality) zScore(input []float32) float64 {
	return min(max((t.similarity(input)-t.Mean)*t.Scale, -maxTypicality), maxTypicality)
}

// length returns the norm of x, or the least number that it can be divided by.
func length(x []float32) float32 { return max(vek32.Norm(x), math.SmallestNonzeroFloat32) }
