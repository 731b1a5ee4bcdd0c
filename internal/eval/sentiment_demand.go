package eval

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/models"
)

const (
	demandDepth = 3
	// θ is sampled for this many test reviews, and this many reviewers of each one's item.
	thetaReviews, thetaReviewers = 1000, 20
)

// Spread is three quantiles.
type Spread struct {
	P10    float64 `json:"p10"`
	Median float64 `json:"median"`
	P90    float64 `json:"p90"`
}

// itemAspects is what an item's learnt reviews discuss.
type itemAspects struct {
	// aspects has the most mentioned first, and of equals the category's most mentioned.
	aspects []models.Aspect
	// reviewers wrote a review with a mention.
	reviewers []string
}

func (t *sentimentExperiment) aspectsByItem() map[string]itemAspects {
	overall, counts := map[models.Aspect]int{}, map[string]map[models.Aspect]int{}
	byItem, seen := map[string]itemAspects{}, make([]bool, len(t.learnt.Reviews))
	for _, m := range t.learnt.Mentions {
		r, a := t.learnt.Reviews[m.Review], t.Model.Aspect(m.Aspect)
		if counts[r.Item] == nil {
			counts[r.Item] = map[models.Aspect]int{}
		}
		counts[r.Item][a]++
		overall[a]++
		if !seen[m.Review] {
			seen[m.Review], byItem[r.Item] = true, itemAspects{reviewers: append(byItem[r.Item].reviewers, r.User)}
		}
	}
	for item, own := range counts {
		byItem[item] = itemAspects{slices.SortedFunc(maps.Keys(own), func(a, b models.Aspect) int {
			return cmp.Or(cmp.Compare(own[b], own[a]), cmp.Compare(overall[b], overall[a]), cmp.Compare(a, b))
		}), byItem[item].reviewers}
	}
	return byItem
}

// scoreDemand takes, of the aspects that an item's reviews discuss, those that
// the user cares about most, and looks for them in the user's test review.
func (t *sentimentExperiment) scoreDemand(s *SentimentScores) {
	byItem, mentioned := t.aspectsByItem(), map[int][]string{}
	for _, m := range t.scored {
		if !slices.Contains(mentioned[m.Review], m.Aspect) {
			mentioned[m.Review] = append(mentioned[m.Review], m.Aspect)
		}
	}
	reviews := slices.Sorted(maps.Keys(mentioned))
	s.Reviews = len(reviews)
	var recalls, generalRecalls []float64
	for _, k := range reviews {
		r := t.all.Reviews[k]
		aspects := byItem[r.Item].aspects
		care := make([]float64, len(aspects))
		t.Model.Care(care, t.Users[r.User], t.Items[r.Item], aspects)
		var chosen topK
		chosen.offer(care, 0, demandDepth)
		var demand, general []string
		for rank, place := range chosen.places {
			demand, general = append(demand, t.Model.Aspects()[aspects[place]]), append(general, t.Model.Aspects()[aspects[rank]])
		}
		recalls = append(recalls, metrics.Recall(demand, mentioned[k], demandDepth))
		generalRecalls = append(generalRecalls, metrics.Recall(general, mentioned[k], demandDepth))
	}
	reason := tooFew(s.Reviews, "test reviews with a known aspect")
	s.DemandRecall = s.Reasons.figure("demand_recall_at_3", metrics.Mean(recalls), reason)
	s.Baseline.DemandRecall = s.Baseline.Reasons.figure("demand_recall_at_3", metrics.Mean(generalRecalls), reason)
	s.Theta = t.thetaSpread(metrics.EvenlySpaced(reviews, thetaReviews), byItem)
}

// thetaSpread gives the coherence cost between the users of some test reviews
// and the other reviewers of their items, over the aspects that those discuss.
func (t *sentimentExperiment) thetaSpread(reviews []int, byItem map[string]itemAspects) *Spread {
	var thetas []float64
	for _, k := range reviews {
		r := t.all.Reviews[k]
		about := byItem[r.Item]
		own, other := make([]float64, len(about.aspects)), make([]float64, len(about.aspects))
		t.Model.Taste(own, t.Users[r.User], t.Items[r.Item], about.aspects)
		for _, reviewer := range metrics.EvenlySpaced(about.reviewers, thetaReviewers) {
			t.Model.Taste(other, t.Users[reviewer], t.Items[r.Item], about.aspects)
			cosine := floats.Dot(own, other) / cmp.Or(floats.Norm(own, 2)*floats.Norm(other, 2), 1)
			thetas = append(thetas, max(0, (1-cosine)/2))
		}
	}
	if len(thetas) < MinCases {
		return nil
	}
	slices.Sort(thetas)
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, thetas, nil) }
	return &Spread{quantile(0.1), quantile(0.5), quantile(0.9)}
}
