package eval

import (
	"context"
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/aspects/proscons"
	"github.com/seer-toolkit/seer/corpus"
)

// FilterScores are those of the extracted aspects before and after a filter.
type FilterScores struct {
	Before AspectScores `json:"before"`
	After  AspectScores `json:"after"`
}

// ProsAndCons extracts from each of Hu and Liu's products, and scores them
// together: with all the mentions, and with those that classifier accepts.
func ProsAndCons(ctx context.Context, classifier *proscons.Classifier, paths []string) (FilterScores, error) {
	before, after := newAspectMatches(), newAspectMatches()
	for product, path := range paths {
		sentences, err := ReadAspectSentences(path)
		if err != nil {
			return FilterScores{}, err
		}
		mentions, err := extractAspects(ctx, sentences, extract.Options{})
		if err != nil {
			return FilterScores{}, fmt.Errorf("%s: %w", path, err)
		}
		before.add(product, sentences, mentions)
		after.add(product, sentences, slices.DeleteFunc(mentions, func(m corpus.Mention) bool { return !classifier.Accepts(m.Aspect) }))
	}
	return FilterScores{before.scores(), after.scores()}, nil
}
