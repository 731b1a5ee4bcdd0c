package eval

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/parallel"
	"github.com/seer-toolkit/seer/models"
)

const (
	rankingDepth = 50
	// rankingPairs bounds users × items. Past it, evenly spaced users are ranked for.
	rankingPairs = 2e9
	// A thread scores this many users on this many items at a time, which stay in its cache.
	rankingUsers, rankingItems = 32, 1024
)

// userRanking is one user's ranking task. Items are indexes in the catalogue.
type userRanking struct {
	user *models.Params
	// excluded is left out of the ranking. An item of relevant is −1 if the model lacks it.
	excluded, relevant []int
	// ndcg and recall are the model's, then the baseline's.
	ndcg, recall [2]float64
}

// scoreRanking ranks all the known items for each user with a test review,
// except those of their other reviews.
func (t *sentimentExperiment) scoreRanking(ctx context.Context, s *SentimentScores, progress func(done, total int)) error {
	items, popularity, rankings := t.catalogue()
	popular := make([]int, len(items))
	for k := range popular {
		popular[k] = k
	}
	slices.SortStableFunc(popular, func(a, b int) int { return cmp.Compare(popularity[b], popularity[a]) })
	var mu sync.Mutex
	done := 0
	parallel.Blocks(len(rankings), rankingUsers, func(from, to int) {
		if ctx.Err() != nil {
			return
		}
		t.rank(rankings[from:to], items, popular)
		mu.Lock()
		defer mu.Unlock()
		done += to - from
		progress(done, len(rankings))
	})
	s.Users = len(rankings)
	for k, m := range [...]*SentimentMeasures{&s.SentimentMeasures, &s.Baseline} {
		var ndcgs, recalls []float64
		for _, own := range rankings {
			ndcgs, recalls = append(ndcgs, own.ndcg[k]), append(recalls, own.recall[k])
		}
		reason := tooFew(s.Users, "users with a test review")
		m.NDCG, m.Recall = m.Reasons.figure("ndcg_at_50", metrics.Mean(ndcgs), reason), m.Reasons.figure("recall_at_50", metrics.Mean(recalls), reason)
	}
	return ctx.Err()
}

// catalogue returns the known items sorted by id, how many train reviews each has, and the users to rank for.
func (t *sentimentExperiment) catalogue() (items []*models.Params, popularity []float64, rankings []*userRanking) {
	places := map[string]int{} // from 1
	for _, id := range slices.Sorted(maps.Keys(t.Items)) {
		items = append(items, t.Items[id])
		places[id] = len(items)
	}
	popularity = make([]float64, len(items))
	for _, r := range t.learnt.Reviews {
		if place := places[r.Item] - 1; place >= 0 {
			popularity[place]++
		}
	}
	byUser := map[string]*userRanking{}
	for _, r := range t.all.Reviews {
		if r.User == "" {
			continue
		}
		if byUser[r.User] == nil {
			byUser[r.User] = &userRanking{user: t.Users[r.User]}
			rankings = append(rankings, byUser[r.User])
		}
		if own, place := byUser[r.User], places[r.Item]-1; r.Split == corpus.Test {
			own.relevant = append(own.relevant, place)
		} else if place >= 0 {
			own.excluded = append(own.excluded, place)
		}
	}
	rankings = slices.DeleteFunc(rankings, func(own *userRanking) bool { return len(own.relevant) == 0 })
	return items, popularity, metrics.EvenlySpaced(rankings, rankingPairs/max(len(items), 1))
}

func (t *sentimentExperiment) rank(rankings []*userRanking, items []*models.Params, popular []int) {
	tops, scores := make([]topK, len(rankings)), make([]float64, rankingItems)
	for from := 0; from < len(items); from += rankingItems {
		block := items[from:min(from+rankingItems, len(items))]
		for k, own := range rankings {
			t.Model.Scores(scores, own.user, block)
			tops[k].offer(scores[:len(block)], from, rankingDepth+len(own.excluded))
		}
	}
	for k, own := range rankings {
		general := slices.Clone(popular[:min(rankingDepth+len(own.excluded), len(popular))])
		for method, ranked := range [...][]int{tops[k].places, general} {
			ranked = slices.DeleteFunc(ranked, func(place int) bool { return slices.Contains(own.excluded, place) })
			own.ndcg[method], own.recall[method] = metrics.NDCG(ranked, own.relevant, rankingDepth), metrics.Recall(ranked, own.relevant, rankingDepth)
		}
	}
}

// topK keeps the highest scores offered, highest first. Of equals, the earlier wins.
type topK struct {
	places []int
	scores []float64
}

// offer adds the scores of the items from index first on, and keeps the n highest in all.
func (t *topK) offer(scores []float64, first, n int) {
	bar := math.Inf(-1)
	for k, score := range scores {
		if score <= bar {
			continue
		}
		at := sort.Search(len(t.scores), func(i int) bool { return t.scores[i] < score })
		t.places, t.scores = slices.Insert(t.places, at, first+k), slices.Insert(t.scores, at, score)
		if len(t.scores) > n {
			t.places, t.scores, bar = t.places[:n], t.scores[:n], t.scores[n-1]
		}
	}
}
