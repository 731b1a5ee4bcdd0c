package extractor

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/internal/taxonomy"
)

const (
	// A noun is a kind of product if it follows "this" or "these" minKindCount times, and in
	// kindShare of its uses. With usualShare it is usually the product.
	minKindCount          = 2
	kindShare, usualShare = 0.05, 0.1
	// A title's head noun is a kind too, if it has fewer uses than this, which are too few to tell.
	// Else "Joe's Pizza" would leave nothing to say of the pizza.
	minContraryUses = 30
	// A kind names an item if it follows "this" in the item's reviews this share as often as any noun does.
	namingShare = 0.25
	// The most kinds and items that are kept, the commonest first.
	maxKinds, maxNamedItems = 2000, 20_000
)

// Kind is a noun that is the name of some items, and may be a part of others, as "strap" is.
type Kind struct {
	// Usual is set if it is taken for the name of an item that has no known name.
	Usual bool `json:"usual,omitempty"`
	// Items has the itemHash of each item that it names, sorted.
	Items []uint32 `json:"items,omitempty"`
}

// itemHash stands for an item's id, and is quicker to load.
func itemHash(item string) uint32 { return crc32.ChecksumIEEE([]byte(item)) }

// learnKinds returns the kinds of product, with the items that they name. The names of the
// whole category are kinds with no items.
func (c *Counts) learnKinds(categoryNames map[string]bool) map[string]Kind {
	var afterThis Counter[string]
	for key, n := range c.AfterThis {
		afterThis.add(key[0], n)
	}
	kinds, opinions := map[string]Kind{}, 0
	for _, noun := range commonest(c.Aspects, len(c.Aspects)) {
		n, uses := float64(afterThis[noun]), float64(c.Lowercase[noun]+c.Capitalised[noun])
		common := n >= minKindCount && n >= kindShare*uses
		switch {
		case c.isBrand(noun):
		case categoryNames[noun]:
			kinds[noun] = Kind{}
		case len(kinds) >= maxKinds || taxonomy.IsAttribute(noun):
		case common, c.TitleHeads[noun] > 0 && uses < minContraryUses:
			// Little would be left if most opinions had no aspect.
			if 2*(opinions+c.Aspects[noun]) <= c.Opinions {
				kinds[noun], opinions = Kind{Usual: common && n >= usualShare*uses}, opinions+c.Aspects[noun]
			}
		}
	}
	c.nameItems(kinds, categoryNames)
	return kinds
}

// nameItems adds the most reviewed items to the kinds that name them.
func (c *Counts) nameItems(kinds map[string]Kind, categoryNames map[string]bool) {
	most := map[string]int{}
	for _, item := range commonest(c.Reviews, maxNamedItems) {
		most[item] = 1
	}
	for key, n := range c.AfterThis {
		if most[key[1]] > 0 {
			most[key[1]] = max(most[key[1]], n)
		}
	}
	for key, n := range c.AfterThis {
		noun, item := key[0], key[1]
		if kind, ok := kinds[noun]; ok && !categoryNames[noun] && most[item] > 0 && float64(n) >= namingShare*float64(most[item]) {
			kind.Items = append(kind.Items, itemHash(item))
			kinds[noun] = kind
		}
	}
	for _, kind := range kinds {
		slices.Sort(kind.Items)
	}
}

// commonest returns the n keys with the highest counts, in that order.
func commonest(counts Counter[string], n int) []string {
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return keys[:min(len(keys), n)]
}

// namesByItem lists the kinds that name each item, by its itemHash.
func namesByItem(kinds map[string]Kind) map[uint32][]string {
	names := map[uint32][]string{}
	for noun, kind := range kinds {
		for _, item := range kind.Items {
			names[item] = append(names[item], noun)
		}
	}
	return names
}

// itemNames returns a test of whether a noun names the item of a review. Its title says so, and so
// do its learnt names. With none of those, as for a new item, the review's own "this kettle" does.
// With no name at all, any kind does that is usually the product.
func (e *Extractor) itemNames(p Parsed) func(noun string) bool {
	isKind := func(noun string) bool { _, ok := e.learnt.Kinds[noun]; return ok && !listed(e.learnt.Products, noun) }
	names := slices.Clone(e.names[itemHash(p.Item)])
	if len(names) == 0 {
		names = slices.DeleteFunc(slices.Clone(p.AfterThis), func(noun string) bool { return !isKind(noun) })
	}
	if isKind(p.Title.Head) {
		names = append(names, p.Title.Head)
	}
	return func(noun string) bool {
		return (slices.Contains(names, noun) || len(names) == 0 && e.learnt.Kinds[noun].Usual) && !slices.Contains(e.learnt.Custom.Aspects, noun)
	}
}
