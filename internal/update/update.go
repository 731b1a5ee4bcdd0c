// Package update changes a model without training it: it adds reviews and titles, erases
// reviews, and hides sentences. Each change is whole or not at all. docs/updating.md
// describes them.
package update

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/ort"
	"github.com/seer-toolkit/seer/internal/pairs"
	"github.com/seer-toolkit/seer/internal/progress"
)

// retrainShare is how many reviews, as a share of those that training had, may be added
// or erased before a new training is due.
const retrainShare = 0.25

// Options says how to update a model. The zero Options are the defaults.
type Options struct {
	// Input says how to read the reviews. Its Shares and MinReviews are not used.
	Input corpus.Options
	// Items, unless empty, names a file of items' titles. ItemColumns names its "item"
	// and "title" columns, where they have no usual name.
	Items       string
	ItemColumns corpus.Columns
	// Deltas names the pair models to train, of "sse" and "esim". They learn from the train reviews or,
	// unless Pairs is empty, from that file of labelled pairs.
	Deltas []string
	Pairs  string
	// Encoder names the encoder, or its folder. It must be the one that the model was trained with, which is the default.
	Encoder string
	// Runtime is the onnxruntime library or its folder, or "" to look for it.
	Runtime string
	// Log, unless nil, gets notices and progress as lines of text.
	Log io.Writer
}

// Result says what an update did.
type Result struct {
	// Added counts the new reviews, and Replaced those that took the place of a user's older one.
	Added    int `json:"added"`
	Replaced int `json:"replaced"`
	// These count the reviews that were passed over: those that the model has, those older
	// than the same user's review in the model, copies of the text of another review in
	// the model, and those that it was told to forget.
	Unchanged int `json:"unchanged"`
	Older     int `json:"older"`
	Copies    int `json:"copies"`
	Forgotten int `json:"forgotten"`

	NewUsers   int `json:"new_users"`
	NewItems   int `json:"new_items"`
	NewAspects int `json:"new_aspects"`
	// Titles counts the titles that are new or different.
	Titles int `json:"titles"`

	// ChangedShare is the number of reviews added, replaced and erased since training, over
	// the number that training had. RetrainDue is set once that is a quarter.
	ChangedShare float64 `json:"changed_share"`
	RetrainDue   bool    `json:"retrain_due"`
}

// Reviews adds the reviews, or the profile, in the files at paths to the model in dir.
// paths may be empty if opts names a file of titles or a pair model.
func Reviews(ctx context.Context, dir string, paths []string, opts Options) (*Result, error) {
	if len(paths) == 0 && opts.Items == "" && len(opts.Deltas) == 0 {
		return nil, errors.New("an update needs a file of reviews or of titles, or a pair model to train")
	}
	u := &update{Options: opts, log: progress.New(opts.Log)}
	err := change(ctx, dir, func(t *transaction) (changed bool, err error) {
		u.transaction = t
		if err := u.run(ctx, paths); err != nil {
			return false, err
		}
		if err := u.trainPairModels(ctx); err != nil {
			return false, err
		}
		since := t.change.Manifest.Changes
		u.result.ChangedShare = float64(since.Added+since.Forgotten) / float64(since.TrainedReviews)
		u.result.RetrainDue = u.result.ChangedShare >= retrainShare
		return u.result.Added+u.result.Replaced+u.result.Titles+len(opts.Deltas) > 0, nil
	})
	if err != nil {
		return nil, err
	}
	return &u.result, nil
}

// update is the state of one run of Reviews.
type update struct {
	Options
	*transaction
	log    *progress.Log
	result Result
	// titles holds those of the file of titles, by item.
	titles map[string]string
}

func (u *update) run(ctx context.Context, paths []string) error {
	in, err := u.load(ctx, paths)
	if err != nil {
		return err
	}
	var reviews []corpus.Review
	if in != nil {
		defer in.Close()
		reviews = in.Reviews
	}
	// Extraction uses the titles, and a new item can take one only once it has a review.
	if err := u.readTitles(ctx, reviews); err != nil {
		return err
	}
	if in != nil {
		if err := u.addReviews(ctx, in); err != nil {
			return err
		}
	}
	return u.addTitles()
}

// trainPairModels adds or replaces those that were asked for. Added reviews are no train reviews, so it needs none of them.
func (u *update) trainPairModels(ctx context.Context) error {
	job, err := pairs.NewJob(u.Deltas, u.Pairs, u.model.Manifest.Seed, u.log)
	if err != nil || len(job.Kinds) == 0 {
		return err
	}
	if _, err := ort.Load(u.Runtime); err != nil {
		return err
	}
	u.change.PairModels, err = job.RunOn(ctx, u.model.Bundle)
	return err
}

func (u *update) addReviews(ctx context.Context, in *corpus.Input) error {
	added, replaced, err := u.sift(ctx, in)
	if err != nil || len(added.Reviews) == 0 {
		return err
	}
	if !in.Profile {
		if err := u.findMentions(ctx, added); err != nil {
			return err
		}
	}
	before, m := u.change.Manifest.Counts, &u.change.Manifest
	notices, err := u.fold(added, replaced)
	u.tell(notices)
	u.change.Added, m.Changes.Added = added, m.Changes.Added+len(added.Reviews)
	u.result.Added, u.result.Replaced = len(added.Reviews)-len(replaced.Reviews), len(replaced.Reviews)
	u.result.NewUsers, u.result.NewItems, u.result.NewAspects = m.Counts.Users-before.Users, m.Counts.Items-before.Items, u.newAspects
	return err
}

// load reads reviews by the rules of training. It returns nil and no error if there
// are no paths, or if all reviews are to be forgotten.
func (u *update) load(ctx context.Context, paths []string) (*corpus.Input, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var trained corpus.Summary
	if record := u.model.Manifest.Metrics["input"]; record != nil {
		if err := json.Unmarshal(record, &trained); err != nil {
			return nil, fmt.Errorf("the manifest's record of its input: %w", err)
		}
	}
	var kept int
	var lookupErr error
	opts := u.Input
	opts.Shares, opts.MinReviews, opts.Progress = corpus.Shares{}, 0, u.log.Step("reading", "rows")
	opts.Forgotten = func(user, item, text string) bool {
		forgotten := u.removals.Forgets(user, item, text)
		if forgotten {
			u.result.Forgotten++
		} else {
			kept++
		}
		return forgotten
	}
	// Training saw more of each id than a small file shows, so its verdict stands.
	opts.Anonymous = func(user string, suggested bool) bool {
		if !suggested {
			return slices.Contains(trained.SharedIDs, user)
		}
		known, err := u.model.Owner(bundle.Users, user)
		lookupErr = cmp.Or(lookupErr, err)
		return known == nil
	}
	in, err := corpus.Load(ctx, paths, opts)
	switch {
	case errors.Is(err, corpus.ErrNoReviews) && kept == 0 && u.result.Forgotten > 0:
		return nil, nil
	case err != nil:
		return nil, err
	case lookupErr != nil:
		return nil, errors.Join(lookupErr, in.Close())
	}
	u.tell(slices.DeleteFunc(in.Summary.Lines(), isOfTheSplit))
	return in, nil
}

// isOfTheSplit reports whether a line of a summary speaks of the split, which an update does not use.
func isOfTheSplit(line string) bool {
	return strings.HasPrefix(line, "split ") || strings.HasPrefix(line, "moved ")
}

func (u *update) tell(lines []string) {
	for _, line := range lines {
		u.log.Printf("%s", line)
	}
}
