package labels

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
)

const asteMark = "####"

// ReadASTE reads an ASTE-V2 file (Xu, Li, Lu & Bing, EMNLP 2020), whose lines are like
//
//	The fan is too loud .####[([1], [4], 'NEG')]
//
// A sentence's Text is its tokens, joined by spaces.
func ReadASTE(path string) ([]Sentence, error) {
	var sentences []Sentence
	err := table.Lines(path, table.Options{}, func(_ int, line string) error {
		s, err := parseASTE(line)
		sentences = append(sentences, s)
		return err
	})
	if err == nil && len(sentences) == 0 {
		err = fmt.Errorf("%s has no sentences", table.Name(path))
	}
	return sentences, err
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

func parseASTE(line string) (Sentence, error) {
	at := strings.LastIndex(line, asteMark)
	if at < 0 {
		return Sentence{}, fmt.Errorf("no #### between the sentence and its triplets in %.40q", line)
	}
	tokens, labels := strings.Fields(line[:at]), line[at+len(asteMark):]
	s, starts := Sentence{Text: strings.Join(tokens, " ")}, []int{0}
	for i, token := range tokens {
		starts = append(starts, starts[i]+len(token)+1)
	}
	var tuples [][3]json.RawMessage
	if err := json.Unmarshal([]byte(strings.NewReplacer("(", "[", ")", "]", "'", `"`).Replace(withoutSpaces(labels))), &tuples); err != nil {
		return s, fmt.Errorf("triplets %.60q are not like [([1], [4], 'NEG')]: %w", labels, err)
	}
	for _, tuple := range tuples {
		var spans [2]corpus.Span
		for i := range spans {
			var indexes []int
			if err := json.Unmarshal(tuple[i], &indexes); err != nil || len(indexes) == 0 || slices.Min(indexes) < 0 || slices.Max(indexes) >= len(tokens) {
				return s, fmt.Errorf("%q is not a list of places among %d tokens", tuple[i], len(tokens))
			}
			spans[i] = corpus.Span{Start: starts[slices.Min(indexes)], End: starts[slices.Max(indexes)+1] - 1}
		}
		polarity := slices.Index([]string{`"NEG"`, `"NEU"`, `"POS"`}, strings.ToUpper(string(tuple[2])))
		if polarity < 0 {
			return s, fmt.Errorf("polarity %s is not POS, NEG or NEU", tuple[2])
		}
		s.Triplets = append(s.Triplets, Triplet{spans[0], spans[1], int8(polarity - 1)})
	}
	return s, s.Check()
}
