// Package labels reads sentences whose aspects, opinions and polarities have been marked.
package labels

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
)

// Sentence is a text with all its mentions, which may be none.
type Sentence struct {
	Text     string
	Triplets []Triplet
}

// Triplet is an aspect and an opinion, as bytes of a sentence, with a polarity of +1, −1 or 0.
// The opinion may include its negation, and the polarity does.
type Triplet struct {
	Aspect, Opinion corpus.Span
	Polarity        int8
}

// errStop ends the reading of a file.
var errStop = errors.New("stop")

// Read reads a file in ASTE's format, if its first line has that format's mark, and otherwise a table.
func Read(path string) ([]Sentence, error) {
	if path == "-" {
		return nil, errors.New("labels are read from a file, not from standard input")
	}
	read := readTable
	// What cannot be read as lines, such as a workbook, may still be a table.
	_ = table.Lines(path, table.Options{}, func(_ int, line string) error {
		if strings.Contains(withoutSpaces(line), asteMark+"[") {
			read = ReadASTE
		}
		return errStop
	})
	sentences, err := read(path)
	if err == nil && !slices.ContainsFunc(sentences, func(s Sentence) bool { return len(s.Triplets) > 0 }) {
		err = fmt.Errorf("%s has no sentence with an aspect and an opinion", table.Name(path))
	}
	return sentences, err
}

// parsePolarity reads a polarity as people write it.
func parsePolarity(text string) (polarity int8, ok bool) {
	switch text = strings.ToLower(strings.ReplaceAll(text, "−", "-")); text {
	case "pos", "positive", "+":
		return 1, true
	case "neg", "negative", "-":
		return -1, true
	case "neu", "neutral":
		return 0, true
	}
	number, ok := table.ParseNumber(text)
	return int8(number), ok && (number == 1 || number == 0 || number == -1)
}

// maxBytes is the most that a labelled sentence may have.
const maxBytes = 2000

// Check reports whether s can be learnt from.
func (s Sentence) Check() error {
	if len(s.Text) > maxBytes {
		return fmt.Errorf("the sentence has %d bytes, and the limit is %d; label a sentence at a time", len(s.Text), maxBytes)
	}
	for _, t := range s.Triplets {
		for _, span := range []corpus.Span{t.Aspect, t.Opinion} {
			if span.Start < 0 || span.Empty() || span.End > len(s.Text) {
				return fmt.Errorf("the span %v is no part of %q", span, s.Text)
			}
		}
		if t.Polarity < -1 || t.Polarity > 1 {
			return fmt.Errorf("polarity %d is not 1, -1 or 0", t.Polarity)
		}
	}
	return nil
}
