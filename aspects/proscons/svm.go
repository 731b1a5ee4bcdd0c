package proscons

import (
	"cmp"
	"context"
	"slices"
)

// point is a distinct example: a unit vector whose non-zero coordinates are all
// equal, and how often it occurs.
type point struct {
	at    []int
	value float64
	count int
}

func (p point) dot(w []float64) (sum float64) {
	for _, i := range p.at {
		sum += w[i]
	}
	return sum * p.value
}

func (p point) addTo(w []float64, times float64) {
	for _, i := range p.at {
		w[i] += times * p.value
	}
}

// The solver stops when no pair of points violates the optimality conditions by
// more than this share of ρ, or after maxRounds rounds.
const (
	tolerance = 1e-3
	maxRounds = 2000
)

// oneClassSVM solves the dual of the ν one-class SVM with a linear kernel
// (Schölkopf, Platt, Shawe-Taylor, Smola and Williamson, 2001):
//
//	minimise ½‖w‖², w = Σ αᵢxᵢ, subject to 0 ≤ αᵢ ≤ countᵢ and Σ αᵢ = ν Σ countᵢ
//
// A point is inside where w·x ≥ ρ, and at most a share ν of the examples are not.
// Each round pairs the points that most need more α with those that most need
// less, and solves each pair exactly.
func oneClassSVM(ctx context.Context, points []point, dimensions int, nu float64) (w []float64, rho float64, err error) {
	w = make([]float64, dimensions)
	alpha, scores := make([]float64, len(points)), make([]float64, len(points))
	for i, p := range points {
		alpha[i] = nu * float64(p.count)
		p.addTo(w, alpha[i])
	}
	room := func(i int) float64 { return float64(points[i].count) - alpha[i] }
	var low, high []int
	for range maxRounds {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		low, high = low[:0], high[:0]
		for i, p := range points {
			if scores[i] = p.dot(w); room(i) > 0 {
				low = append(low, i)
			}
			if alpha[i] > 0 {
				high = append(high, i)
			}
		}
		byScore := func(i, j int) int { return cmp.Or(cmp.Compare(scores[i], scores[j]), i-j) }
		rho = scores[slices.MinFunc(low, byScore)]
		top := scores[slices.MaxFunc(high, byScore)]
		if top-rho <= tolerance*rho {
			break
		}
		low = slices.DeleteFunc(low, func(i int) bool { return scores[i] >= top })
		high = slices.DeleteFunc(high, func(i int) bool { return scores[i] <= rho })
		slices.SortFunc(low, byScore)
		slices.SortFunc(high, func(i, j int) int { return byScore(j, i) })
		for l, h := 0, 0; l < len(low) && h < len(high) && scores[low[l]] < scores[high[h]]; {
			i, j := low[l], high[h]
			step := min(room(i), alpha[j], pairStep(w, points[i], points[j]))
			if step > 0 {
				points[i].addTo(w, step)
				points[j].addTo(w, -step)
			}
			// Move past a point once it reaches its bound, and past both once the pair is solved.
			switch {
			case step > 0 && step == room(i):
				alpha[i], alpha[j], l = float64(points[i].count), alpha[j]-step, l+1
			case step > 0 && step == alpha[j]:
				alpha[i], alpha[j], h = alpha[i]+step, 0, h+1
			default:
				alpha[i], alpha[j], l, h = alpha[i]+max(step, 0), alpha[j]-max(step, 0), l+1, h+1
			}
		}
	}
	return w, rho * (1 - tolerance), nil
}

// pairStep returns how much α to move from b to a, bounds aside.
func pairStep(w []float64, a, b point) float64 {
	distance := 2.0 // ‖a − b‖²
	for _, i := range a.at {
		if slices.Contains(b.at, i) {
			distance -= 2 * a.value * b.value
		}
	}
	const same = 1e-12
	return (b.dot(w) - a.dot(w)) / max(distance, same)
}
