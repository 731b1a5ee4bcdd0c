package hierarchy

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// references is how many of the first concepts an aspect's distances are judged against.
const references = 150

// gauge says how far one concept stands out as near another. A much used
// concept is near everything, so d(a, b) is taken off b's typical distance; the
// distances of a little used one are noisy, so what is left becomes a standard
// score among a's.
type gauge struct {
	*space
	weights weights
	usual   []float64 // the typical distance of each concept
	// r, d and standing are the features, distances and scores of the concept last loaded.
	r           row
	d, standing []float64
}

func newGauge(sp *space, w weights) *gauge {
	n := len(sp.seen)
	g := &gauge{space: sp, weights: w, usual: make([]float64, n), r: newRow(n), d: make([]float64, n), standing: make([]float64, n)}
	w.distances(g.usual, sp.typical)
	return g
}

// load measures a against every concept.
func (g *gauge) load(a int) {
	g.measure(g.r, a)
	g.judge(a, g.r)
}

// judge is load for features that have been measured.
func (g *gauge) judge(a int, r row) {
	g.weights.distances(g.d, r)
	others := make([]float64, 0, references)
	for b, d := range g.d {
		g.standing[b] = g.usual[b] - d
		if b != a && g.seen[b] >= minSeen && len(others) < references {
			others = append(others, g.standing[b])
		}
	}
	mean, deviation := stat.MeanStdDev(others, nil)
	for b := range g.standing {
		g.standing[b] = (g.standing[b] - mean) / deviation
		if g.seen[a] < minSeen || g.seen[b] < minSeen || !(deviation > 0) {
			g.standing[b] = math.NaN() // which meets no threshold
		}
	}
}

// mutualStanding returns the standing of the more used of two concepts for the
// less used, or NaN where one is too rare to tell.
func (g *gauge) mutualStanding(a, b int) float64 {
	if g.seen[a] > g.seen[b] {
		a, b = b, a
	}
	g.load(a)
	return g.standing[b]
}
