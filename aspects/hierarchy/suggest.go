package hierarchy

import (
	"cmp"
	"slices"

	"github.com/xrash/smetrics"

	"github.com/seer-toolkit/seer/internal/taxonomy"
	"github.com/seer-toolkit/seer/internal/text/english"
)

// minSimilarity is the Jaro-Winkler similarity at which one name is suggested for
// another. Two that have a word in common count as at least that similar.
const minSimilarity = 0.85

// Suggest returns at most n names of the tree that a user may have meant by an
// unknown one, the nearest first: those spelt like it, and those that share a
// word with it. No two are names of one node.
func (t *Tree) Suggest(name string, n int) []string {
	type match struct {
		name       string
		similarity float64
	}
	key, parts := Key(name), taxonomy.Words(name)
	for i, word := range parts {
		parts[i] = english.Singular(word)
	}
	var matches []match
	for _, node := range t.nodes {
		var best match
		for _, known := range node.Aspects {
			if l := similarity(key, parts, known); l > best.similarity {
				best = match{known, l}
			}
		}
		if best.similarity >= minSimilarity {
			matches = append(matches, best)
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.similarity, a.similarity) })
	var names []string
	for _, m := range matches[:max(0, min(n, len(matches)))] {
		names = append(names, m.name)
	}
	return names
}

// similarity compares a known name with the key and the singulars of a typed one.
func similarity(key string, singulars []string, known string) float64 {
	const boostAbove, prefix = 0.7, 4 // Winkler's constants
	knownKey, alike := Key(known), 0.0
	if longer, shorter := max(len(key), len(knownKey)), min(len(key), len(knownKey)); 2*shorter >= longer {
		alike = smetrics.JaroWinkler(key, knownKey, boostAbove, prefix)
	}
	if slices.ContainsFunc(taxonomy.Words(known), func(word string) bool { return slices.Contains(singulars, english.Singular(word)) }) {
		return max(alike, minSimilarity)
	}
	return alike
}
