package treebuild

import (
	"errors"

	"gonum.org/v1/gonum/mat"
)

// minDistance is the least length of an edge.
const minDistance = 0.05

// weights define the semantic distance d(a, b) = bias + w·f(a, b).
type weights struct {
	bias float64
	w    [featureCount]float64
}

// evenWeights is the prior where no known hierarchy gives one: every feature
// counts the same, and two aspects that have nothing in common are three edges apart.
func evenWeights() weights {
	const edges, each = 3, -0.05
	even := weights{bias: edges}
	for j := range even.w {
		even.w[j] = each
	}
	return even
}

// contextWeights use only the context features. By those synonyms are near, though
// they seldom co-occur.
func contextWeights() (alike weights) {
	alike.w[globalContext], alike.w[localContext], alike.w[definitionOverlap] = -1, -1, -1
	return alike
}

// distances fills d with d(a, b) for the a of r and every b.
func (w weights) distances(d []float64, r featureRows) {
	for b := range d {
		sum := w.bias
		for j := range r {
			sum += w.w[j] * float64(r[j][b])
		}
		d[b] = sum
	}
}

// example is a pair of aspects in a known hierarchy.
type example struct {
	f     [featureCount]float64
	edges int
}

func (r featureRows) example(b, edges int) example {
	e := example{edges: edges}
	for j := range r {
		e.f[j] = float64(r[j][b])
	}
	return e
}

// farEdges is the number of edges past which two aspects are simply unrelated.
const farEdges = 4

// ridge fits weights to the number of edges between known pairs, by the paper's
//
//	w = (FᵀF + (η+γ)I)⁻¹ (Fᵀd + γw₀)
//
// with F and d centred, so that the bias is free. Far pairs outnumber near ones
// by thousands to one, so each number of edges gets the same total weight, and
// the weights sum to 1. With no two kinds of pair to compare, it returns the prior.
func ridge(examples []example, eta, gamma float64, prior weights) (weights, error) {
	var counts [farEdges + 1]float64
	kinds := 0.0
	for _, e := range examples {
		if counts[min(e.edges, farEdges)]++; counts[min(e.edges, farEdges)] == 1 {
			kinds++
		}
	}
	if kinds < 2 {
		return prior, nil
	}
	meanF, meanD := mat.NewVecDense(featureCount, nil), 0.0
	gram, moments := mat.NewSymDense(featureCount, nil), mat.NewVecDense(featureCount, nil)
	for i := range examples {
		edges, f := min(examples[i].edges, farEdges), mat.NewVecDense(featureCount, examples[i].f[:])
		share := 1 / (kinds * counts[edges])
		meanF.AddScaledVec(meanF, share, f)
		meanD += share * float64(edges)
		gram.SymRankOne(gram, share, f)
		moments.AddScaledVec(moments, share*float64(edges), f)
	}
	gram.SymRankOne(gram, -1, meanF)
	moments.AddScaledVec(moments, -meanD, meanF)
	for j := range featureCount {
		gram.SetSym(j, j, gram.At(j, j)+eta+gamma)
	}
	moments.AddScaledVec(moments, gamma, mat.NewVecDense(featureCount, prior.w[:]))

	var fitted weights
	var factors mat.Cholesky
	if !factors.Factorize(gram) {
		return fitted, errors.New("the features of the aspects are not finite")
	}
	w := mat.NewVecDense(featureCount, fitted.w[:])
	err := factors.SolveVecTo(w, moments)
	fitted.bias = meanD - mat.Dot(w, meanF)
	return fitted, err
}
