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

// shelf is one user's items, by their place in the catalogue.
type shelf struct {
	user *models.Params
	// owned is left out of the ranking. An item of wanted is −1 if the model lacks it.
	owned, wanted []int
	// ndcg and recall are the model's, then the baseline's.
	ndcg, recall [2]float64
}

// scoreRanking ranks all the known items for each user with a test review,
// except those of their other reviews.
func (t *sentimentTrial) scoreRanking(ctx context.Context, s *SentimentScores, progress func(done, total int)) error {
	items, popularity, shelves := t.catalogue()
	popular := make([]int, len(items))
	for k := range popular {
		popular[k] = k
	}
	slices.SortStableFunc(popular, func(a, b int) int { return cmp.Compare(popularity[b], popularity[a]) })
	var mu sync.Mutex
	done := 0
	parallel.Blocks(len(shelves), rankingUsers, func(from, to int) {
		if ctx.Err() != nil {
			return
		}
		t.rank(shelves[from:to], items, popular)
		mu.Lock()
		defer mu.Unlock()
		done += to - from
		progress(done, len(shelves))
	})
	s.Users = len(shelves)
	for k, m := range [...]*SentimentMeasures{&s.SentimentMeasures, &s.Baseline} {
		var ndcgs, recalls []float64
		for _, own := range shelves {
			ndcgs, recalls = append(ndcgs, own.ndcg[k]), append(recalls, own.recall[k])
		}
		m.NDCG, m.Recall = metrics.Mean(ndcgs), metrics.Mean(recalls)
	}
	return ctx.Err()
}

// catalogue returns the known items by id, how many learnt reviews each has, and the users' shelves.
func (t *sentimentTrial) catalogue() (items []*models.Params, popularity []float64, shelves []*shelf) {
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
	byUser := map[string]*shelf{}
	for _, r := range t.all.Reviews {
		if r.User == "" {
			continue
		}
		if byUser[r.User] == nil {
			byUser[r.User] = &shelf{user: t.Users[r.User]}
			shelves = append(shelves, byUser[r.User])
		}
		if own, place := byUser[r.User], places[r.Item]-1; r.Split == corpus.Test {
			own.wanted = append(own.wanted, place)
		} else if place >= 0 {
			own.owned = append(own.owned, place)
		}
	}
	shelves = slices.DeleteFunc(shelves, func(own *shelf) bool { return len(own.wanted) == 0 })
	return items, popularity, metrics.EvenlySpaced(shelves, rankingPairs/max(len(items), 1))
}

func (t *sentimentTrial) rank(shelves []*shelf, items []*models.Params, popular []int) {
	tops, scores := make([]top, len(shelves)), make([]float64, rankingItems)
	for from := 0; from < len(items); from += rankingItems {
		block := items[from:min(from+rankingItems, len(items))]
		for k, own := range shelves {
			t.Model.Scores(scores, own.user, block)
			tops[k].offer(scores[:len(block)], from, rankingDepth+len(own.owned))
		}
	}
	for k, own := range shelves {
		general := slices.Clone(popular[:min(rankingDepth+len(own.owned), len(popular))])
		for method, ranked := range [...][]int{tops[k].places, general} {
			ranked = slices.DeleteFunc(ranked, func(place int) bool { return slices.Contains(own.owned, place) })
			own.ndcg[method], own.recall[method] = metrics.NDCG(ranked, own.wanted, rankingDepth), metrics.Recall(ranked, own.wanted, rankingDepth)
		}
	}
}

// top keeps the highest scores offered, highest first. Of equals, the earlier wins.
type top struct {
	places []int
	scores []float64
}

// offer takes the scores of the places from first on, and keeps n in all.
func (t *top) offer(scores []float64, first, n int) {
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
