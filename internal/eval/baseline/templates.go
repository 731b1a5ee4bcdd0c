package baseline

import (
	"context"
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// EFM fits the Explicit Factor Model to the train reviews of c, and returns its
// template (Zhang et al. 2014). That has one sentence for an aspect, however many
// are demanded.
func EFM(ctx context.Context, c *corpus.Corpus, seed uint64) (Method, error) {
	fitted, err := models.Fit(ctx, c, models.Options{Kind: models.EFM, Seed: seed})
	if err != nil {
		return nil, err
	}
	return template(fitted, func(_ Request, aspect string, sentiment float64) []Sentence {
		verdict, polarity := "well", 1
		if sentiment < 0 {
			verdict, polarity = "poorly", -1
		}
		text := fmt.Sprintf("You might be interested in %s, on which this product performs %s.", corpus.Spoken(aspect), verdict)
		return []Sentence{{Text: text, Polarities: map[string]int{aspect: polarity}}}
	}), nil
}

// MTER fits Multi-Task Explainable Recommendation to the train reviews of c, and
// returns its template (Wang et al. 2018): "Its sound is great." It takes the
// opinions with the highest scores, among those that praised the aspect in train.
func MTER(ctx context.Context, c *corpus.Corpus, seed uint64) (Method, error) {
	fitted, err := models.Fit(ctx, c, models.Options{Kind: models.MTER, Seed: seed})
	if err != nil {
		return nil, err
	}
	var anyPraise []string
	praise, seen := map[string][]string{}, map[[2]string]bool{}
	for _, m := range c.Mentions {
		if c.Reviews[m.Review].Split != corpus.Train || m.Polarity <= 0 || m.Negated {
			continue
		}
		if pair := [2]string{m.Aspect, m.Opinion}; !seen[pair] {
			seen[pair], praise[m.Aspect], anyPraise = true, append(praise[m.Aspect], m.Opinion), append(anyPraise, m.Opinion)
		}
	}
	anyPraise = slices.Compact(slices.Sorted(slices.Values(anyPraise)))
	return template(fitted, func(r Request, aspect string, _ float64) (sentences []Sentence) {
		opinions := praise[aspect]
		if len(opinions) < r.Demand[aspect] {
			opinions = anyPraise
		}
		for _, o := range first(descending(fitted.Praise(r.User, r.Item, aspect, opinions)), r.Demand[aspect]) {
			text := fmt.Sprintf("Its %s is %s.", corpus.Spoken(aspect), corpus.Spoken(opinions[o]))
			sentences = append(sentences, Sentence{Text: text, Polarities: map[string]int{aspect: 1}})
		}
		return sentences
	}), nil
}

// template makes a Method of a way to write about one aspect. The demanded aspects
// come in the order of the model's z.
func template(fitted *models.Fitted, write func(r Request, aspect string, sentiment float64) []Sentence) Method {
	return func(r Request) (sentences []Sentence) {
		aspects := r.Aspects()
		ids, predictions, z := make([]models.Aspect, len(aspects)), make([]models.Prediction, len(aspects)), make([]float64, len(aspects))
		for i, aspect := range aspects {
			ids[i] = fitted.Model.Aspect(aspect)
		}
		fitted.Model.Predict(predictions, fitted.Users[r.User], fitted.Items[r.Item], ids)
		for i, p := range predictions {
			z[i] = p.Z
		}
		for _, i := range descending(z) {
			sentences = append(sentences, write(r, aspects[i], predictions[i].Sentiment)...)
		}
		return first(sentences, r.Length)
	}
}
