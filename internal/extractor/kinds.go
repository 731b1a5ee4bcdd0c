package extractor

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/internal/taxonomy"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

const (
	// A noun is a kind of product if it follows "this" or "these" minKindCount times, and in
	// kindShare of its uses. With usualShare it is usually the product.
	minKindCount          = 2
	kindShare, usualShare = 0.07, 0.1
	// So is a noun that does so this many times in one item's reviews, and no less than any other there.
	// "Guitar" is mostly what an item is for, but some items are guitars.
	minLeadingCount = 3
	// A title's head noun is a kind too, if it has fewer uses than this, which are too few to tell.
	// Else "Joe's Pizza" would leave nothing to say of the pizza.
	minContraryUses = 30
	// A kind names an item if it follows "this" in the item's reviews this share as often as any
	// noun does. One that lacks kindShare must be the commonest there.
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

// thisCounts sums up what follows "this" or "these".
type thisCounts struct {
	// byNoun is over all items. most has, for each item that may get a name, the count of its commonest noun.
	byNoun, most Counter[string]
	// leading holds the nouns that are some item's commonest, with minLeadingCount.
	leading map[string]bool
}

func (c *Counts) sumAfterThis() thisCounts {
	t := thisCounts{leading: map[string]bool{}}
	for _, item := range commonest(c.Reviews, maxNamedItems) {
		t.most.add(item, 1)
	}
	for noun, items := range c.AfterThis {
		for item, n := range items {
			if t.byNoun.add(noun, n); t.most[item] > 0 {
				t.most[item] = max(t.most[item], n)
			}
		}
	}
	for noun, items := range c.AfterThis {
		for item, n := range items {
			if n >= minLeadingCount && n == t.most[item] {
				t.leading[noun] = true
			}
		}
	}
	return t
}

// follows reports whether a noun follows "this" in some share of its uses.
func (t thisCounts) follows(noun string, share float64, uses int) bool {
	return t.byNoun[noun] >= minKindCount && float64(t.byNoun[noun]) >= share*float64(uses)
}

func (c *Counts) uses(noun string) int { return c.Lowercase[noun] + c.Capitalised[noun] }

// isVague reports whether a noun names no kind of product in any category, as "thing" and "time" do not.
func isVague(noun string) bool {
	return lexicon.English()[noun].Is(lexicon.WholeProduct | lexicon.NonAspect)
}

// learnKinds returns the kinds of product, with the items that they name. The names of the
// whole category are kinds with no items.
func (c *Counts) learnKinds(categoryNames map[string]bool) map[string]Kind {
	this, kinds, opinions := c.sumAfterThis(), map[string]Kind{}, 0
	for name := range categoryNames {
		if !isVague(name) {
			clear(this.leading) // where all items are "this place", "this pizza" is none
		}
	}
	for _, noun := range commonest(c.Aspects, len(c.Aspects)) {
		switch uses := c.uses(noun); {
		case c.isBrand(noun):
		case categoryNames[noun]:
			kinds[noun] = Kind{}
		case len(kinds) >= maxKinds, taxonomy.IsAttribute(noun), isVague(noun):
		case 2*(opinions+c.Aspects[noun]) > c.Opinions: // little would be left if most opinions had no aspect
		case this.follows(noun, kindShare, uses), this.leading[noun], c.TitleHeads[noun] > 0 && uses < minContraryUses:
			kinds[noun], opinions = Kind{Usual: this.follows(noun, usualShare, uses)}, opinions+c.Aspects[noun]
		}
	}
	for noun, kind := range kinds {
		for item, n := range c.AfterThis[noun] {
			if most := this.most[item]; !categoryNames[noun] && most > 0 &&
				(n == most || this.follows(noun, kindShare, c.uses(noun)) && float64(n) >= namingShare*float64(most)) {
				kind.Items = append(kind.Items, itemHash(item))
			}
		}
		slices.Sort(kind.Items)
		kinds[noun] = kind
	}
	return kinds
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
