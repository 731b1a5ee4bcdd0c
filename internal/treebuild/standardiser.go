package treebuild

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// referenceConcepts is how many of the first concepts give the mean and deviation of a z-score.
const referenceConcepts = 150

// standardiser turns the distances from one concept a into z-scores, which are high
// for the concepts that are unusually near it. A frequent b is near everything, so d(a, b)
// is first subtracted from b's mean distance. The results are then standardised over b,
// since the distances of a rare a vary more.
type standardiser struct {
	*featureSpace
	weights weights
	// meanDistance has each concept's mean distance from the others.
	meanDistance []float64
	// r, distances and zScore are from the concept last loaded to every concept.
	r                 featureRows
	distances, zScore []float64
}

func newStandardiser(sp *featureSpace, w weights) *standardiser {
	n := len(sp.frequency)
	g := &standardiser{featureSpace: sp, weights: w, meanDistance: make([]float64, n), r: newFeatureRows(n), distances: make([]float64, n), zScore: make([]float64, n)}
	w.distances(g.meanDistance, sp.meanFeatures)
	return g
}

// load computes the features, distances and z-scores from a to every concept.
func (g *standardiser) load(a int) {
	g.measure(g.r, a)
	g.standardise(a, g.r)
}

// standardise is load for features that are already computed.
func (g *standardiser) standardise(a int, r featureRows) {
	g.weights.distances(g.distances, r)
	others := make([]float64, 0, referenceConcepts)
	for b, d := range g.distances {
		g.zScore[b] = g.meanDistance[b] - d
		if b != a && g.frequency[b] >= minFrequency && len(others) < referenceConcepts {
			others = append(others, g.zScore[b])
		}
	}
	mean, deviation := stat.MeanStdDev(others, nil)
	for b := range g.zScore {
		g.zScore[b] = (g.zScore[b] - mean) / deviation
		if g.frequency[a] < minFrequency || g.frequency[b] < minFrequency || !(deviation > 0) {
			g.zScore[b] = math.NaN() // which meets no threshold
		}
	}
}

// pairZScore returns the z-score from the rarer of two concepts to the more frequent,
// or NaN if one is too rare to tell.
func (g *standardiser) pairZScore(a, b int) float64 {
	if g.frequency[a] > g.frequency[b] {
		a, b = b, a
	}
	g.load(a)
	return g.zScore[b]
}
