// Package catalogue lists a model's items, and finds them by their titles and ids.
package catalogue

import (
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"github.com/seer-toolkit/seer/internal/bundle"
)

// Catalogue is every item of a model. It is safe for concurrent use.
type Catalogue struct {
	ids    []string
	titles map[string]string
	// folded has each item's id and title, with their letter case folded.
	folded []string
}

// Read returns the catalogue of a store.
func Read(store bundle.Store) (*Catalogue, error) {
	ids, _, err := store.List(bundle.Items)
	if err != nil {
		return nil, err
	}
	c, folder := &Catalogue{ids: ids, folded: make([]string, len(ids))}, cases.Fold()
	if c.titles, err = store.Titles(); err != nil {
		return nil, err
	}
	for i, id := range ids {
		c.folded[i] = folder.String(id + " " + c.titles[id])
	}
	return c, nil
}

// Search returns the sorted ids of the items whose id or title has each word of the
// query, in any letter case, and whole or as part of a word. The caller must not change them.
func (c *Catalogue) Search(query string) []string {
	words := slices.Compact(slices.Sorted(strings.FieldsSeq(cases.Fold().String(query))))
	if len(words) == 0 {
		return c.ids
	}
	found := []string{}
	for i, text := range c.folded {
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			found = append(found, c.ids[i])
		}
	}
	return found
}

// Titles returns the titles of those of the items that have one.
func (c *Catalogue) Titles(ids []string) map[string]string {
	titles := map[string]string{}
	for _, id := range ids {
		if title := c.titles[id]; title != "" {
			titles[id] = title
		}
	}
	return titles
}
