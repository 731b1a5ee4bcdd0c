package models

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// weightRidge is the strength of the L2 penalty that shrinks weights towards their prior mean.
	weightRidge = 5
	newtonSteps = 50
	// newtonTolerance is the gain in log likelihood below which a step is the last.
	newtonTolerance = 1e-2
)

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func logit(p float64) float64 { return math.Log(p / (1 - p)) }

// copyAsFloat32 copies weights to dst.
func copyAsFloat32(dst []float32, weights []float64) {
	for k, w := range weights {
		dst[k] = float32(w)
	}
}

// subsample yields each review with probability limit/total, where total is the
// number of examples that they all give.
func subsample(reviews []review, total, limit int) iter.Seq[*review] {
	return func(yield func(*review) bool) {
		rng := rand.New(rand.NewPCG(0, 0))
		for k := range reviews {
			if (total <= limit || rng.IntN(total) < limit) && !yield(&reviews[k]) {
				return
			}
		}
	}
}

// regression holds the examples of a logistic regression.
type regression struct {
	features []float32 // a row for each example
	positive []bool
}

func (r *regression) add(x []float32, positive bool) {
	r.features, r.positive = append(r.features, x...), append(r.positive, positive)
}

// fit minimises the log loss plus ridge·|w − priorMean|²/2 by Newton's method,
// halving any step that overshoots. It reads the first len(priorMean) features.
func (r *regression) fit(priorMean []float64, ridge float64) []float64 {
	w, step := slices.Clone(priorMean), mat.NewVecDense(len(priorMean), nil)
	least := math.Inf(1)
	for range newtonSteps {
		loss, gradient, hessian := r.derivatives(w, priorMean, ridge)
		if !(loss <= least) {
			step.ScaleVec(0.5, step)
			floats.Add(w, step.RawVector().Data)
			continue
		}
		var factor mat.Cholesky
		if !factor.Factorize(hessian) || factor.SolveVecTo(step, gradient) != nil {
			break
		}
		least = loss
		floats.Sub(w, step.RawVector().Data)
		if mat.Dot(step, gradient) < newtonTolerance {
			break
		}
	}
	return w
}

// derivatives returns the penalised loss at w, with its first two derivatives.
func (r *regression) derivatives(w, priorMean []float64, ridge float64) (loss float64, gradient *mat.VecDense, hessian *mat.SymDense) {
	n := len(w)
	x, g, h := make([]float64, n), make([]float64, n), make([]float64, n*n)
	for i := range w {
		g[i], h[i*n+i] = ridge*(w[i]-priorMean[i]), ridge
		loss += g[i] * (w[i] - priorMean[i]) / 2
	}
	for k, positive := range r.positive {
		for i, feature := range r.features[k*(len(r.features)/len(r.positive)):][:n] {
			x[i] = float64(feature)
		}
		sign := -1.0
		if positive {
			sign = 1
		}
		right := sigmoid(sign * floats.Dot(w, x))
		loss -= math.Log(right)
		for i, xi := range x {
			g[i] -= sign * (1 - right) * xi
			weight, row := right*(1-right)*xi, h[i*n+i:][:n-i]
			for j, xj := range x[i:][:len(row)] {
				row[j] += weight * xj
			}
		}
	}
	return loss, mat.NewVecDense(n, g), mat.NewSymDense(n, h)
}
