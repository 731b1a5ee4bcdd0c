package treebuild

import "math"

// A concept is a kind of product if it follows a demonstrative ("this pedal") this
// many times, and in this share of its occurrences.
const (
	minDemonstratives  = 3
	demonstrativeShare = 0.08
)

// isProduct reports whether reviewers use a concept for the thing that they bought.
func (e *corpusCounts) isProduct(a int) bool {
	return e.afterDemonstrative[a] >= minDemonstratives && e.afterDemonstrative[a] >= demonstrativeShare*e.frequency[a]
}

// expectedCooccurrences returns how many sentences two concepts would share if they were independent.
func (e *corpusCounts) expectedCooccurrences(a, b int) float32 {
	return e.nestedFrequency[a] * e.nestedFrequency[b] / float32(e.sentences)
}

// associationTest is a set of thresholds on how often one concept co-occurs with another.
type associationTest struct {
	// They must co-occur count times, in this share of the first one's occurrences,
	// and this many standard deviations more often than by chance.
	count, share, deviations float64
	// modifiers says whether it counts when the first directly precedes the other.
	modifiers bool
}

// A weak association lets a node be guessed as a parent, and a strong one makes that sure.
var (
	weakAssociation   = associationTest{count: 2, share: 0.25, deviations: 1.5, modifiers: true}
	strongAssociation = associationTest{count: 8, share: 0.4, deviations: 3}
)

// associated reports whether a co-occurs with b enough to pass a test, as a part does
// with its whole. Words that only have similar contexts ("idea", "luck") do not.
func (e *corpusCounts) associated(c associationTest, a, b int) bool {
	m := e.cooccurrences[a][b]
	count, expected := float64(m.count), float64(e.expectedCooccurrences(a, b))
	if !c.modifiers {
		count -= float64(m.modifying)
	}
	return count >= max(c.count, c.share*float64(e.nestedFrequency[a]), expected+c.deviations*math.Sqrt(expected+1))
}

// siblingShare is the share of two concepts' co-occurrences that must be coordinations for them to be siblings.
const siblingShare = 0.25

// areSiblings reports whether reviewers list a and b side by side.
func (e *corpusCounts) areSiblings(a, b int) bool {
	m := e.cooccurrences[a][b]
	return m.coordinated > 0 && m.coordinated >= siblingShare*m.count
}

// Patterns decide a parent with this many matches, if those are this share of the
// concept's matches with any parent, and this share of its occurrences.
const (
	minMatches     = 3
	matchesShare   = 0.6
	frequencyShare = 0.03
)

// parentByPatterns returns the concept that most part-of and is-a patterns put a under.
func (e *corpusCounts) parentByPatterns(a int) (parent int, ok bool) {
	var all, most float32
	for other, m := range e.cooccurrences[a] {
		if other == root {
			continue
		}
		if all += m.subordinate; m.subordinate > most { // a tie is no majority, so the order does not matter
			parent, most = other, m.subordinate
		}
	}
	return parent, most >= max(minMatches, matchesShare*all, frequencyShare*e.frequency[a])
}
