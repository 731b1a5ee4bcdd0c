package train

import (
	"context"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/pairs"
)

// inheritRemovals takes over what was forgotten and hidden in the model that is replaced, and in Previous.
func (f *fit) inheritRemovals(dir string) error {
	f.removals = new(bundle.Removals)
	for _, earlier := range []string{dir, f.Previous} {
		if earlier == "" {
			continue
		}
		removals, err := bundle.ReadRemovals(earlier)
		if err != nil {
			return err
		}
		f.removals.Merge(removals)
	}
	f.Input.Forgotten = f.removals.Forgets
	return nil
}

// warnOfLosses says what earlier models have that the new one will lack, since
// training takes no review and no title from them.
func (f *fit) warnOfLosses(dir string) {
	s := &f.in.Summary
	for _, earlier := range slices.Compact([]string{f.Previous, dir}) {
		folder, err := bundle.Open(earlier)
		if err != nil {
			continue // there is no such model, or none to compare with
		}
		if n := folder.Manifest.Counts; s.Reviews < n.Reviews || s.Items < n.Items {
			f.log.Printf("warning: %s has %d reviews of %d items, and the new model will have only the %d of %d that were read now; to add reviews to a model, use `seer update --model %[1]s`",
				earlier, n.Reviews, n.Items, s.Reviews, s.Items)
		}
		if titles, _ := folder.Store(bundle.All).Titles(); len(titles) > 0 && f.Items == "" && !f.extractionHasTitles() {
			f.log.Printf("warning: %s has titles, and the new model will have none without --items", earlier)
		}
		for _, delta := range pairs.Kinds {
			if folder.PairModel(delta) != nil && !slices.Contains(f.Deltas, delta) {
				f.log.Printf("warning: %s has a pair model that the new model will lack without --delta %s", earlier, delta)
			}
		}
		_ = folder.Close() // nothing was written
	}
}

// readTitles reads the titles of the reviews' items.
func (f *fit) readTitles(ctx context.Context) (err error) {
	if f.Items == "" {
		return nil
	}
	reviewed := map[string]bool{}
	for _, r := range f.in.Reviews {
		reviewed[r.Item] = true
	}
	opts := f.Input
	opts.Columns = f.ItemColumns
	var notices []string
	f.model.Titles, notices, err = corpus.LoadTitles(ctx, f.Items, func(item string) bool { return reviewed[item] }, opts)
	for _, line := range notices {
		f.log.Printf("%s", line)
	}
	return err
}
