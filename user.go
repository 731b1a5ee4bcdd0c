package seer

import (
	"fmt"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/models"
)

// user is what is known of the one who asks. The zero user is an unknown one.
type user struct {
	params   *models.Params
	voice    wording.Voice
	history  *infer.History
	reviewed map[string]bool
	// unheard says that the request's Reviews told nothing of them.
	unheard bool
}

// wordBytes is about what a word of a user's voice costs in memory.
const wordBytes = 64

func (m *Model) readUser(id string) (*user, int, error) {
	record, err := m.folder.Record(bundle.Users, id, m.view)
	if record == nil {
		return new(user), 0, err
	}
	u := &user{params: record.Params, reviewed: map[string]bool{}}
	for _, review := range record.Reviews {
		u.reviewed[review.Item] = true
	}
	u.listen(m.ranker, record.Mentions)
	return u, entryBytes*(len(record.Mentions)+len(u.reviewed)) + wordBytes*len(u.voice.With), nil
}

// readReviewer reads all that θ needs of a review's author.
func (m *Model) readReviewer(id string) (*models.Params, int, error) {
	params, err := m.folder.Params(bundle.Users, id, m.view)
	if err != nil {
		return nil, 0, err
	}
	encoded, err := params.MarshalBinary()
	return params, 4 * len(encoded), err // its numbers are unpacked in memory
}

// listen learns a user's way with words from their mentions.
func (u *user) listen(ranker *infer.Ranker, mentions []corpus.Mention) {
	u.history = ranker.History(mentions)
	for i, m := range mentions {
		if i == 0 || mentions[i-1].Text != m.Text {
			u.voice.Add(wording.Words(corpus.Tokens(m.Text)))
		}
	}
}

func (m *Model) readExtractor() (*extract.Extractor, error) {
	var learnt extract.Learnt
	err := m.folder.Decode(bundle.Extractor, &learnt)
	return extract.New(learnt), err
}

// asker returns the user of a request: the one who wrote its Reviews, if it has any.
func (m *Model) asker(r *Request) (*user, error) {
	known, err := m.users.get(r.User)
	if err != nil || len(r.Reviews) == 0 {
		return known, err
	}
	extractor, err := m.extractor()
	if err != nil {
		return nil, err
	}
	u, reviews := &user{reviewed: map[string]bool{}}, make([]models.Review, len(r.Reviews))
	for item := range known.reviewed {
		u.reviewed[item] = true
	}
	var mentions []corpus.Mention
	placed := false // whether any review is of an item in the model
	for i, own := range r.Reviews {
		review := &reviews[i]
		if review.Item, err = m.folder.Params(bundle.Items, own.Item, m.view); err != nil {
			return nil, err
		}
		placed = placed || review.Item != nil
		if review.Rated = own.Rating != nil; review.Rated {
			review.Rating = *own.Rating
		}
		for _, mention := range extractor.Mentions(own.Text) {
			if mention.Aspect != "" {
				mention.Aspect = m.spelling(mention.Aspect)
				review.Mentions = append(review.Mentions, mention)
			}
		}
		mentions = append(mentions, review.Mentions...)
		u.reviewed[own.Item] = true
	}
	if len(mentions) == 0 && !placed {
		same := *known
		same.unheard = true
		return &same, nil
	}
	u.listen(m.ranker, mentions)
	u.params = m.sentiment.FoldIn(reviews)
	return u, nil
}

// spelling returns the name under which the model has an aspect, or a synonym
// of it, or else the name itself.
func (m *Model) spelling(aspect string) string {
	if m.sentiment.Aspect(aspect) == models.Unknown {
		if names := append(m.tree.Forms(aspect), m.tree.Synonyms(aspect)...); len(names) > 0 {
			return names[0]
		}
	}
	return aspect
}

const unheardReviews = "the user's reviews were not used: they give no opinion of an aspect, and name no item of this model"

func unknownUser(id string) string {
	const remedy = "to make it personal, state the aspects that matter or pass a few of the user's reviews"
	if id == "" {
		return "no user was named, so this is the general view; " + remedy
	}
	return fmt.Sprintf("user %q is not in this model, so this is the general view; %s", id, remedy)
}
