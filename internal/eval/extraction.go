package eval

import (
	"context"
	"strings"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/labels"
	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Triplet is an aspect and an opinion, as half-open ranges of a sentence's tokens, with a polarity.
type Triplet struct {
	Aspect, Opinion [2]int
	Polarity        int8
}

// ExtractionScores are micro averages over an ASTE file. A pair matches on the
// exact tokens of aspect and opinion, and a triplet on polarity too.
type ExtractionScores struct {
	TripletF1        float64 `json:"triplet_f1"`
	TripletPrecision float64 `json:"triplet_precision"`
	TripletRecall    float64 `json:"triplet_recall"`
	PairF1           float64 `json:"pair_f1"`
	PairPrecision    float64 `json:"pair_precision"`
	PairRecall       float64 `json:"pair_recall"`
	Sentences        int     `json:"sentences"`
}

// Extraction extracts from the sentences, as a corpus with no ratings, and scores
// the result against their triplets, which the extractor never sees.
func Extraction(ctx context.Context, sentences []labels.Sentence, opts extract.Options) (ExtractionScores, error) {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = clean.Text(s.Text)
	}
	mentions, err := extract.FromTexts(ctx, texts, opts)
	if err != nil {
		return ExtractionScores{}, err
	}
	type placed struct {
		sentence int
		Triplet
	}
	triplets, pairs := matches[placed]{}, matches[placed]{}
	record := func(sentence int, t Triplet, side uint8) {
		triplets[placed{sentence, t}] |= side
		t.Polarity = 0
		pairs[placed{sentence, t}] |= side
	}
	for i, s := range sentences {
		for _, t := range s.Triplets {
			record(i, Triplet{tokensOf(s.Text, 0, t.Aspect), tokensOf(s.Text, 0, t.Opinion), t.Polarity}, labelled)
		}
	}
	for _, m := range mentions {
		if m.Aspect != "" {
			record(m.Review, tripletOf(m, texts[m.Review]), extracted)
		}
	}
	scores := ExtractionScores{Sentences: len(sentences)}
	scores.TripletPrecision, scores.TripletRecall, scores.TripletF1 = triplets.score()
	scores.PairPrecision, scores.PairRecall, scores.PairF1 = pairs.score()
	return scores, nil
}

// tokensOf returns the tokens of a text that a span covers, whose bytes count from an offset.
func tokensOf(text string, offset int, s corpus.Span) [2]int {
	return [2]int{strings.Count(text[:offset+s.Start], " "), strings.Count(text[:offset+s.End], " ") + 1}
}

// tripletOf writes a mention in the way of ASTE, whose opinions start at their
// negation ("not good", "did n't like") where a mention has a flag for it.
func tripletOf(m corpus.Mention, text string) Triplet {
	t := Triplet{tokensOf(text, m.Offset, m.AspectSpan), tokensOf(text, m.Offset, m.OpinionSpan), m.Polarity}
	if !m.Negated {
		return t
	}
	tokens := strings.Split(strings.ToLower(text), " ")
	for i := t.Opinion[0] - 1; i >= max(0, t.Opinion[0]-maxNegationDistance); i-- {
		if lexicon.English()[tokens[i]].Is(lexicon.Negator) {
			if tokens[i] == "n't" {
				i = max(0, i-1)
			}
			t.Opinion[0] = i
			break
		}
	}
	return t
}

// maxNegationDistance is how many tokens before an opinion its negation is looked for.
const maxNegationDistance = 3

// matches says of each thing whether it was labelled, extracted or both.
type matches[T comparable] map[T]uint8

const (
	labelled = 1 << iota
	extracted
)

func (m matches[T]) score() (precision, recall, f1 float64) {
	var count [labelled | extracted + 1]float64
	for _, sides := range m {
		count[sides]++
	}
	both := count[labelled|extracted]
	if both == 0 {
		return 0, 0, 0
	}
	precision, recall = both/(both+count[extracted]), both/(both+count[labelled])
	return precision, recall, 2 * precision * recall / (precision + recall)
}
