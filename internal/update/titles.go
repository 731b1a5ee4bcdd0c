package update

import (
	"context"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
)

// readTitles reads the titles of the model's items, and of those of some reviews.
func (u *update) readTitles(ctx context.Context, reviews []corpus.Review) error {
	if u.Items == "" {
		return nil
	}
	ids, _, err := u.model.Stored().List(bundle.Items)
	if err != nil {
		return err
	}
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[id] = true
	}
	for _, r := range reviews {
		wanted[r.Item] = true
	}
	opts := u.Input
	opts.Columns = u.ItemColumns
	var notices []string
	u.titles, notices, err = corpus.LoadTitles(ctx, u.Items, func(item string) bool { return wanted[item] }, opts)
	u.tell(notices)
	return err
}

// titlesOf returns the titles that the items of some reviews will have after the update.
func (u *update) titlesOf(reviews []corpus.Review) (map[string]string, error) {
	titles := map[string]string{}
	for _, r := range reviews {
		if _, done := titles[r.Item]; done {
			continue
		}
		owner, err := u.model.Owner(bundle.Items, r.Item)
		if err != nil {
			return nil, err
		}
		if titles[r.Item] = u.titles[r.Item]; titles[r.Item] == "" && owner != nil {
			titles[r.Item] = owner.Title
		}
	}
	return titles, nil
}

// addTitles makes the titles that are new or different part of the change.
func (u *update) addTitles() error {
	for item, title := range u.titles {
		owner, err := u.owner(bundle.Items, item)
		if err != nil {
			return err
		}
		if owner != nil && owner.Title != title {
			owner.Title, u.change.Owners[bundle.Items][item] = title, owner
			u.result.Titles++
		}
	}
	return nil
}
