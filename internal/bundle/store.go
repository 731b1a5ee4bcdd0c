package bundle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// Store is all that a request reads about users and items: the base that training
// wrote, with later changes over it, and without the hidden sentences. It is an
// unchanging snapshot, safe for concurrent use, so what it returns may be cached for as
// long as it is open.
type Store interface {
	// Record returns a user's or an item's record, or nil if there is none.
	Record(kind Kind, id string) (*Record, error)
	// Params returns only the Params of a record, or nil if there are none.
	Params(kind Kind, id string) (*models.Params, error)
	// List returns the ids of all users or items, sorted, and the Params of each.
	List(kind Kind) (ids []string, params []*models.Params, err error)
	// Titles returns the title of each item that has one.
	Titles() (map[string]string, error)
	// Text returns the whole text of the review with one of a Record's ReviewIDs.
	// It is empty if the review came from a profile.
	Text(review int) (string, error)
}

// Store returns the users and items of a view. It is valid until b is closed.
func (b *Bundle) Store(view View) Store { return store{b, view, b.removals} }

// Kind says whether an id is a user's or an item's.
type Kind struct{ table, column string }

// The two kinds of id.
var (
	Users = Kind{"users", "user"}
	Items = Kind{"items", "item"}
)

// Record is what a Store holds of one user or one item.
type Record struct {
	// Title is an item's title, or "" if it has none.
	Title string
	// Params is their part of the sentiment model, or nil if that does not know them.
	Params *models.Params
	// Corpus has their reviews, and the mentions in those.
	corpus.Corpus
	// Implied holds their sentences that imply an aspect without naming it.
	Implied []corpus.Mention
	// ReviewIDs identifies each of Reviews to the Store.
	ReviewIDs []int
}

// Append adds the reviews of other that keep accepts, with their mentions. A nil keep accepts all.
func (r *Record) Append(other *Record, keep func(review int) bool) {
	place := make([]int, len(other.Reviews))
	for i, review := range other.Reviews {
		if place[i] = -1; keep == nil || keep(i) {
			place[i] = len(r.Reviews)
			r.Reviews, r.ReviewIDs = append(r.Reviews, review), append(r.ReviewIDs, other.ReviewIDs[i])
		}
	}
	renumber := func(to, from []corpus.Mention) []corpus.Mention {
		for _, m := range from {
			if m.Review = place[m.Review]; m.Review >= 0 {
				to = append(to, m)
			}
		}
		return to
	}
	r.Mentions, r.Implied = renumber(r.Mentions, other.Mentions), renumber(r.Implied, other.Implied)
}

// store reads a bundle's layers as one. An owner's Params and title are those of the newest
// layer that has them. A review replaces an older layer's by the same user of the same item.
type store struct {
	*Bundle
	view   View
	hidden *Removals
}

// pairs is a set of users with items. It never holds an anonymous review, which replaces none.
type pairs map[[2]string]bool

func (p pairs) add(r *corpus.Review) {
	if r.User != "" {
		p[[2]string{r.User, r.Item}] = true
	}
}

func (p pairs) has(r *corpus.Review) bool { return p[[2]string{r.User, r.Item}] }

func (s store) Record(kind Kind, id string) (*Record, error) {
	return s.merge(func(l *layer, keep func(*corpus.Review) bool) (*Record, error) {
		return l.record(kind, id, s.view, keep)
	})
}

// merge joins the records that read finds in the layers, with the oldest reviews first.
func (s store) merge(read func(*layer, func(*corpus.Review) bool) (*Record, error)) (whole *Record, err error) {
	replaced := pairs{}
	keep := func(r *corpus.Review) bool { return (s.view == All || r.Split == corpus.Train) && !replaced.has(r) }
	for _, l := range s.layers {
		if whole != nil {
			for i := range whole.Reviews {
				replaced.add(&whole.Reviews[i])
			}
		}
		older, err := read(l, keep)
		if err != nil {
			return nil, err
		}
		if older == nil {
			continue
		}
		if whole != nil {
			older.Title, older.Params = whole.Title, whole.Params
			older.Append(whole, nil)
		}
		whole = older
	}
	if whole != nil {
		whole.ByTime = s.Manifest.ByTime
		whole.Mentions, whole.Implied = s.hidden.Shown(whole.Reviews, whole.Mentions), s.hidden.Shown(whole.Reviews, whole.Implied)
	}
	return whole, nil
}

// owner returns the newest row of an id, and its layer, or nil if there is none.
func (b *Bundle) owner(kind Kind, id string) (*ownerRow, *layer, error) {
	for _, l := range b.layers {
		if r, err := l.find(kind, id); r != nil || err != nil {
			return r, l, err
		}
	}
	return nil, nil, nil
}

func (s store) Params(kind Kind, id string) (*models.Params, error) {
	r, l, err := s.owner(kind, id)
	if r == nil {
		return nil, err
	}
	params, err := r.decode(s.view)
	return params, l.blame(err)
}

// owners returns the newest row of each user or item, sorted by id.
func (b *Bundle) owners(kind Kind) (all []ownerRow, err error) {
	for _, l := range b.layers {
		rows, err := l.owners(kind)
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, func(r ownerRow) bool {
			_, newer := slices.BinarySearchFunc(all, r, compareIDs)
			return newer
		})
		all = append(rows, all...)
		slices.SortFunc(all, compareIDs)
	}
	return all, nil
}

func compareIDs(a, b ownerRow) int { return strings.Compare(a.id, b.id) }

func (s store) List(kind Kind) (ids []string, params []*models.Params, err error) {
	rows, err := s.owners(kind)
	for _, r := range rows {
		p, err := r.decode(s.view)
		if err != nil {
			return nil, nil, s.base().blame(err)
		}
		ids, params = append(ids, r.id), append(params, p)
	}
	return ids, params, err
}

func (s store) Titles() (map[string]string, error) {
	rows, err := s.owners(Items)
	titles := map[string]string{}
	for _, r := range rows {
		if r.title != "" {
			titles[r.id] = r.title
		}
	}
	return titles, err
}

// layerOf returns the layer that has the review with an id.
func (b *Bundle) layerOf(review int) *layer {
	if review >= b.Manifest.trainedReviews() {
		return b.layers[0]
	}
	return b.base()
}

func (s store) Text(review int) (string, error) {
	l := s.layerOf(review)
	text, err := l.text(review)
	if text == "" || len(s.hidden.Hidden) == 0 {
		return text, err
	}
	var item string
	if err := l.db.each(columns{&item}, func() {}, "SELECT item FROM reviews WHERE id = ?", review); err != nil || item == "" {
		return "", l.blame(cmp.Or(err, errChecksum))
	}
	if s.hidden.Hidden[hashOf(item)] == nil {
		return text, nil
	}
	reviews, sentences := rowQueries("r.id = ?")
	record, _, err := l.read(func(*corpus.Review) bool { return true }, reviews, sentences, review)
	if err != nil {
		return "", l.blame(err)
	}
	return s.hidden.blank(item, text, append(record.Mentions, record.Implied...)), nil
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
