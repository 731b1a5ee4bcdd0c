package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Triplet is an aspect and an opinion, as half-open ranges of a sentence's tokens, with a polarity.
type Triplet struct {
	Aspect, Opinion [2]int
	Polarity        int8
}

// TripletSentence is a sentence of an ASTE file, its tokens joined by spaces.
type TripletSentence struct {
	Text     string
	Triplets []Triplet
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

// ReadTriplets reads an ASTE-V2 file (Xu, Li, Lu & Bing, EMNLP 2020), whose lines are like
//
//	The fan is too loud .####[([1], [4], 'NEG')]
func ReadTriplets(path string) ([]TripletSentence, error) {
	var sentences []TripletSentence
	err := table.Lines(path, table.Options{}, func(_ int, line string) error {
		s, err := parseTriplets(line)
		sentences = append(sentences, s)
		return err
	})
	if err == nil && len(sentences) == 0 {
		err = fmt.Errorf("%s has no sentences", table.Name(path))
	}
	return sentences, err
}

func parseTriplets(line string) (TripletSentence, error) {
	at := strings.LastIndex(line, "####")
	if at < 0 {
		return TripletSentence{}, fmt.Errorf("no #### between the sentence and its triplets in %.40q", line)
	}
	tokens, labels := strings.Fields(line[:at]), line[at+len("####"):]
	s := TripletSentence{Text: strings.Join(tokens, " ")}
	var tuples [][3]json.RawMessage
	if err := json.Unmarshal([]byte(strings.NewReplacer("(", "[", ")", "]", "'", `"`).Replace(labels)), &tuples); err != nil {
		return s, fmt.Errorf("triplets %.60q are not like [([1], [4], 'NEG')]: %w", labels, err)
	}
	for _, tuple := range tuples {
		var spans [2][2]int
		for i := range spans {
			var indexes []int
			if err := json.Unmarshal(tuple[i], &indexes); err != nil || len(indexes) == 0 || slices.Min(indexes) < 0 || slices.Max(indexes) >= len(tokens) {
				return s, fmt.Errorf("%q is not a list of places among %d tokens", tuple[i], len(tokens))
			}
			spans[i] = [2]int{slices.Min(indexes), slices.Max(indexes) + 1}
		}
		polarity := slices.Index([]string{`"NEG"`, `"NEU"`, `"POS"`}, strings.ToUpper(string(tuple[2])))
		if polarity < 0 {
			return s, fmt.Errorf("polarity %s is not POS, NEG or NEU", tuple[2])
		}
		s.Triplets = append(s.Triplets, Triplet{spans[0], spans[1], int8(polarity - 1)})
	}
	return s, nil
}

// Extraction extracts from the sentences, as a corpus with no ratings and no
// labels, and scores the result against their triplets.
func Extraction(ctx context.Context, sentences []TripletSentence, opts extract.Options) (ExtractionScores, error) {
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
			record(i, t, labelled)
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

// tripletOf writes a mention in the way of ASTE, whose opinions start at their
// negation ("not good", "did n't like") where a mention has a flag for it.
func tripletOf(m corpus.Mention, text string) Triplet {
	tokensOf := func(s corpus.Span) [2]int {
		return [2]int{strings.Count(text[:m.Offset+s.Start], " "), strings.Count(text[:m.Offset+s.End], " ") + 1}
	}
	t := Triplet{tokensOf(m.AspectSpan), tokensOf(m.OpinionSpan), m.Polarity}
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
