package treebuild

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
)

// plainTree is a tree whose distances are found by walking it.
type plainTree struct {
	parent []int
	edge   []float64
}

func (p plainTree) path(a, b int) (length float64) {
	for a != b {
		if a < b {
			a, b = b, a
		}
		length, a = length+p.edge[a], p.parent[a]
	}
	return length
}

func (p plainTree) information() (sum float64) {
	for a := range p.parent {
		for b := range a {
			sum += p.path(a, b)
		}
	}
	return sum
}

func TestObjectivesAgainstTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	g, plain, initial := newWeightedTree(), plainTree{[]int{0}, []float64{0}}, 0.0
	for a := 1; a < 25; a++ {
		d, all := make([]float64, a), make([]int, a)
		for x := range d {
			d[x], all[x] = 0.5+3*random.Float64(), x
		}
		for p, got := range g.score(d, all) {
			grown := plainTree{append(plain.parent[:a:a], p), append(plain.edge[:a:a], d[p])}
			want := objectives{
				evolution:   math.Pow(grown.information()-plain.information(), 2),
				discrepancy: math.Pow(grown.information()-initial, 2) / float64(a+1),
			}
			for x := range d {
				want[inconsistency] += math.Pow(grown.path(a, x)-d[x], 2)
			}
			for k := range want {
				if !scalar.EqualWithinAbsOrRel(got[k], want[k], 1e-9, 1e-9) {
					t.Fatalf("node %d under %d: objective %d is %g, want %g", a, p, k, got[k], want[k])
				}
			}
		}
		p := random.IntN(a)
		g.insert(a, p, d[p])
		plain = plainTree{append(plain.parent, p), append(plain.edge, d[p])}
		if a == 5 {
			g.initial, initial = g.information, plain.information()
		}
	}
}

func TestBestScalesEachObjective(t *testing.T) {
	scores := []objectives{{1e9, 1e9, 2}, {2e9, 2e9, 1}}
	if got := best(scores, objectives{0.2, 0.2, 0.6}); got != 1 {
		t.Errorf("got %d, though inconsistency has most of the weight", got)
	}
	if got := best(scores, objectives{0.3, 0.3, 0.4}); got != 0 {
		t.Errorf("got %d, though inconsistency has less than half of the weight", got)
	}
}

// No small step from the closed form lowers the loss that it claims to minimise.
func TestRidgeMinimisesItsLoss(t *testing.T) {
	const eta, gamma = 0.2, 0.7
	random, prior := rand.New(rand.NewPCG(2, 2)), evenWeights()
	examples, counts := make([]example, 200), map[int]float64{}
	for i := range examples {
		examples[i].edges = 1 + random.IntN(1+random.IntN(farEdges))
		counts[examples[i].edges]++
		for j := range examples[i].f {
			examples[i].f[j] = random.NormFloat64() - float64(j*examples[i].edges)/4
		}
	}
	loss := func(w weights) (sum float64) {
		for _, e := range examples {
			miss := w.bias - float64(e.edges)
			for j, f := range e.f {
				miss += w.w[j] * f
			}
			sum += miss * miss / counts[e.edges] / float64(len(counts))
		}
		for j, x := range w.w {
			sum += eta*x*x + gamma*(x-prior.w[j])*(x-prior.w[j])
		}
		return sum
	}
	fitted := must(ridge(examples, eta, gamma, prior))(t)
	for j := range featureCount + 1 {
		for _, step := range []float64{-1e-4, 1e-4} {
			moved := fitted
			if j < featureCount {
				moved.w[j] += step
			} else {
				moved.bias += step
			}
			if loss(moved) < loss(fitted) {
				t.Errorf("a step of %g in weight %d lowers the loss", step, j)
			}
		}
	}
}

func TestDivergencesAgainstTheirDefinition(t *testing.T) {
	around := [][]int32{{0, 0, 1, 2}, {1, 1, 1, 3, 0}, {4, 2}}
	c := newContexts(len(around), 5, func(concept int, yield func(int32)) {
		for _, word := range around[concept] {
			yield(word)
		}
	})
	model := func(concept int) (p [5]float64) {
		for _, word := range around[concept] {
			p[word] += 1 / float64(len(around[concept]))
		}
		return p
	}
	for a := range around {
		got := make([]float32, len(around))
		c.divergences().add(got, a)
		for b := range around {
			want := math.Ln2
			for word, p := range model(a) {
				if q := c.background[word]; p > 0 {
					want += p*math.Log(p/q) - p*math.Log(p/((model(b)[word]+q)/2))
				}
			}
			if math.Abs(float64(got[b])-want) > 1e-6 {
				t.Errorf("%d, %d: got %g, want %g", a, b, got[b], want)
			}
		}
	}
}
