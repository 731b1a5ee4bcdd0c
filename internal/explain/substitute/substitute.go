// Package substitute puts another opinion word into a sentence, and knows when
// that keeps the sentence grammatical and true.
package substitute

import "github.com/seer-toolkit/seer/corpus"

// TopWords is how many of the ranker's best words Algorithm 2 tries.
const TopWords = 10

// Edit is a sentence with another word for its opinion.
type Edit struct {
	Opinion string
	Text    string
	// Span is the place of the new word in Text.
	Span corpus.Span
}

// Verbatim puts word in the slot with no further thought, as the paper does.
func Verbatim(text string, slot corpus.Span, word string) Edit {
	return splice(text[:slot.Start], word, corpus.Spoken(word), text[slot.End:])
}

func splice(before, opinion, written, after string) Edit {
	return Edit{opinion, before + written + after, corpus.Span{Start: len(before), End: len(before) + len(written)}}
}
