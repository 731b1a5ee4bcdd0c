package pairs

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/seer-toolkit/seer/internal/table"
	"github.com/seer-toolkit/seer/internal/text/clean"
)

// The limits of a file of pairs.
const (
	maxFilePairs     = 200_000
	maxSentenceBytes = 2000
)

// labelColumn follows those of the two sentences.
const labelColumn = 2

var columns = []table.Column{
	{Name: "sentence1", Aliases: []string{"premise", "sentence_a", "text1", "text_a"}, Fallbacks: []string{"first"}},
	{Name: "sentence2", Aliases: []string{"hypothesis", "sentence_b", "text2", "text_b"}, Fallbacks: []string{"second"}},
	{Name: "label", Aliases: []string{"gold_label"}, Fallbacks: []string{"represents", "score"}},
}

// read reads a table in which each row says whether its first sentence represents its second.
func read(path string) (*Examples, error) {
	if path == "-" {
		return nil, errors.New("pairs are read from a file, not from standard input")
	}
	var all []pair
	var texts []string
	indexes, labels := map[string]int{}, map[float32]bool{}
	err := table.Read(path, table.Options{}, columns, func(row *table.Row) error {
		if len(all) == maxFilePairs {
			return fmt.Errorf("there are more pairs than the limit of %d; give a sample", maxFilePairs)
		}
		var p pair
		for column := range p.sentences {
			text := clean.Text(row.Text(column))
			if text == "" || len(text) > maxSentenceBytes {
				return row.Wrong(column, fmt.Sprintf("is not a sentence of 1 to %d bytes", maxSentenceBytes))
			}
			if _, seen := indexes[text]; !seen {
				text = strings.Clone(text)
				indexes[text], texts = len(texts), append(texts, text)
			}
			p.sentences[column] = indexes[text]
		}
		label, ok := parseLabel(row.Text(labelColumn))
		if !ok {
			return row.Wrong(labelColumn, "is not a number from 0 to 1, yes or no, true or false, nor entailment, neutral or contradiction")
		}
		p.targets[0], labels[label] = [2]float32{1 - label, label}, true
		all = append(all, p)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(labels) < 2 {
		return nil, fmt.Errorf("%s needs both pairs whose first sentence represents the second, and pairs where it does not", path)
	}
	return &Examples{texts, len(all), func(batch []pair, random *rand.Rand) []pair { return append(batch, all[random.IntN(len(all))]) }}, nil
}

// parseLabel reads a label as people and corpora of entailment write it.
func parseLabel(text string) (label float32, ok bool) {
	switch strings.ToLower(text) {
	case "yes", "true", "entailment":
		return 1, true
	case "no", "false", "neutral", "contradiction":
		return 0, true
	}
	number, ok := table.ParseNumber(text)
	return float32(number), ok && number >= 0 && number <= 1
}
