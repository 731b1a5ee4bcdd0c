package encode

import "github.com/seer-toolkit/seer/corpus"

// The inputs and the output of a pair model's ONNX file.
const (
	PairWordsInput   = "words"
	PairLengthsInput = "lengths"
	PairFirstInput   = "first"
	PairSecondInput  = "second"
	PairOutput       = "probabilities"
)

// maxPairWords is how many of a sentence's tokens a pair model reads.
const maxPairWords = 40

// PairWords returns the ids that a pair model reads of a text. There is at least one.
func PairWords(v *Vocabulary, text string) []int32 {
	tokens := corpus.Tokens(text)
	ids := make([]int32, max(1, min(len(tokens), maxPairWords)))
	for i := range min(len(ids), len(tokens)) {
		ids[i] = v.Word(tokens[i])
	}
	return ids
}
