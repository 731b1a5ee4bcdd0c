package labels

import (
	"math"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/english"
)

// The places of a table's columns in tableColumns.
const (
	sentenceColumn = iota
	aspectColumn
	opinionColumn
	polarityColumn
)

var tableColumns = []table.Column{
	sentenceColumn: {Name: "sentence", Fallbacks: []string{"text", "review", "review_text"}},
	aspectColumn:   {Name: "aspect", Aliases: []string{"aspect_term"}, Fallbacks: []string{"target", "feature"}},
	opinionColumn:  {Name: "opinion", Aliases: []string{"opinion_term"}},
	polarityColumn: {Name: "polarity", Fallbacks: []string{"sentiment", "label"}},
}

// readTable reads a table with a row for each mention. Rows with the same sentence
// belong together, and one with no aspect marks no mention.
func readTable(path string) ([]Sentence, error) {
	var sentences []Sentence
	places := map[string]int{}
	err := table.Read(path, table.Options{}, tableColumns, func(row *table.Row) error {
		text := clean.Text(row.Text(sentenceColumn))
		if text == "" {
			return row.Wrong(sentenceColumn, "is empty; repeat the sentence in the row of each of its mentions")
		}
		if err := (Sentence{Text: text}).Check(); err != nil {
			return err
		}
		if _, seen := places[text]; !seen {
			places[text], sentences = len(sentences), append(sentences, Sentence{Text: text})
		}
		if row.Missing(aspectColumn) {
			return nil
		}
		t, err := tripletOf(row, text)
		if s := &sentences[places[text]]; !slices.Contains(s.Triplets, t) {
			s.Triplets = append(s.Triplets, t)
		}
		return err
	})
	return sentences, err
}

// tripletOf finds a row's aspect and opinion in its text. Of several places, it takes the two nearest to each other.
func tripletOf(row *table.Row, text string) (t Triplet, err error) {
	var places [opinionColumn + 1][]corpus.Span
	for _, column := range []int{aspectColumn, opinionColumn} {
		if places[column] = find(text, row.Text(column)); len(places[column]) == 0 {
			return t, row.Wrong(column, "is not among the words of its sentence")
		}
	}
	nearest := math.MaxInt
	for _, aspect := range places[aspectColumn] {
		for _, opinion := range places[opinionColumn] {
			if gap := max(aspect.Start-opinion.End, opinion.Start-aspect.End); gap < nearest {
				nearest, t.Aspect, t.Opinion = gap, aspect, opinion
			}
		}
	}
	var ok bool
	if t.Polarity, ok = parsePolarity(row.Text(polarityColumn)); !ok {
		return t, row.Wrong(polarityColumn, "is not positive, negative or neutral, nor 1, -1 or 0")
	}
	return t, nil
}

// maxPlaces bounds the places of a phrase that are compared.
const maxPlaces = 100

// find returns the places of a phrase in a text, in any letter case, with its last word singular or plural.
func find(text, phrase string) (places []corpus.Span) {
	words := corpus.Tokens(clean.Text(corpus.Spoken(phrase)))
	same := func(t english.Token, word string) bool { return english.Singular(t.Word) == english.Singular(word) }
	for _, s := range english.Sentences(text) {
		for i := 0; len(words) > 0 && i+len(words) <= len(s.Tokens) && len(places) < maxPlaces; i++ {
			if run := s.Tokens[i:][:len(words)]; slices.EqualFunc(run, words, same) {
				places = append(places, corpus.Span{Start: run[0].Span.Start, End: run[len(run)-1].Span.End})
			}
		}
	}
	return places
}
