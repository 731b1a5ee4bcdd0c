package wording

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Two sentences are near-duplicates if they share at least
// sharedParts/totalParts of their words, stop words aside (Jaccard's index).
const sharedParts, totalParts = 3, 4

// TokenSet is the set of words that make a sentence's claim.
type TokenSet struct {
	words []uint64 // hashes, sorted
	mask  uint64   // one bit for each, to rule most pairs out in one step
}

// NewTokenSet returns the set of a sentence's corpus.Tokens.
func NewTokenSet(tokens []string) TokenSet {
	var g TokenSet
	for _, token := range tokens {
		if IsWord(token) && !stopWords[token] {
			h := xxhash.Sum64String(strings.TrimSuffix(token, "s")) // a plural makes no other claim
			g.words, g.mask = append(g.words, h), g.mask|1<<(h%64)
		}
	}
	slices.Sort(g.words)
	g.words = slices.Compact(g.words)
	return g
}

// NearDuplicate reports whether the two sentences are the same or near-duplicates.
func (g *TokenSet) NearDuplicate(other *TokenSet) bool {
	// With d words in only one of them and n in the two together, Jaccard's index is (n-d)/(n+d).
	n := len(g.words) + len(other.words)
	most := n * (totalParts - sharedParts) / (totalParts + sharedParts)
	if bits.OnesCount64(g.mask^other.mask) > most {
		return false
	}
	shared := 0
	for a, b := g.words, other.words; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return n-2*shared <= most
}
