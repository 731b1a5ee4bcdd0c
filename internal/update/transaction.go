package update

import (
	"context"
	"errors"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/models"
)

// transaction is a locked model, and the change to it that is being put together.
type transaction struct {
	model  *bundle.Edit
	change *bundle.Change
	// removals is the model's list, as it will be after the change.
	removals *bundle.Removals
	// newAspects counts the aspects that the change gives their first mention.
	newAspects int
}

// change locks the model in dir, and commits what prepare puts together, if it reports a change.
func change(ctx context.Context, dir string, prepare func(*transaction) (changed bool, err error)) (err error) {
	model, err := bundle.OpenEdit(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, model.Close()) }()
	t := &transaction{model: model, change: model.NewChange(), removals: model.Removals()}
	if changed, err := prepare(t); err != nil || !changed {
		return err
	}
	return model.Commit(ctx, t.change)
}

// owner returns a user or an item as the change leaves them so far, or nil if they are unknown.
func (t *transaction) owner(kind bundle.Kind, id string) (*bundle.Owner, error) {
	if owner, ok := t.change.Owners[kind][id]; ok {
		return owner, nil
	}
	return t.model.Owner(kind, id)
}

// fold brings all counts and both sentiment models up to date with reviews that
// come and reviews that go. It returns the sentiment model's notices.
func (t *transaction) fold(added, removed *bundle.Record) (notices []string, err error) {
	counts := &t.change.Manifest.Counts
	counts.Reviews += len(added.Reviews) - len(removed.Reviews)
	counts.Mentions += len(added.Mentions) - len(removed.Mentions)
	for _, r := range slices.Concat(added.Reviews, removed.Reviews) {
		if err := errors.Join(t.include(bundle.Users, r.User), t.include(bundle.Items, r.Item)); err != nil {
			return nil, err
		}
	}
	if notices, err = t.foldSentiment(bundle.All, &added.Corpus, &removed.Corpus); err != nil {
		return nil, err
	}
	if _, err := t.foldSentiment(bundle.TrainOnly, added.Only(corpus.Train), removed.Only(corpus.Train)); err != nil {
		return nil, err
	}
	for kind, owners := range t.change.Owners {
		for id, owner := range owners {
			if owner.Params[bundle.All] == nil { // their last review is gone
				t.drop(kind, id)
			}
		}
	}
	shown := func(r *bundle.Record) []corpus.Mention {
		return t.removals.Shown(r.Reviews, slices.Concat(r.Mentions, r.Implied))
	}
	return notices, t.retally(shown(added), shown(removed), removed.ReviewIDs)
}

// include makes a user or an item part of the change, and counts them if they are new.
func (t *transaction) include(kind bundle.Kind, id string) error {
	if id == "" {
		return nil
	}
	owner, err := t.owner(kind, id)
	if owner == nil {
		owner = new(bundle.Owner)
		*t.count(kind)++
	}
	t.change.Owners[kind][id] = owner
	return err
}

// drop takes a user or an item out of the model.
func (t *transaction) drop(kind bundle.Kind, id string) {
	if owner, included := t.change.Owners[kind][id]; !included || owner != nil {
		*t.count(kind)--
	}
	t.change.Owners[kind][id] = nil
}

func (t *transaction) count(kind bundle.Kind) *int {
	if kind == bundle.Users {
		return &t.change.Manifest.Counts.Users
	}
	return &t.change.Manifest.Counts.Items
}

func (t *transaction) foldSentiment(view bundle.View, added, removed *corpus.Corpus) ([]string, error) {
	if len(added.Reviews)+len(removed.Reviews) == 0 {
		return nil, nil
	}
	model, err := t.model.Sentiment(view)
	if err != nil {
		return nil, err
	}
	params := map[bundle.Kind]map[string]*models.Params{bundle.Users: {}, bundle.Items: {}}
	for kind, owners := range t.change.Owners {
		for id, owner := range owners {
			params[kind][id] = owner.Params[view]
		}
	}
	fitted := &models.Fitted{Model: model, Users: params[bundle.Users], Items: params[bundle.Items]}
	if err := fitted.Update(added, removed); err != nil {
		return nil, err
	}
	for kind, owners := range t.change.Owners {
		for id, owner := range owners {
			owner.Params[view] = params[kind][id]
		}
	}
	t.change.Models[view] = fitted.Model
	return fitted.Notices, nil
}
