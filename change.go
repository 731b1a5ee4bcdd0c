package seer

import (
	"context"

	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/update"
)

// These functions change a model's folder, in one step or not at all. An open Model
// keeps answering as before: Open the folder again to see the change.

type (
	// UpdateOptions says how Update reads its files. The zero UpdateOptions are the defaults.
	UpdateOptions = update.Options
	// UpdateResult counts what Update added and what it passed over.
	UpdateResult = update.Result
	// ForgetOptions names a User, an Item or, with both, one review.
	ForgetOptions = update.ForgetOptions
)

var (
	// ErrBusy is wrapped by the error of a change to a folder that another process is writing.
	ErrBusy = bundle.ErrBusy
	// ErrNotFound is wrapped by the error of Forget, Hide or Unhide if the model lacks what they name.
	ErrNotFound = update.ErrNotFound
)

// Update adds the reviews in the files at paths to the model in dir, without training.
// A user's newer review of an item replaces their older one, and reviews that the model
// has are passed over. The path "-" reads opts.Input.Stdin.
func Update(ctx context.Context, dir string, paths []string, opts UpdateOptions) (*UpdateResult, error) {
	return update.Reviews(ctx, dir, paths, opts)
}

// Forget erases a user, an item or one review from every file of the model in dir, and
// keeps them out of later updates and trainings. It returns the number of reviews erased.
func Forget(ctx context.Context, dir string, opts ForgetOptions) (int, error) {
	return update.Forget(ctx, dir, opts)
}

// Hide takes down a sentence of an item, given as its review has it or as an explanation
// shows it. It returns the reviews' own sentences that are now hidden.
func Hide(ctx context.Context, dir, item, sentence string) ([]string, error) {
	return update.Hide(ctx, dir, item, sentence, true)
}

// Unhide undoes Hide.
func Unhide(ctx context.Context, dir, item, sentence string) ([]string, error) {
	return update.Hide(ctx, dir, item, sentence, false)
}
