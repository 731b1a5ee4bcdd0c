package eval

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
	"github.com/seer-toolkit/seer/internal/text/english"
)

// AspectSentence is a sentence with the aspects that it gives an opinion of.
type AspectSentence struct {
	Text    string
	Aspects []string
}

// AspectScores compare the extracted aspects of one product with the labelled
// ones, by their singular names: in each sentence, and as two lists of distinct
// aspects, which is how Hu and Liu count.
type AspectScores struct {
	Precision         float64 `json:"precision"`
	Recall            float64 `json:"recall"`
	DistinctPrecision float64 `json:"distinct_precision"`
	DistinctRecall    float64 `json:"distinct_recall"`
	Sentences         int     `json:"sentences"`
}

// ReadAspectSentences reads one product's file of Hu and Liu (KDD 2004), whose lines are like
//
//	zoom[+2],size[-1][u]##the zoom is good , but it fits no pocket .
//
// It leaves out titles, the header, and the aspects marked [u] or [p], which the sentence does not name.
func ReadAspectSentences(path string) ([]AspectSentence, error) {
	var sentences []AspectSentence
	err := table.Lines(path, table.Options{}, func(_ int, line string) error {
		line = strings.TrimSpace(line)
		labels, text, ok := strings.Cut(line, "##")
		if !ok || line[0] == '*' {
			return nil
		}
		s := AspectSentence{Text: text}
		for label := range strings.SplitSeq(labels, ",") {
			name, marks, _ := strings.Cut(label, "[")
			if marks != "" && !strings.Contains(marks, "u]") && !strings.Contains(marks, "p]") {
				s.Aspects = append(s.Aspects, english.Singular(corpus.Name(name)))
			}
		}
		sentences = append(sentences, s)
		return nil
	})
	if err == nil && len(sentences) == 0 {
		err = fmt.Errorf("%s has no line like `zoom[+2]##the zoom is good .`", table.Name(path))
	}
	return sentences, err
}

// AspectExtraction extracts from the sentences, as a corpus with no ratings and
// no labels, and scores the aspects found.
func AspectExtraction(ctx context.Context, sentences []AspectSentence, opts extract.Options) (AspectScores, error) {
	mentions, err := extractAspects(ctx, sentences, opts)
	if err != nil {
		return AspectScores{}, err
	}
	seen := newAspectMatches()
	seen.add(0, sentences, mentions)
	return seen.scores(), nil
}

// extractAspects returns the mentions that name an aspect. Review numbers the sentence.
func extractAspects(ctx context.Context, sentences []AspectSentence, opts extract.Options) ([]corpus.Mention, error) {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.Text
	}
	mentions, err := extract.FromTexts(ctx, texts, opts)
	return slices.DeleteFunc(mentions, func(m corpus.Mention) bool { return m.Aspect == "" }), err
}

// aspectOccurrence is an aspect in a sentence of a product, or with sentence -1 in any.
type aspectOccurrence struct {
	product, sentence int
	aspect            string
}

// aspectMatches pools the labelled and the extracted aspects of some products.
type aspectMatches struct {
	each, distinct matches[aspectOccurrence]
	sentences      int
}

func newAspectMatches() *aspectMatches {
	return &aspectMatches{each: matches[aspectOccurrence]{}, distinct: matches[aspectOccurrence]{}}
}

func (s *aspectMatches) add(product int, sentences []AspectSentence, mentions []corpus.Mention) {
	record := func(sentence int, aspect string, side uint8) {
		s.each[aspectOccurrence{product, sentence, aspect}] |= side
		s.distinct[aspectOccurrence{product, -1, aspect}] |= side
	}
	for i, sentence := range sentences {
		for _, aspect := range sentence.Aspects {
			record(i, aspect, labelled)
		}
	}
	for _, m := range mentions {
		record(m.Review, m.Aspect, extracted)
	}
	s.sentences += len(sentences)
}

func (s *aspectMatches) scores() AspectScores {
	scores := AspectScores{Sentences: s.sentences}
	scores.Precision, scores.Recall, _ = s.each.score()
	scores.DistinctPrecision, scores.DistinctRecall, _ = s.distinct.score()
	return scores
}
