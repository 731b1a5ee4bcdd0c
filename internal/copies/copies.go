// Package copies finds the reviews of one item that have the same text, or nearly.
package copies

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	// Different people write the same short remark, so a text needs minCopyWords
	// to be a copy, and minNearCopyWords to be a near copy.
	minCopyWords, minNearCopyWords = 10, 12
	// nearCopySimilarity is the least Jaccard similarity of the word bigrams of
	// near copies. Two words changed in fifteen leave 0.56.
	nearCopySimilarity = 0.55
	// maxRatingGap is how far the ratings of near copies may differ, as a share of
	// the larger. Past it, the few words that differ may be the verdict.
	maxRatingGap = 0.25
	// A text is compared with at most indexKeys × textsPerKey others, by sketchSize
	// hashes each, which keeps the time linear.
	sketchSize, indexKeys, textsPerKey = 64, 12, 4
)

// The constants of the 64-bit FNV-1a hash.
const fnvBasis, fnvPrime = 14695981039346656037, 1099511628211

// sketch is a bottom-k MinHash sketch (Broder 1997): the smallest hashes of a
// text's word bigrams, in order.
type sketch []uint32

// newSketch also counts the words. It ignores letter case and punctuation.
func newSketch(text []byte) (s sketch, words int) {
	s = make(sketch, 0, len(text)/4)
	previous, word := uint64(0), uint64(fnvBasis)
	for _, r := range string(append(text, ' ')) {
		switch {
		case 'a' <= r && r <= 'z':
			word = (word ^ uint64(r)) * fnvPrime
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			word = (word ^ uint64(unicode.ToLower(r))) * fnvPrime
		case word != fnvBasis && r != '\'' && r != '’':
			const mixer = 0x9e3779b97f4a7c15 // Fibonacci hashing
			if words++; words > 1 {
				s = append(s, uint32((previous*mixer^word)*mixer>>32))
			}
			previous, word = word, fnvBasis
		}
	}
	return smallest(s), words
}

// smallest returns the sketchSize smallest distinct hashes, in order. Since hashes are spread
// evenly, a counting sort by their first byte leaves little for an insertion sort to do.
func smallest(hashes []uint32) sketch {
	var next [256 + 1]int32
	for _, h := range hashes {
		next[h>>24+1]++
	}
	for i := range 256 {
		next[i+1] += next[i]
	}
	sorted := make([]uint32, len(hashes))
	for _, h := range hashes {
		sorted[next[h>>24]] = h
		next[h>>24]++
	}
	s := make(sketch, 0, min(len(hashes), sketchSize)+1)
	for _, h := range sorted {
		at := len(s)
		for at > 0 && s[at-1] > h {
			at--
		}
		if at < sketchSize && (at == 0 || s[at-1] != h) {
			s = slices.Insert(s, at, h)
			s = s[:min(len(s), sketchSize)]
		}
	}
	return s
}

// similarity estimates the Jaccard similarity of two texts. It is exact if they
// have no more than sketchSize bigrams together.
func (s sketch) similarity(other sketch) float64 {
	shared, union := 0, 0
	for ; union < sketchSize && len(s)+len(other) > 0; union++ {
		switch {
		case len(other) == 0 || len(s) > 0 && s[0] < other[0]:
			s = s[1:]
		case len(s) == 0 || other[0] < s[0]:
			other = other[1:]
		default:
			s, other, shared = s[1:], other[1:], shared+1
		}
	}
	return float64(shared) / float64(union)
}

// keys returns pairs of adjacent hashes. Similar texts share one almost surely,
// and others seldom.
func (s sketch) keys() []uint64 {
	keys := make([]uint64, min(len(s)-1, indexKeys))
	for i := range keys {
		keys[i] = uint64(s[i])<<32 | uint64(s[i+1])
	}
	return keys
}

// Group is a set of texts that are copies of one another.
type Group struct {
	// ID is the Fingerprint of its first text.
	ID uint64
	// Long says that its texts are too long for two people to write by chance.
	Long bool
}

// Index holds the texts of one item.
type Index struct {
	exact map[uint64]Group
	// near lists texts by the keys of their sketches.
	near map[uint64][textsPerKey]*entry
}

type entry struct {
	group  Group
	rating float64
	sketch sketch
}

// NewIndex returns an empty Index.
func NewIndex() *Index { return &Index{map[uint64]Group{}, map[uint64][textsPerKey]*entry{}} }

// Add returns the group of a text with some Fingerprint: that of an earlier text of
// which it is a copy, or else a new one.
func (x *Index) Add(fingerprint uint64, text []byte, rating float64) Group {
	if group, ok := x.exact[fingerprint]; ok {
		return group
	}
	s, words := newSketch(text)
	group := Group{fingerprint, words >= minCopyWords}
	if words >= minNearCopyWords {
		group = x.findOrAdd(&entry{group, rating, s}).group
	}
	x.exact[fingerprint] = group
	return group
}

// findOrAdd returns an entry of which e is a near copy, or else adds and returns e.
func (x *Index) findOrAdd(e *entry) *entry {
	keys := e.sketch.keys()
	for _, key := range keys {
		for _, other := range x.near[key] {
			if other != nil && math.Abs(e.rating-other.rating) <= maxRatingGap*max(math.Abs(e.rating), math.Abs(other.rating)) &&
				e.sketch.similarity(other.sketch) >= nearCopySimilarity {
				return other
			}
		}
	}
	for _, key := range keys {
		latest := x.near[key]
		copy(latest[1:], latest[:])
		latest[0] = e
		x.near[key] = latest
	}
	return e
}

// Fingerprint hashes a text, ignoring ASCII's letter case, spaces and punctuation,
// in which copies of a review often differ.
func Fingerprint(text string) uint64 {
	hash := uint64(fnvBasis)
	for i := range len(text) {
		c := significant[text[i]]
		if next := (hash ^ uint64(c)) * fnvPrime; c != 0 {
			hash = next
		}
	}
	return hash
}

// significant maps each byte to what Fingerprint hashes for it, or to 0.
var significant = func() (table [256]byte) {
	for i := range table {
		if c, lower := byte(i), byte(i)|0x20; 'a' <= lower && lower <= 'z' {
			table[i] = lower
		} else if '0' <= c && c <= '9' || c >= utf8.RuneSelf {
			table[i] = c
		}
	}
	return table
}()
