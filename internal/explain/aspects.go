package explain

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
// only the nodes with at least minMentions mentions.
func (e *Engine) Aspects(item string, minMentions int) (*hierarchy.Summary, error) {
	if minMentions < 0 {
		return nil, invalid(fmt.Errorf("the least number of mentions, %d, is negative", minMentions))
	}
	if item == "" {
		tallies, err := e.tallies()
		if err != nil {
			return nil, err
		}
		return e.tree.RollUp(e.screened(tallies)).Prune(minMentions), nil
	}
	it, err := e.items.get(item)
	if err != nil {
		return nil, err
	}
	return e.tree.RollUp(e.screened(wording.Tallies(slices.Values(slices.Concat(it.record.Mentions, it.record.Implied)), e.screen))).Prune(minMentions), nil
}

// tallies counts each aspect over the category. The stored counts are of all reviews.
func (e *Engine) tallies() ([]corpus.Tally, error) {
	if e.view == bundle.All {
		return e.folder.Tallies()
	}
	c, err := e.folder.Corpus()
	if err != nil {
		return nil, err
	}
	return wording.Tallies(slices.Values(c.Only(corpus.Train).Mentions), e.screen), nil
}

// screened drops the tallies whose very name may not be shown, and masks the examples.
func (e *Engine) screened(tallies []corpus.Tally) []corpus.Tally {
	for i := range tallies { // a model of format 1 stored them unmasked
		tallies[i].Example = e.screen.Mask(tallies[i].Example)
	}
	return slices.DeleteFunc(tallies, func(t corpus.Tally) bool { return e.screen.Check(corpus.Spoken(t.Aspect)) != "" })
}
