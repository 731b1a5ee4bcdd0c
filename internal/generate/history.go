package generate

import (
	"math"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/ratingscale"
)

// ratingLevels is how many values a rating has as an attribute.
const ratingLevels = 5

// history is what the train reviews say of each user and item.
type history struct {
	*corpus.Corpus
	users, items map[string]*record
	scale        ratingscale.Scale
	meanRating   float64
}

// record is the history of one user or item. Its lists hold indexes of mentions.
type record struct {
	mentions  []int
	byAspect  map[string][]int
	ratings   int
	ratingSum float64
}

func newHistory(c *corpus.Corpus) *history {
	h := &history{Corpus: c, users: map[string]*record{}, items: map[string]*record{}}
	var ratings []float64
	for _, review := range c.Reviews {
		if review.Split == corpus.Train && review.Rated {
			ratings = append(ratings, review.Rating)
			h.meanRating += (review.Rating - h.meanRating) / float64(len(ratings))
			for _, r := range h.recordsOf(review) {
				r.ratings, r.ratingSum = r.ratings+1, r.ratingSum+review.Rating
			}
		}
	}
	h.scale = ratingscale.Find(ratings)
	for i, m := range c.Mentions {
		if review := c.Reviews[m.Review]; review.Split == corpus.Train {
			for _, r := range h.recordsOf(review) {
				r.mentions, r.byAspect[m.Aspect] = append(r.mentions, i), append(r.byAspect[m.Aspect], i)
			}
		}
	}
	delete(h.users, "") // anonymous reviews are in no user's history
	return h
}

// recordsOf returns the records of a review's user and item, which it makes if need be.
func (h *history) recordsOf(review corpus.Review) [2]*record {
	open := func(records map[string]*record, id string) *record {
		if records[id] == nil {
			records[id] = &record{byAspect: map[string][]int{}}
		}
		return records[id]
	}
	return [2]*record{open(h.users, review.User), open(h.items, review.Item)}
}

// records returns those of a user and an item, which are empty for a new one.
func (h *history) records(user, item string) (both [2]record) {
	for i, r := range []*record{h.users[user], h.items[item]} {
		if r != nil {
			both[i] = *r
		}
	}
	return both
}

// expectedRating is the mean rating plus the user's and the item's offsets from it, which
// are shrunk as if each had some more reviews at the mean.
func (h *history) expectedRating(user, item string) float64 {
	const priorReviews = 3
	rating := h.meanRating
	for _, r := range h.records(user, item) {
		rating += (r.ratingSum - h.meanRating*float64(r.ratings)) / float64(r.ratings+priorReviews)
	}
	return rating
}

// level returns a rating's place on the scale, from 0 to ratingLevels − 1.
func (h *history) level(rating float64) int {
	if h.scale.High <= h.scale.Low {
		return 0
	}
	share := (rating - h.scale.Low) / (h.scale.High - h.scale.Low)
	return int(math.Round((ratingLevels - 1) * max(0, min(1, share))))
}

// references returns up to n different sentences of a record, those on the aspect first. It
// leaves out one review, so that a train example never reads its own answer.
func (h *history) references(r record, aspect string, without, n int) (texts []string) {
	for _, mentions := range [][]int{r.byAspect[aspect], r.mentions} {
		for _, i := range mentions {
			if len(texts) == n {
				return texts
			}
			if m := &h.Mentions[i]; m.Review != without && !slices.Contains(texts, m.Text) {
				texts = append(texts, m.Text)
			}
		}
	}
	return texts
}

// aspects ranks the item's aspects by their mentions in its reviews and in the user's.
func (h *history) aspects(user, item string) []string {
	records, counts := h.records(user, item), map[string]int{}
	for aspect, mentions := range records[1].byAspect {
		counts[aspect] = len(mentions) + len(records[0].byAspect[aspect])
	}
	return mostFrequent(counts, len(counts))
}
