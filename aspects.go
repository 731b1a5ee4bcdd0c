package seer

import (
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// Aspects returns the aspect tree of an item, or of the whole category if item
// is empty, with counts, sentiment and an example sentence at each node. It has
// only the nodes with at least least mentions.
func (m *Model) Aspects(item string, least int) (*hierarchy.Summary, error) {
	if least < 0 {
		return nil, invalid(fmt.Errorf("the least number of mentions, %d, is negative", least))
	}
	if item == "" {
		tallies, err := m.tallies()
		if err != nil {
			return nil, err
		}
		return m.tree.RollUp(m.screened(tallies)).Prune(least), nil
	}
	it, err := m.items.get(item)
	if err != nil {
		return nil, err
	}
	return m.tree.RollUp(m.screened(wording.Tallies(slices.Concat(it.record.Mentions, it.record.Implied), m.screen))).Prune(least), nil
}

// tallies counts each aspect over the category. The stored counts are of all reviews.
func (m *Model) tallies() ([]corpus.Tally, error) {
	if m.view == bundle.All {
		return m.folder.Tallies()
	}
	c, err := m.folder.Corpus()
	if err != nil {
		return nil, err
	}
	return wording.Tallies(c.Only(corpus.Train).Mentions, m.screen), nil
}

// screened drops the tallies whose very name may not be shown, and masks the examples.
func (m *Model) screened(tallies []corpus.Tally) []corpus.Tally {
	for i := range tallies { // a model of format 1 stored them unmasked
		tallies[i].Example = m.screen.Mask(tallies[i].Example)
	}
	return slices.DeleteFunc(tallies, func(t corpus.Tally) bool { return m.screen.Check(corpus.Spoken(t.Aspect)) != "" })
}
