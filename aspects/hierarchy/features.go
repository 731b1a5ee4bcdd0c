package hierarchy

import (
	"math"
	"slices"
)

// The features of a pair of concepts. Each grows as the two get closer.
const (
	globalContext = iota
	localContext
	reviewPMI
	sentencePMI
	syntacticNearness
	patternMatches
	lengthLikeness
	definitionOverlap
	featureCount
)

// features names the features, and gives the Part that each belongs to.
var features = [featureCount]struct {
	name string
	part Part
}{
	globalContext:     {"global_context", ContextFeatures},
	localContext:      {"local_context", ContextFeatures},
	reviewPMI:         {"review_pmi", CooccurrenceFeatures},
	sentencePMI:       {"sentence_pmi", CooccurrenceFeatures},
	syntacticNearness: {"syntactic_distance", SyntacticFeature},
	patternMatches:    {"patterns", PatternFeature},
	lengthLikeness:    {"length_difference", LexicalFeatures},
	definitionOverlap: {"definition_overlap", LexicalFeatures},
}

// row holds f(a, b) for one a: row[j][b] is feature j.
type row [featureCount][]float32

func newRow(n int) (r row) {
	for j := range r {
		r[j] = make([]float32, n)
	}
	return r
}

// space measures the features of pairs of concepts.
type space struct {
	*evidence
	globals, locals, definitions, shared products
	lengths                              []int
	without                              Part
	// scale brings each feature to a standard deviation of 1, or switches it off.
	scale [featureCount]float32
	// typical has, for each b, the mean of f(a, b) over many a.
	typical row
}

// probes is how many concepts' rows give a space's scale and typical.
const probes = 200

func newSpace(s *sample, d *draft, without Part) *space {
	e, n := gather(s, d), len(d.concepts)
	sp := &space{
		evidence:    e,
		globals:     e.globalContexts().divergences(),
		locals:      e.nearContexts(localWindow, true).divergences(),
		definitions: e.nearContexts(maxTokens, false).definitions(),
		shared:      newProducts(e.passages, e.passages, len(s.passages)),
		lengths:     make([]int, n), without: without, typical: newRow(n),
	}
	for i, c := range d.concepts {
		sp.lengths[i] = len(words(c.name))
	}
	sp.calibrate()
	return sp
}

// minSeen is how often a concept must occur in the text for its distances to mean anything.
const minSeen = 3

// calibrate sets scale and typical.
func (sp *space) calibrate() {
	var known []int
	for a, seen := range sp.seen {
		if seen >= minSeen {
			known = append(known, a)
		}
	}
	for j := range sp.scale {
		sp.scale[j] = 1
	}
	r, picked := newRow(len(sp.seen)), spread(known, probes)
	var sums, squares [featureCount]float64
	for _, a := range picked {
		sp.measure(r, a)
		for j := range r {
			r[j][a] = 0
			for b, f := range r[j] {
				sp.typical[j][b] += f / float32(len(picked))
			}
			for _, b := range known {
				sums[j] += float64(r[j][b])
				squares[j] += float64(r[j][b] * r[j][b])
			}
		}
	}
	pairs := float64(max(1, len(picked)*len(known)))
	for j := range sp.scale {
		sp.scale[j] = 0
		const constant = 1e-9
		if variance := squares[j]/pairs - sums[j]*sums[j]/(pairs*pairs); variance > constant && sp.without&features[j].part == 0 {
			sp.scale[j] = float32(1 / math.Sqrt(variance))
		}
		for b := range sp.typical[j] {
			sp.typical[j][b] *= sp.scale[j]
		}
	}
}

// spread returns at most n of all, evenly spaced.
func spread[T any](all []T, n int) []T {
	if len(all) <= n {
		return slices.Clone(all)
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = all[i*len(all)/n]
	}
	return picked
}

// measure fills r with the features of a and every concept.
func (sp *space) measure(r row, a int) {
	for j := range r {
		clear(r[j])
	}
	sp.globals.add(r[globalContext], a)
	sp.locals.add(r[localContext], a)
	sp.definitions.add(r[definitionOverlap], a)
	sp.shared.add(r[reviewPMI], a)
	for b, together := range r[reviewPMI] {
		if together > 0 {
			r[reviewPMI][b] = pmi(together, float32(len(sp.passages[a])*len(sp.passages[b]))/float32(len(sp.text.passages)))
		}
		r[lengthLikeness][b] = -float32(max(sp.lengths[a]-sp.lengths[b], sp.lengths[b]-sp.lengths[a]))
	}
	for b, m := range sp.meetings[a] {
		r[sentencePMI][b] = pmi(m.times, sp.byChance(a, b))
		r[syntacticNearness][b] = m.nearness / (m.times + sp.written[a] + pseudoCount)
		r[patternMatches][b] = m.under / (m.under + pseudoCount)
	}
	for j := range r {
		for b := range r[j] {
			r[j][b] *= sp.scale[j]
		}
	}
}

// pseudoCount keeps one chance meeting of two rare names from looking like a bond.
const pseudoCount = 2

// pmi is the positive pointwise mutual information of two things that were
// together so many times, and would have been so many by chance.
func pmi(together, byChance float32) float32 {
	return float32(max(0, math.Log(float64((together+pseudoCount)/(byChance+pseudoCount)))))
}
