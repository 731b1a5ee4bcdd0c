package update

import (
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/text/screen"
)

// exampleChoices is how many mentions are enough to choose an aspect's new example from.
const exampleChoices = 50

// retally adds mentions to the aspects' counts, and takes others out. It files new aspects
// in the tree, and replaces each example that was a removed sentence. goneReviews
// are the ids of the stored reviews that the change removes.
func (t *transaction) retally(added, removed []corpus.Mention, goneReviews []int) error {
	stored, err := t.model.Tallies()
	if err != nil {
		return err
	}
	var learnt extract.Learnt
	if err := t.model.Decode(bundle.Extractor, &learnt); err != nil {
		return err
	}
	screen, tallies := screen.New(learnt.Custom.Withhold), map[string]corpus.Tally{}
	for _, tally := range stored {
		tallies[tally.Aspect] = tally
	}
	lostExample := map[string]bool{}
	for _, m := range removed {
		tally := tallies[m.Aspect]
		// A model of format 1 stored its examples unmasked.
		if example := bundle.Words(tally.Example); example == bundle.Words(m.Text) || example == bundle.Words(screen.Mask(m.Readable().Text)) {
			tally.Example, lostExample[m.Aspect] = "", true
		}
		var one corpus.Tally
		one.Add(m.Polarity)
		tallies[m.Aspect] = plus(tally, one, -1)
	}
	var fresh []string
	for _, more := range wording.Tallies(slices.Values(added), screen) {
		tally, known := tallies[more.Aspect]
		if !known {
			fresh = append(fresh, more.Aspect)
		}
		if tally.Example == "" {
			tally.Aspect, tally.Example = more.Aspect, more.Example
		}
		tallies[more.Aspect] = plus(tally, more, 1)
	}
	maps.DeleteFunc(tallies, func(_ string, tally corpus.Tally) bool { return tally.Total() <= 0 })

	wanted := map[string]int{}
	for aspect, tally := range tallies {
		if lostExample[aspect] && tally.Example == "" {
			wanted[aspect] = min(tally.Total(), exampleChoices)
		}
	}
	choices, err := t.mentionsOf(wanted, goneReviews)
	if err != nil {
		return err
	}
	for _, chosen := range wording.Tallies(slices.Values(choices), screen) {
		tally := tallies[chosen.Aspect]
		tally.Example = chosen.Example
		tallies[chosen.Aspect] = tally
	}
	t.change.Tallies = slices.AppendSeq([]corpus.Tally{}, maps.Values(tallies))
	wording.SortTallies(t.change.Tallies)
	t.change.Manifest.Counts.Aspects, t.newAspects = len(tallies), len(fresh)
	if len(fresh) == 0 {
		return nil
	}
	tree, err := t.model.Tree()
	if err == nil {
		t.change.Tree = tree.Extend(fresh).Regroup()
	}
	return err
}

func plus(a, b corpus.Tally, times int) corpus.Tally {
	a.Positive += times * b.Positive
	a.Negative += times * b.Negative
	a.Neutral += times * b.Neutral
	return a
}

// mentionsOf returns as many mentions of some aspects as are wanted of each, or more, from
// among the stored ones that will still be shown. It empties wanted as it goes.
func (t *transaction) mentionsOf(wanted map[string]int, goneReviews []int) (found []corpus.Mention, err error) {
	goneReviews = slices.Sorted(slices.Values(goneReviews))
	for item := ""; len(wanted) > 0; {
		if item, err = t.model.NextItem(item, slices.Sorted(maps.Keys(wanted))); item == "" {
			return found, err
		}
		record, err := t.model.Stored().Record(bundle.Items, item)
		if record == nil {
			return found, err
		}
		for _, m := range t.removals.Shown(record.Reviews, append(record.Mentions, record.Implied...)) {
			_, gone := slices.BinarySearch(goneReviews, record.ReviewIDs[m.Review])
			if left, ok := wanted[m.Aspect]; ok && !gone {
				found, wanted[m.Aspect] = append(found, m), left-1
			}
		}
		maps.DeleteFunc(wanted, func(_ string, left int) bool { return left <= 0 })
	}
	return found, nil
}
