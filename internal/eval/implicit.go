package eval

import (
	"context"
	"errors"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/implicit"
)

// ImplicitScores measures the category predicted for opinions that name no aspect.
type ImplicitScores struct {
	// LabelScores has the model answer every quad.
	LabelScores
	Quads int `json:"quads"`
	// ConfidentShare of the quads get an answer when the model may abstain, as it does in
	// training. ConfidentPrecision of those answers are right.
	ConfidentShare     float64       `json:"confident_share"`
	ConfidentPrecision float64       `json:"confident_precision"`
	Baselines          []LabelMethod `json:"baselines"`
}

// Implicit learns categories from the train quads that have an opinion, and
// scores the test quads that have an opinion and no aspect. Polarities are not used.
func Implicit(ctx context.Context, train, test []Quad, seed uint64) (*ImplicitScores, error) {
	known, counts, majority := &corpus.Corpus{}, map[string]int{}, ""
	for _, q := range train {
		if q.Opinion != "" {
			q.Aspect = q.Category
			known.Mentions = append(known.Mentions, q.Mention)
			if counts[q.Category]++; counts[q.Category] > counts[majority] {
				majority = q.Category
			}
		}
	}
	if len(known.Mentions) == 0 {
		return nil, errors.New("no train quad has an explicit opinion")
	}
	// A category is "ENTITY#ATTRIBUTE", and learns from those that share either.
	model, err := implicit.Fit(ctx, known, implicit.Options{Seed: seed, Groups: func(category string) []string {
		entity, attribute, _ := strings.Cut(category, "#")
		return []string{entity + "#", "#" + attribute}
	}})
	if err != nil {
		return nil, err
	}
	centroids := implicit.FitCentroids(known)

	var truths, likeliest, nearest, commonest []string
	var confident, confidentRight float64
	for _, q := range test {
		if q.Aspect != "" || q.Opinion == "" {
			continue
		}
		prediction, _ := model.Likeliest(q.Mention)
		near, _ := centroids.Assign(q.Mention)
		truths, likeliest = append(truths, q.Category), append(likeliest, prediction)
		nearest, commonest = append(nearest, near), append(commonest, majority)
		if assigned, ok := model.Assign(q.Mention); ok {
			if confident++; assigned == q.Category {
				confidentRight++
			}
		}
	}
	if len(truths) == 0 {
		return nil, errors.New("no test quad has an implicit aspect and an explicit opinion")
	}
	return &ImplicitScores{
		LabelScores: scoreLabels(truths, likeliest), Quads: len(truths),
		ConfidentShare: confident / float64(len(truths)), ConfidentPrecision: confidentRight / max(confident, 1),
		Baselines: []LabelMethod{{"centroids", scoreLabels(truths, nearest)}, {"majority", scoreLabels(truths, commonest)}},
	}, nil
}
