package wording

import "strings"

// GenericOpinion reports whether an opinion only praises or blames, as "great" does and "warm" does not.
func GenericOpinion(opinion string) bool { return genericOpinions[opinion] }

// specificWords is how many content words make a sentence fully specific.
const specificWords = 4

// Specificity guesses, from 0 to 1, whether a sentence tells a shopper something that a
// star rating does not. It stands in for the encoder's score where a model has none.
func Specificity(words []string) float64 {
	content := 0
	for _, word := range words {
		if !stopWords[word] && !fillers[word] && !genericOpinions[word] && !generalAspects[strings.TrimSuffix(word, "s")] {
			content++
		}
	}
	return float64(min(content, specificWords)) / specificWords
}
