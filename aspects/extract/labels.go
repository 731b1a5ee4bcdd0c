package extract

import "github.com/seer-toolkit/seer/internal/labels"

// LabelledSentence is a Text with all its mentions, its Triplets, which may be none.
type LabelledSentence = labels.Sentence

// Triplet is an Aspect and an Opinion, as spans of their sentence, with a Polarity of +1, −1 or 0.
type Triplet = labels.Triplet

// ReadLabels reads labelled sentences in ASTE's format, or from a table with the
// columns sentence, aspect, opinion and polarity.
func ReadLabels(path string) ([]LabelledSentence, error) { return labels.Read(path) }
