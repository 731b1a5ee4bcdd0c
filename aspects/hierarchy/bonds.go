package hierarchy

import "math"

// What it takes for a concept to be a kind of product: reviewers point at it
// ("this pedal") so many times, and in such a share of its uses.
const (
	minPointings  = 3
	pointingShare = 0.08
)

// isProduct reports whether reviewers use a concept for the thing that they bought.
func (e *evidence) isProduct(a int) bool {
	return e.pointedAt[a] >= minPointings && e.pointedAt[a] >= pointingShare*e.seen[a]
}

// byChance returns how often two concepts would meet if they were independent.
func (e *evidence) byChance(a, b int) float32 {
	return e.written[a] * e.written[b] / float32(e.sentences)
}

// company is a strength of the habit of naming one concept with another.
type company struct {
	// They meet so many times, in such a share of the first one's uses, which is so
	// many standard deviations more than chance would give.
	times, share, surprise float64
	// modifiers says whether the meetings count in which the first only modifies the other.
	modifiers bool
}

// The company that lets a node be guessed as a parent, and that makes it sure.
var (
	someCompany  = company{times: 2, share: 0.25, surprise: 1.5, modifiers: true}
	closeCompany = company{times: 8, share: 0.4, surprise: 3}
)

// keeps reports whether reviewers speak of a together with b, as they do of a
// part and its whole. Words that are merely used alike ("idea", "luck") do not.
func (e *evidence) keeps(c company, a, b int) bool {
	m := e.meetings[a][b]
	times, expected := float64(m.times), float64(e.byChance(a, b))
	if !c.modifiers {
		times -= float64(m.modifying)
	}
	return times >= max(c.times, c.share*float64(e.written[a]), expected+c.surprise*math.Sqrt(expected+1))
}

// siblingShare is the share of two concepts' meetings that must be in lists for them to be siblings.
const siblingShare = 0.25

// areSiblings reports whether reviewers list a and b side by side.
func (e *evidence) areSiblings(a, b int) bool {
	m := e.meetings[a][b]
	return m.beside > 0 && m.beside >= siblingShare*m.times
}

// What it takes for patterns to settle a parent: so many matches, which are such
// a share of the concept's matches with any parent, and of its uses.
const (
	minMatches   = 3
	matchesShare = 0.6
	usesShare    = 0.03
)

// statedParent returns the concept that reviewers keep calling a a part or a kind
// of, if they name little else.
func (e *evidence) statedParent(a int) (parent int, ok bool) {
	var all, most float32
	for other, m := range e.meetings[a] {
		if other == Root {
			continue
		}
		if all += m.under; m.under > most { // a tie is no majority, so the order does not matter
			parent, most = other, m.under
		}
	}
	return parent, most >= max(minMatches, matchesShare*all, usesShare*e.seen[a])
}
