package eval

import (
	"context"
	"fmt"
	"strings"

	"github.com/seer-toolkit/seer/aspects/english"
	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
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
	err := readLabelled(path, func(line string) error {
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
		err = fmt.Errorf("%s has no line like `zoom[+2]##the zoom is good .`", path)
	}
	return sentences, err
}

// AspectExtraction extracts from the sentences, as a corpus with no ratings and
// no labels, and scores the aspects found.
func AspectExtraction(ctx context.Context, sentences []AspectSentence, opts extract.Options) (AspectScores, error) {
	type placed struct {
		sentence int
		aspect   string
	}
	each, distinct := matches[placed]{}, matches[string]{}
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.Text
		for _, aspect := range s.Aspects {
			each[placed{i, aspect}], distinct[aspect] = labelled, labelled
		}
	}
	mentions, err := extract.FromTexts(ctx, texts, opts)
	if err != nil {
		return AspectScores{}, err
	}
	for _, m := range mentions {
		if m.Aspect != "" {
			each[placed{m.Review, m.Aspect}] |= extracted
			distinct[m.Aspect] |= extracted
		}
	}
	scores := AspectScores{Sentences: len(sentences)}
	scores.Precision, scores.Recall, _ = each.score()
	scores.DistinctPrecision, scores.DistinctRecall, _ = distinct.score()
	return scores, nil
}
