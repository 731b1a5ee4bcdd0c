package metrics

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	bootstrapSamples = 1000
	bootstrapTail    = 0.025 // of a 95% interval
)

// Mean returns the mean of values, or 0 if there are none.
func Mean(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return stat.Mean(values, nil)
}

// Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Bootstrap returns the percentile interval of the mean of values, from 1,000
// samples drawn with replacement (Efron 1979). No values give the zero Interval.
func Bootstrap(values []float64, seed uint64) Interval {
	if len(values) == 0 {
		return Interval{}
	}
	random := rand.New(rand.NewPCG(seed, 0))
	means := make([]float64, bootstrapSamples)
	for i := range means {
		var sum float64
		for range values {
			sum += values[random.IntN(len(values))]
		}
		means[i] = sum / float64(len(values))
	}
	slices.Sort(means)
	return Interval{
		Low:  stat.Quantile(bootstrapTail, stat.Empirical, means, nil),
		High: stat.Quantile(1-bootstrapTail, stat.Empirical, means, nil),
	}
}

// PairedT returns the p-value of Student's one-tailed paired t-test, whose
// alternative is that a is greater than b on average. The two have one length.
// Fewer than two pairs, or pairs that never differ, show nothing and give 1.
func PairedT(a, b []float64) float64 {
	if len(a) < 2 {
		return 1
	}
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	n := float64(len(a))
	mean, deviation := stat.MeanStdDev(differences, nil)
	switch {
	case deviation > 0:
		return distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(mean / deviation * math.Sqrt(n))
	case mean > 0:
		return 0
	}
	return 1
}
