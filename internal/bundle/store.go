package bundle

import (
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// Store is all that a request reads about users and items. It is an unchanging
// snapshot, safe for concurrent use, so what it returns may be cached for as long as
// it is open. base.go implements it over the database that training wrote; changes
// made after training belong in a Store that wraps that one.
type Store interface {
	// Record returns a user's or an item's record, or nil if there is none.
	Record(kind Kind, id string) (*Record, error)
	// Params returns only the Params of a record, or nil if there are none.
	Params(kind Kind, id string) (*models.Params, error)
	// List returns the ids of all users or items, sorted, and the Params of each.
	List(kind Kind) (ids []string, params []*models.Params, err error)
	// Text returns the whole text of the review with one of a Record's ReviewIDs.
	// It is empty if the model was trained on a profile.
	Text(review int) (string, error)
}

// Store returns the users and items of a view. It is valid until b is closed.
func (b *Bundle) Store(view View) Store { return baseStore{b, view} }

// Kind says whether an id is a user's or an item's.
type Kind struct{ table, column string }

// The two kinds of id.
var (
	Users = Kind{"users", "user"}
	Items = Kind{"items", "item"}
)

// Record is what a Store holds of one user or one item.
type Record struct {
	// Params is their part of the sentiment model, or nil if that does not know them.
	Params *models.Params
	// Corpus has their reviews, and the mentions in those.
	corpus.Corpus
	// Implied holds their sentences that imply an aspect without naming it.
	Implied []corpus.Mention
	// ReviewIDs identifies each of Reviews to the Store.
	ReviewIDs []int
}

// Fitted returns the whole sentiment model of a view, with every user and item.
func (b *Bundle) Fitted(view View) (*models.Fitted, error) {
	model, err := b.Sentiment(view)
	if err != nil {
		return nil, err
	}
	fitted := &models.Fitted{Model: model, Users: map[string]*models.Params{}, Items: map[string]*models.Params{}}
	for kind, known := range map[Kind]map[string]*models.Params{Users: fitted.Users, Items: fitted.Items} {
		ids, params, err := b.Store(view).List(kind)
		if err != nil {
			return nil, err
		}
		for i, id := range ids {
			if params[i] != nil {
				known[id] = params[i]
			}
		}
	}
	return fitted, nil
}
