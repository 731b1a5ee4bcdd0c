package eval

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
)

// Quad is one label of the ACOS data (Cai, Xia and Yu, 2021).
type Quad struct {
	// Mention has no Aspect, or no Opinion, where that is implicit. Its Review
	// numbers the sentence, since the files do not say where a review ends.
	corpus.Mention
	Category string
}

// ReadQuads reads ACOS files. A line is a sentence and, each after a tab, its
// quads: "aspect-span category polarity opinion-span".
func ReadQuads(paths ...string) (quads []Quad, err error) {
	sentences := 0
	for _, path := range paths {
		before := len(quads)
		err := table.Lines(path, table.Options{}, func(_ int, line string) error {
			sentence, labels, _ := strings.Cut(strings.TrimSpace(line), "\t")
			tokens := strings.Fields(sentence)
			if labels == "" {
				return errors.New("the sentence needs a tab and a quad after it, such as \"0,1 BATTERY#QUALITY 2 3,4\"")
			}
			for label := range strings.FieldsFuncSeq(labels, func(r rune) bool { return r == '\t' }) {
				q, err := parseQuad(label, tokens)
				if err != nil {
					return err
				}
				q.Review = sentences
				quads = append(quads, q)
			}
			sentences++
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(quads) == before {
			return nil, fmt.Errorf("%s has no quads", table.Name(path))
		}
	}
	return quads, nil
}

func parseQuad(label string, tokens []string) (q Quad, err error) {
	fields := strings.Fields(strings.Trim(label, `" `))
	if len(fields) != 4 {
		return q, fmt.Errorf("quad %q is not \"aspect-span category polarity opinion-span\"", label)
	}
	polarity, err := strconv.Atoi(fields[2])
	if err != nil || polarity < 0 || polarity > 2 {
		return q, fmt.Errorf("polarity %q is not 0, 1 or 2", fields[2])
	}
	q.Text, q.Category, q.Polarity = strings.Join(tokens, " "), strings.ToUpper(fields[1]), int8(polarity-1)
	if q.AspectSpan, err = quadSpan(fields[0], tokens); err != nil {
		return q, err
	}
	q.OpinionSpan, err = quadSpan(fields[3], tokens)
	q.Aspect, q.Opinion = corpus.Name(q.AspectSpan.Of(q.Text)), corpus.Name(q.OpinionSpan.Of(q.Text))
	return q, err
}

// quadSpan turns "start,end" in tokens into bytes of the tokens joined by spaces.
func quadSpan(field string, tokens []string) (span corpus.Span, err error) {
	if field == "-1,-1" {
		return span, nil
	}
	from, to, _ := strings.Cut(field, ",")
	start, startErr := strconv.Atoi(from)
	end, endErr := strconv.Atoi(to)
	if startErr != nil || endErr != nil || start < 0 || start > end || end > len(tokens) {
		return span, fmt.Errorf("span %q is neither -1,-1 nor start,end within the sentence's %d tokens", field, len(tokens))
	}
	if start == end {
		return span, nil
	}
	span.End = len(strings.Join(tokens[:end], " "))
	span.Start = span.End - len(strings.Join(tokens[start:end], " "))
	return span, nil
}

// LabelScores measures a classifier that predicts one label for each case.
type LabelScores struct {
	Accuracy float64 `json:"accuracy"`
	// MacroF1 is the mean F1 of the labels that some case truly has.
	MacroF1 float64 `json:"macro_f1"`
}

// LabelMethod is the scores of a baseline or an ablation.
type LabelMethod struct {
	Name string `json:"name"`
	LabelScores
}

// scoreLabels needs at least one case.
func scoreLabels(truths, predictions []string) (s LabelScores) {
	right, given, predicted := map[string]float64{}, map[string]float64{}, map[string]float64{}
	var labels []string
	for i, truth := range truths {
		if given[truth]++; given[truth] == 1 {
			labels = append(labels, truth)
		}
		if predicted[predictions[i]]++; predictions[i] == truth {
			right[truth]++
		}
	}
	for _, label := range labels {
		s.Accuracy += right[label]
		s.MacroF1 += 2 * right[label] / (given[label] + predicted[label])
	}
	return LabelScores{s.Accuracy / float64(len(truths)), s.MacroF1 / float64(len(labels))}
}
