package treebuild

import (
	"math"

	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// The features of a pair of concepts. Each grows as the two get closer.
const (
	globalContext = iota
	localContext
	reviewPMI
	sentencePMI
	syntacticNearness
	patternMatches
	lengthSimilarity
	definitionOverlap
	featureCount
)

// features names the features, and gives the Component that each belongs to.
var features = [featureCount]struct {
	name string
	part Component
}{
	globalContext:     {"global_context", ContextFeatures},
	localContext:      {"local_context", ContextFeatures},
	reviewPMI:         {"review_pmi", CooccurrenceFeatures},
	sentencePMI:       {"sentence_pmi", CooccurrenceFeatures},
	syntacticNearness: {"syntactic_distance", SyntacticFeature},
	patternMatches:    {"patterns", PatternFeature},
	lengthSimilarity:  {"length_difference", LexicalFeatures},
	definitionOverlap: {"definition_overlap", LexicalFeatures},
}

// featureRows holds f(a, b) for one a and every b: [j][b] is feature j.
type featureRows [featureCount][]float32

func newFeatureRows(n int) (r featureRows) {
	for j := range r {
		r[j] = make([]float32, n)
	}
	return r
}

// featureSpace computes the features of pairs of concepts.
type featureSpace struct {
	*corpusCounts
	globals, locals, definitions, shared dotProducts
	lengths                              []int
	without                              Component
	// scale brings each feature to a standard deviation of 1, or switches it off.
	scale [featureCount]float32
	// meanFeatures has, for each b, the mean of f(a, b) over many a.
	meanFeatures featureRows
}

// calibrationConcepts is how many concepts scale and meanFeatures are estimated from.
const calibrationConcepts = 200

func newFeatureSpace(s *textSample, set *conceptSet, without Component) *featureSpace {
	e, n := countCorpus(s, set), len(set.concepts)
	sp := &featureSpace{
		corpusCounts: e,
		globals:      e.globalContexts().divergences(),
		locals:       e.nearContexts(localWindow, true).divergences(),
		definitions:  e.nearContexts(maxTokens, false).definitions(),
		shared:       newDotProducts(e.passages, e.passages, len(s.passages)),
		lengths:      make([]int, n), without: without, meanFeatures: newFeatureRows(n),
	}
	for i, c := range set.concepts {
		sp.lengths[i] = len(taxonomy.Words(c.name))
	}
	sp.calibrate()
	return sp
}

// minFrequency is how often a concept must occur in the text for its distances to mean anything.
const minFrequency = 3

// calibrate sets scale and meanFeatures.
func (sp *featureSpace) calibrate() {
	var known []int
	for a, frequency := range sp.frequency {
		if frequency >= minFrequency {
			known = append(known, a)
		}
	}
	for j := range sp.scale {
		sp.scale[j] = 1
	}
	r, picked := newFeatureRows(len(sp.frequency)), metrics.EvenlySpaced(known, calibrationConcepts)
	var sums, squares [featureCount]float64
	for _, a := range picked {
		sp.measure(r, a)
		for j := range r {
			r[j][a] = 0
			for b, f := range r[j] {
				sp.meanFeatures[j][b] += f / float32(len(picked))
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
		for b := range sp.meanFeatures[j] {
			sp.meanFeatures[j][b] *= sp.scale[j]
		}
	}
}

// measure fills r with the features of a and every concept.
func (sp *featureSpace) measure(r featureRows, a int) {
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
		r[lengthSimilarity][b] = -float32(max(sp.lengths[a]-sp.lengths[b], sp.lengths[b]-sp.lengths[a]))
	}
	for b, m := range sp.cooccurrences[a] {
		r[sentencePMI][b] = pmi(m.count, sp.expectedCooccurrences(a, b))
		r[syntacticNearness][b] = m.nearness / (m.count + sp.nestedFrequency[a] + pseudoCount)
		r[patternMatches][b] = m.subordinate / (m.subordinate + pseudoCount)
	}
	for j := range r {
		for b := range r[j] {
			r[j][b] *= sp.scale[j]
		}
	}
}

// pseudoCount smooths the counts, so that two rare names that co-occur once do not look related.
const pseudoCount = 2

// pmi is the smoothed positive pointwise mutual information of an observed and an expected count.
func pmi(together, expectedCooccurrences float32) float32 {
	return float32(max(0, math.Log(float64((together+pseudoCount)/(expectedCooccurrences+pseudoCount)))))
}
