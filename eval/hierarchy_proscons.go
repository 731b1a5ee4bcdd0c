package eval

import (
	"context"
	"fmt"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/aspects/proscons"
)

// FilterScores are those of the extracted aspects before and after a filter.
type FilterScores struct {
	Before AspectScores `json:"before"`
	After  AspectScores `json:"after"`
}

// sighting is an aspect in a sentence of a product, or with sentence -1 in any.
type sighting struct {
	product, sentence int
	aspect            string
}

// sightings pools the labelled and the extracted aspects of several products.
type sightings struct{ each, distinct matches[sighting] }

func (s sightings) mark(at sighting, side uint8) {
	s.each[at] |= side
	s.distinct[sighting{at.product, -1, at.aspect}] |= side
}

func (s sightings) scores(sentences int) AspectScores {
	scores := AspectScores{Sentences: sentences}
	scores.Precision, scores.Recall, _ = s.each.score()
	scores.DistinctPrecision, scores.DistinctRecall, _ = s.distinct.score()
	return scores
}

// ProsAndCons extracts from each of Hu and Liu's products, and scores them
// together: with all the mentions, and with those that classifier accepts.
func ProsAndCons(ctx context.Context, classifier *proscons.Classifier, paths []string) (FilterScores, error) {
	before, after := sightings{matches[sighting]{}, matches[sighting]{}}, sightings{matches[sighting]{}, matches[sighting]{}}
	total := 0
	for product, path := range paths {
		sentences, err := ReadAspectSentences(path)
		if err != nil {
			return FilterScores{}, err
		}
		var texts []string
		for i, s := range sentences {
			texts = append(texts, s.Text)
			for _, aspect := range s.Aspects {
				before.mark(sighting{product, i, aspect}, labelled)
				after.mark(sighting{product, i, aspect}, labelled)
			}
		}
		mentions, err := extract.FromTexts(ctx, texts, extract.Options{})
		if err != nil {
			return FilterScores{}, fmt.Errorf("%s: %w", path, err)
		}
		for _, m := range mentions {
			if at := (sighting{product, m.Review, m.Aspect}); m.Aspect != "" {
				if before.mark(at, extracted); classifier.Accepts(m.Aspect) {
					after.mark(at, extracted)
				}
			}
		}
		total += len(sentences)
	}
	return FilterScores{before.scores(total), after.scores(total)}, nil
}
