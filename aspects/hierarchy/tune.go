package hierarchy

import (
	"cmp"
	"context"
	"slices"
)

// Fit is what Build learnt on the way to a tree.
type Fit struct {
	// Weights has w of d(a, b) = bias + w·f(a, b), by the name of the feature.
	Weights map[string]float64 `json:"weights"`
	Bias    float64            `json:"bias"`
	// Eta draws the weights to zero, and Gamma to their prior.
	Eta   float64 `json:"eta"`
	Gamma float64 `json:"gamma"`
	// Lambda weighs evolution, discrepancy and inconsistency.
	Lambda [objectiveCount]float64 `json:"lambda"`
	// Of TakenOut known nodes, these settings PutBack so many under their parents.
	TakenOut int `json:"taken_out"`
	PutBack  int `json:"put_back"`
	// WordNetPairs counts the pairs of aspects that the prior was learnt from. It
	// is 0 for a tree that owes nothing to WordNet.
	WordNetPairs int `json:"wordnet_pairs"`
}

// The settings that tune tries. The first of each is the default, and wins ties.
var (
	penalties = [...]struct{ eta, gamma float64 }{{1, 30}, {1, 3}, {1, 300}, {30, 30}, {0.1, 0.3}}
	lambdas   = [...]objectives{{1, 1, 1}, {1, 1, 4}, {4, 1, 1}, {1, 4, 1}, {1, 1, 18}}
)

// maxKnown is about how many known nodes the settings are learnt from.
const maxKnown = 200

// knownTree is the part of a tree that needs no distance: the initial hierarchy,
// and the sure claims.
type knownTree struct {
	// nodes has parents before their children, and lacks the root.
	nodes  []int
	parent map[int]int
	rows   map[int]row
}

func newKnownTree(d *draft, sp *space) *knownTree {
	k := &knownTree{parent: map[int]int{}, rows: map[int]row{}}
	started := map[int]bool{Root: true}
	var add func(id int)
	add = func(id int) {
		if started[id] {
			return
		}
		started[id] = true
		p := Root
		if claims := d.concepts[id].claims; len(claims) > 0 && !claims[0].unsure {
			add(claims[0].parent)
			if _, done := k.parent[claims[0].parent]; done {
				p = claims[0].parent
			}
		}
		k.nodes, k.parent[id], k.rows[id] = append(k.nodes, id), p, newRow(len(d.concepts))
		sp.measure(k.rows[id], id)
	}
	for id, c := range d.concepts {
		if len(k.nodes) < maxKnown && len(c.claims) > 0 && !c.claims[0].unsure && sp.seen[id] >= minSeen {
			add(id)
		}
	}
	return k
}

// edges counts the edges between two nodes.
func (k *knownTree) edges(a, b int) int {
	for up, x := 0, a; ; up, x = up+1, k.parent[x] {
		for down, y := 0, b; ; down, y = down+1, k.parent[y] {
			if x == y {
				return up + down
			}
			if y == Root {
				break
			}
		}
	}
}

// examples pairs each of nodes with those before it. The root is left out, since
// being next to it says nothing of how two aspects are used.
func (k *knownTree) examples(nodes []int) (pairs []example) {
	for i, a := range nodes {
		for _, b := range nodes[:i] {
			pairs = append(pairs, k.rows[a].example(b, k.edges(a, b)))
		}
	}
	return pairs
}

// halves divides the leaves into two sets to take out.
func (k *knownTree) halves() (halves [2][]int) {
	inner := map[int]bool{}
	for _, p := range k.parent {
		inner[p] = true
	}
	leaves := slices.DeleteFunc(slices.Clone(k.nodes), func(id int) bool { return inner[id] })
	for i, id := range leaves {
		halves[i%2] = append(halves[i%2], id)
	}
	return halves
}

// tune chooses η, γ and λ: it takes half of the known leaves out, fits the
// distance to what is left, and counts those that the objectives put back where
// they were; then the other half. It returns the distance fitted to them all.
func tune(ctx context.Context, d *draft, sp *space, prior weights, without Part) (weights, Fit, error) {
	k := newKnownTree(d, sp)
	var putBack [len(penalties)][len(lambdas)]int
	var fit Fit
	for _, out := range k.halves() {
		fit.TakenOut += len(out)
		kept := slices.DeleteFunc(slices.Clone(k.nodes), func(id int) bool { return slices.Contains(out, id) })
		examples := k.examples(kept)
		for i, penalty := range penalties {
			w, err := ridge(examples, penalty.eta, penalty.gamma, prior)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return w, fit, err
			}
			in := newInserter(d, newGauge(sp, w), objectives{}, without)
			for _, id := range kept {
				in.gauge.judge(id, k.rows[id])
				in.hang(id, claim{parent: k.parent[id]})
			}
			in.growth.initial = in.growth.information
			for _, id := range out {
				in.gauge.judge(id, k.rows[id])
				for j, lambda := range lambdas {
					if in.lambda = lambda.without(without); in.byDistance(id).parent == k.parent[id] {
						putBack[i][j]++
					}
				}
			}
		}
	}
	fit.PutBack = -1
	for i, penalty := range penalties {
		for j, lambda := range lambdas {
			if putBack[i][j] > fit.PutBack {
				fit.PutBack, fit.Eta, fit.Gamma, fit.Lambda = putBack[i][j], penalty.eta, penalty.gamma, lambda.without(without)
			}
		}
	}
	w, err := ridge(k.examples(k.nodes), fit.Eta, fit.Gamma, prior)
	fit.Bias, fit.Weights = w.bias, map[string]float64{}
	for j, f := range features {
		fit.Weights[f.name] = w.w[j]
	}
	return w, fit, err
}

// without returns lambda with the weights of some objectives at 0, scaled to sum to 1.
func (lambda objectives) without(parts Part) objectives {
	var sum float64
	for k, part := range [...]Part{evolution: Evolution, discrepancy: Discrepancy, inconsistency: Inconsistency} {
		if parts&part != 0 {
			lambda[k] = 0
		}
		sum += lambda[k]
	}
	for k := 0; k < objectiveCount && sum > 0; k++ {
		lambda[k] /= sum
	}
	return lambda
}
