package serve

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
)

type aspectsQuery struct {
	Item   string `json:"item" doc:"The item to count in. Without it, the whole category is counted."`
	Least  string `json:"min_mentions" doc:"The fewest mentions that a node must have: 1 by default."`
	Search string `json:"search" doc:"Only the nodes with this in a name, singular or plural, and those above and below them."`
}

func aspects(_ context.Context, m *model, q *aspectsQuery) (*hierarchy.Summary, error) {
	least, err := strconv.Atoi(cmp.Or(q.Least, "1"))
	if err != nil {
		return nil, invalidf("min_mentions is %q, and must be a whole number", q.Least)
	}
	tree, err := m.Aspects(q.Item, least)
	if part, key := corpus.Name(q.Search), hierarchy.Key(q.Search); err == nil && part != "" {
		keepMatches(tree, func(name string) bool {
			return strings.Contains(name, part) || strings.Contains(hierarchy.Key(name), key)
		})
	}
	return tree, err
}

// keepMatches removes the branches under parent in which no name matches.
func keepMatches(parent *hierarchy.Summary, matches func(name string) bool) {
	parent.Children = slices.DeleteFunc(parent.Children, func(node *hierarchy.Summary) bool {
		if matches(node.Name) || slices.ContainsFunc(node.Synonyms, matches) {
			return false
		}
		keepMatches(node, matches)
		return len(node.Children) == 0
	})
}
