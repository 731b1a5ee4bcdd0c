package treebuild

import (
	"cmp"
	"context"
	"slices"
)

// Fit records the distance and the hyperparameters that Build chose. It is saved as the tree's Fit.
type Fit struct {
	// Weights has w of d(a, b) = bias + w·f(a, b), by the name of the feature.
	Weights map[string]float64 `json:"weights"`
	Bias    float64            `json:"bias"`
	// Eta is the ridge penalty, and Gamma the penalty on differing from the prior weights.
	Eta   float64 `json:"eta"`
	Gamma float64 `json:"gamma"`
	// Lambda weighs evolution, discrepancy and inconsistency.
	Lambda [objectiveCount]float64 `json:"lambda"`
	// TakenOut counts the held-out leaves, and PutBack those that these settings put under their true parents.
	TakenOut int `json:"taken_out"`
	PutBack  int `json:"put_back"`
	// WordNetPairs counts the pairs of aspects that the prior was learnt from, or is 0 without WordNet.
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
// and the concepts with a sure candidate parent.
type knownTree struct {
	// nodes has parents before their children, and lacks the root.
	nodes  []int
	parent map[int]int
	rows   map[int]featureRows
}

func newKnownTree(set *conceptSet, sp *featureSpace) *knownTree {
	k := &knownTree{parent: map[int]int{}, rows: map[int]featureRows{}}
	started := map[int]bool{root: true}
	var add func(id int)
	add = func(id int) {
		if started[id] {
			return
		}
		started[id] = true
		p := root
		if candidates := set.concepts[id].candidates; len(candidates) > 0 && !candidates[0].Unsure {
			add(candidates[0].Parent)
			if _, done := k.parent[candidates[0].Parent]; done {
				p = candidates[0].Parent
			}
		}
		k.nodes, k.parent[id], k.rows[id] = append(k.nodes, id), p, newFeatureRows(len(set.concepts))
		sp.measure(k.rows[id], id)
	}
	for id, c := range set.concepts {
		if len(k.nodes) < maxKnown && len(c.candidates) > 0 && !c.candidates[0].Unsure && sp.frequency[id] >= minFrequency {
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
			if y == root {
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

// halves splits the leaves into two folds.
func (k *knownTree) halves() (halves [2][]int) {
	internal := map[int]bool{}
	for _, p := range k.parent {
		internal[p] = true
	}
	leaves := slices.DeleteFunc(slices.Clone(k.nodes), func(id int) bool { return internal[id] })
	for i, id := range leaves {
		halves[i%2] = append(halves[i%2], id)
	}
	return halves
}

// tune chooses η, γ and λ by two-fold cross-validation over the known leaves: it fits the
// distance without one fold, and counts the leaves of that fold that the objectives put
// back under their parents. It returns the distance fitted to all the known nodes.
func tune(ctx context.Context, set *conceptSet, sp *featureSpace, prior weights, without Component) (weights, Fit, error) {
	k := newKnownTree(set, sp)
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
			in := newInserter(set, newStandardiser(sp, w), objectives{}, without)
			for _, id := range kept {
				in.scores.standardise(id, k.rows[id])
				in.attach(id, placement{Parent: k.parent[id]})
			}
			in.tree.initial = in.tree.information
			for _, id := range out {
				in.scores.standardise(id, k.rows[id])
				for j, lambda := range lambdas {
					if in.lambda = lambda.without(without); in.byDistance(id).Parent == k.parent[id] {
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
func (lambda objectives) without(parts Component) objectives {
	var sum float64
	for k, part := range [...]Component{evolution: Evolution, discrepancy: Discrepancy, inconsistency: Inconsistency} {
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
