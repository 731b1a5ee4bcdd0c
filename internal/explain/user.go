package explain

import (
	"fmt"
	"slices"
	"sync"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/models"
)

// user is what is known of the user of a request. The zero user is an unknown one.
type user struct {
	params   *models.Params
	unigrams wording.UnigramProfile
	// centroid is of their whole reviews, and opinions counts those of their mentions.
	centroid wording.Centroid
	opinions map[string]int
	// understood lists the aspects that the request's Reviews judge.
	understood []string
	history    func() *infer.History
	reviewed   map[string]bool
	// reviewsUnused says that the request's Reviews told nothing of them.
	reviewsUnused bool
}

// wordBytes is about what a word of a user's unigrams costs in memory.
const wordBytes = 64

func (e *Engine) readUser(id string) (*user, int, error) {
	record, err := e.store.Record(bundle.Users, id)
	if record == nil {
		return new(user), 0, err
	}
	u := &user{params: record.Params, reviewed: map[string]bool{}}
	for _, review := range record.Reviews {
		u.reviewed[review.Item] = true
	}
	u.learnWording(e.ranker, record.Mentions)
	vectors, err := e.readReviewVectors(record)
	if err != nil {
		return nil, 0, err
	}
	u.centroid = vectors.centroid
	return u, u.centroid.Bytes() + entryBytes*(len(record.Mentions)+len(u.reviewed)) + wordBytes*len(u.unigrams.Frequency), nil
}

// readReviewer reads all that θ needs of a review's author.
func (e *Engine) readReviewer(id string) (*models.Params, int, error) {
	params, err := e.store.Params(bundle.Users, id)
	if err != nil {
		return nil, 0, err
	}
	encoded, err := params.MarshalBinary()
	return params, 4 * len(encoded), err // its numbers are unpacked in memory
}

// learnWording counts the opinions and the words of a user's mentions.
func (u *user) learnWording(ranker *infer.Ranker, mentions []corpus.Mention) {
	u.history, u.opinions = sync.OnceValue(func() *infer.History { return ranker.History(mentions) }), map[string]int{}
	for i, m := range mentions {
		u.opinions[m.Opinion]++
		if i == 0 || mentions[i-1].Text != m.Text {
			u.unigrams.Add(wording.Words(corpus.Tokens(m.Text)))
		}
	}
}

// userOf returns the user of a request: the one who wrote its Reviews, if it has any.
func (e *Engine) userOf(r *Request) (*user, error) {
	known, err := e.users.get(r.User)
	if err != nil || len(r.Reviews) == 0 {
		return known, err
	}
	u, reviews := &user{reviewed: map[string]bool{}}, make([]models.Review, len(r.Reviews))
	for item := range known.reviewed {
		u.reviewed[item] = true
	}
	var mentions []corpus.Mention
	knownItem := false // whether any review is of an item in the model
	for i, own := range r.Reviews {
		review := &reviews[i]
		if review.Item, err = e.store.Params(bundle.Items, own.Item); err != nil {
			return nil, err
		}
		knownItem = knownItem || review.Item != nil
		if review.Rated = own.Rating != nil; review.Rated {
			review.Rating = *own.Rating
		}
		for _, mention := range e.extractor().Mentions(own.Text) {
			if mention.Aspect != "" {
				mention.Aspect = e.spelling(mention.Aspect)
				review.Mentions = append(review.Mentions, mention)
				if !slices.Contains(u.understood, mention.Aspect) {
					u.understood = append(u.understood, mention.Aspect)
				}
			}
		}
		mentions = append(mentions, review.Mentions...)
		vector, _ := e.vectoriser.Vector(reviewWords(own.Text))
		u.centroid.Add(vector)
		u.reviewed[own.Item] = true
	}
	if len(mentions) == 0 && !knownItem {
		same := *known
		same.reviewsUnused = true
		return &same, nil
	}
	u.learnWording(e.ranker, mentions)
	u.params = e.sentiment.FoldIn(reviews)
	return u, nil
}

// spelling returns the name under which the model has an aspect, or a synonym
// of it, or else the name itself.
func (e *Engine) spelling(aspect string) string {
	if e.sentiment.Aspect(aspect) == models.Unknown {
		if names := append(e.tree.Forms(aspect), e.tree.Synonyms(aspect)...); len(names) > 0 {
			return names[0]
		}
	}
	return aspect
}

const unusedReviews = "the user's reviews were not used: they give no opinion of an aspect, and name no item of this model"

func unknownUser(id string) string {
	const remedy = "to make it personal, state the aspects that matter or pass a few of the user's reviews"
	if id == "" {
		return "no user was named, so this is the general view; " + remedy
	}
	return fmt.Sprintf("user %q is not in this model, so this is the general view; %s", id, remedy)
}
