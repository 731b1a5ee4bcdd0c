package update

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
)

// ErrNotFound is wrapped by the error for a user, an item, a review or a sentence that the model lacks.
var ErrNotFound = errors.New("is not in this model")

// ForgetOptions says what to forget: a user, an item or, with both, one review.
type ForgetOptions struct {
	User, Item string
	// MissingOK makes it no error if the model lacks them. They are kept out of later updates all the same.
	MissingOK bool
}

func (o ForgetOptions) describe() string {
	switch {
	case o.Item == "":
		return fmt.Sprintf("user %q", o.User)
	case o.User == "":
		return fmt.Sprintf("item %q", o.Item)
	}
	return fmt.Sprintf("a review of item %q by user %q", o.Item, o.User)
}

// Forget erases reviews from the model in dir, and returns how many. It is no error
// if they were forgotten before.
func Forget(ctx context.Context, dir string, opts ForgetOptions) (erased int, err error) {
	if opts.User == "" && opts.Item == "" {
		return 0, errors.New("a user or an item to forget is needed")
	}
	err = change(ctx, dir, func(t *transaction) (bool, error) {
		reviews, found, err := t.reviewsToForget(opts)
		switch {
		case err != nil || !found && t.removals.Forgets(opts.User, opts.Item, ""):
			return false, err
		case !found && !opts.MissingOK:
			return false, fmt.Errorf("%s %w", opts.describe(), ErrNotFound)
		}
		texts := make([]string, len(reviews.Reviews))
		for i, id := range reviews.ReviewIDs {
			if texts[i], err = t.model.Stored().Text(id); err != nil {
				return false, err
			}
		}
		t.removals.Forget(opts.User, opts.Item, reviews.Reviews, texts)
		if t.change.Removals, erased = t.removals, len(reviews.Reviews); found {
			err = t.erase(opts, reviews)
		}
		return true, errors.Join(err, forgetInRecordOfInput(&t.change.Manifest, opts))
	})
	if err != nil {
		return 0, err
	}
	return erased, nil
}

// reviewsToForget also reports whether the model knows what opts names. An imported model may know a user who has no review.
func (t *transaction) reviewsToForget(opts ForgetOptions) (reviews *bundle.Record, found bool, err error) {
	kind, id := bundle.Users, opts.User
	if id == "" {
		kind, id = bundle.Items, opts.Item
	}
	reviews = new(bundle.Record)
	record, err := t.model.Stored().Record(kind, id)
	if record == nil {
		return reviews, false, err
	}
	reviews.Append(record, func(i int) bool { return opts.Item == "" || record.Reviews[i].Item == opts.Item })
	return reviews, len(reviews.Reviews) > 0 || opts.User == "" || opts.Item == "", nil
}

func (t *transaction) erase(opts ForgetOptions, reviews *bundle.Record) error {
	t.change.EraseUser, t.change.EraseItem = opts.User, opts.Item
	t.change.Manifest.Changes.Forgotten += len(reviews.Reviews)
	_, err := t.fold(new(bundle.Record), reviews)
	if opts.Item == "" {
		t.drop(bundle.Users, opts.User)
	} else if opts.User == "" {
		t.drop(bundle.Items, opts.Item)
	}
	return err
}

// forgetInRecordOfInput takes out of the manifest what it quotes from training's input:
// the malformed rows, and any id or file name that has one of the forgotten ids.
func forgetInRecordOfInput(m *bundle.Manifest, opts ForgetOptions) (err error) {
	if m.Metrics["input"] == nil {
		return nil
	}
	var input corpus.Summary
	if err := json.Unmarshal(m.Metrics["input"], &input); err != nil {
		return err
	}
	input.BadExamples, input.FloatID = nil, ""
	input.SharedIDs = slices.DeleteFunc(input.SharedIDs, func(id string) bool { return id == opts.User })
	for i, file := range input.Files {
		if opts.User != "" && strings.Contains(file.Name, opts.User) || opts.Item != "" && strings.Contains(file.Name, opts.Item) {
			input.Files[i].Name = ""
		}
	}
	m.Metrics["input"], err = json.Marshal(input)
	return err
}
