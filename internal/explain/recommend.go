package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/models"
)

// MaxRecommendations is the most items that Recommend returns.
const MaxRecommendations = 1000

// Recommendation is an item for a user, and why.
type Recommendation struct {
	Item string `json:"item"`
	// Title is the item's, if the model was given one.
	Title string `json:"title,omitempty"`
	// Score orders items for one user. Its scale depends on the sentiment model.
	Score float64 `json:"score"`
	// Rating is the predicted rating, if the model was trained on ratings.
	Rating      *float64     `json:"rating,omitempty"`
	Explanation *Explanation `json:"explanation"`
}

// catalogue is some items, each with its part of the sentiment model.
type catalogue struct {
	ids    []string
	params []*models.Params
}

func (e *Engine) readCatalogue() (*catalogue, error) {
	ids, params, err := e.store.List(bundle.Items)
	return &catalogue{ids, params}, err
}

// Ranking is the best of some candidates, and the candidates that could not be among them.
type Ranking struct {
	Items []Recommendation `json:"items"`
	// Unknown lists the candidates that are not in the model, and Reviewed those that the user has reviewed.
	Unknown  []string `json:"unknown,omitempty"`
	Reviewed []string `json:"reviewed,omitempty"`
}

// Recommend returns the top items that the request's user has not reviewed, the
// best first, each explained as the request asks. It ignores the request's Item.
func (e *Engine) Recommend(ctx context.Context, request Request, top int) ([]Recommendation, error) {
	u, items, err := e.startRecommending(&request, top)
	if err != nil {
		return nil, err
	}
	return e.recommend(ctx, request, u, items, top)
}

// RecommendAmong is Recommend over some items only. Those with equal scores keep their order.
func (e *Engine) RecommendAmong(ctx context.Context, request Request, candidates []string, top int) (*Ranking, error) {
	u, all, err := e.startRecommending(&request, top)
	if err != nil {
		return nil, err
	}
	ranking, items, seen := new(Ranking), new(catalogue), map[string]bool{}
	for _, id := range candidates {
		switch at, known := slices.BinarySearch(all.ids, id); {
		case seen[id]:
		case !known || all.params[at] == nil:
			ranking.Unknown = append(ranking.Unknown, id)
		case u.reviewed[id]:
			ranking.Reviewed = append(ranking.Reviewed, id)
		default:
			items.ids, items.params = append(items.ids, id), append(items.params, all.params[at])
		}
		seen[id] = true
	}
	if len(seen) > 0 && len(ranking.Unknown) == len(seen) {
		return nil, fmt.Errorf("item %q %w, and nor is any other candidate", candidates[0], ErrUnknownItem)
	}
	if ranking.Items, err = e.recommend(ctx, request, u, items, top); err != nil {
		return nil, err
	}
	return ranking, nil
}

// startRecommending checks a request for recommendations, and returns its user and all items.
func (e *Engine) startRecommending(request *Request, top int) (*user, *catalogue, error) {
	var faults []error
	if top < 1 || top > MaxRecommendations {
		faults = append(faults, fmt.Errorf("top is %d, and must be from 1 to %d", top, MaxRecommendations))
	}
	if err := request.validate(faults); err != nil {
		return nil, nil, err
	}
	u, err := e.userOf(request)
	if err != nil {
		return nil, nil, err
	}
	items, err := e.catalogue()
	return u, items, err
}

func (e *Engine) recommend(ctx context.Context, request Request, u *user, items *catalogue, top int) ([]Recommendation, error) {
	scores := make([]float64, len(items.ids))
	e.sentiment.Scores(scores, u.params, items.params)
	best := make([]int, 0, top+1)
	for i, id := range items.ids {
		if len(best) == top && scores[i] <= scores[best[top-1]] || u.reviewed[id] || items.params[i] == nil {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, i, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
		best = slices.Insert(best, at, i)
		best = best[:min(len(best), top)]
	}
	requests := make([]Request, len(best))
	for n, i := range best {
		requests[n] = request
		requests[n].Item = items.ids[i]
	}
	recommendations := make([]Recommendation, len(best))
	for n, result := range e.explainAll(ctx, requests, func(*Request) (*user, error) { return u, nil }) {
		if result.Err != nil {
			return nil, result.Err
		}
		i := best[n]
		recommendations[n] = Recommendation{Item: items.ids[i], Title: result.Explanation.Title, Score: scores[i], Explanation: result.Explanation}
		if rating, rated := e.sentiment.Rating(u.params, items.params[i]); rated {
			recommendations[n].Rating = &rating
		}
	}
	return recommendations, nil
}
