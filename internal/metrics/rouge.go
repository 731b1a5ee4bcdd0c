package metrics

import (
	"math"
	"strings"
)

// Words cuts a text as Google's rouge-score does without stemming: into the runs
// of a-z and 0-9 in its lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
}

// RougeN returns the F-measure of the n-grams that two texts share (Lin 2004).
// n is from 1 to 4.
func RougeN(candidate, reference []string, n int) float64 {
	return fMeasure(sharedGrams(candidate, reference, n), grams(candidate, n), grams(reference, n))
}

// RougeL returns the F-measure of the longest common subsequence of two texts,
// each taken as one sequence (Lin 2004).
func RougeL(candidate, reference []string) float64 {
	longest := make([]int, len(reference)+1) // by the length of a prefix of reference
	for _, word := range candidate {
		diagonal := 0
		for j, other := range reference {
			above := longest[j+1]
			if word == other {
				longest[j+1] = diagonal + 1
			} else {
				longest[j+1] = max(above, longest[j])
			}
			diagonal = above
		}
	}
	return fMeasure(longest[len(reference)], len(candidate), len(reference))
}

// fMeasure is the harmonic mean of shared/a and shared/b.
func fMeasure(shared, a, b int) float64 {
	if shared == 0 {
		return 0
	}
	return 2 * float64(shared) / float64(a+b)
}

// longestGram is BLEU's highest order.
const longestGram = 4

func grams(words []string, n int) int { return max(0, len(words)-n+1) }

// sharedGrams counts each n-gram as often as both texts have it.
func sharedGrams(a, b []string, n int) (shared int) {
	gram := func(words []string) (g [longestGram]string) {
		copy(g[:n], words)
		return g
	}
	left := make(map[[longestGram]string]int, len(a))
	for i := range grams(a, n) {
		left[gram(a[i:])]++
	}
	for i := range grams(b, n) {
		if g := gram(b[i:]); left[g] > 0 {
			left[g]--
			shared++
		}
	}
	return shared
}

// BLEUCounts is what BLEU needs of one text and its reference.
type BLEUCounts struct {
	shared               [longestGram]int
	candidate, reference int
}

// CountBLEU compares one text with its reference.
func CountBLEU(candidate, reference []string) BLEUCounts {
	c := BLEUCounts{candidate: len(candidate), reference: len(reference)}
	for i := range c.shared {
		if c.shared[i] = sharedGrams(candidate, reference, i+1); c.shared[i] == 0 {
			break
		}
	}
	return c
}

// BLEU returns the BLEU-4 of a whole corpus, unsmoothed (Papineni et al. 2002): the
// geometric mean of the clipped precisions of 1- to 4-grams, times exp(1 − r/c)
// where the texts' c words are fewer than the references' r.
func BLEU(texts []BLEUCounts) float64 {
	var shared, total [longestGram]float64
	var reference float64
	for _, t := range texts {
		for i := range shared {
			shared[i] += float64(t.shared[i])
			total[i] += float64(max(0, t.candidate-i))
		}
		reference += float64(t.reference)
	}
	product := 1.0
	for i := range shared {
		if shared[i] == 0 {
			return 0
		}
		product *= shared[i] / total[i]
	}
	return math.Pow(product, 1.0/longestGram) * math.Exp(min(0, 1-reference/total[0]))
}
