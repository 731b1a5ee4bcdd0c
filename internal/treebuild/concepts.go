package treebuild

import (
	"cmp"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// maxConcepts is how many of the most mentioned names are placed by distance,
// which takes quadratic time. The rest are placed by name alone.
const maxConcepts = 5000

// concept is a future node: the names of one thing.
type concept struct {
	name             string
	aspects, aliases []string
	mentions         int
	// candidates are the parents that the outline, the thesaurus or its name suggest, the likeliest first.
	candidates []placement
}

func (c *concept) names() []string { return slices.Concat([]string{c.name}, c.aspects, c.aliases) }

// conceptSet holds the outline's concepts, under their ids in it, and then the
// corpus's, the most mentioned first.
type conceptSet struct {
	concepts []*concept
	// outlineSize counts the outline's concepts. Without an outline it is 1, for the root.
	outlineSize int
	byKey       map[string]int
	// mentions counts the mentions of each aspect.
	mentions map[string]int
}

func countAspects(c *corpus.Corpus) map[string]int {
	mentions := map[string]int{}
	for i := range c.Mentions {
		mentions[c.Mentions[i].Aspect]++
	}
	return mentions
}

// newConceptSet makes one concept of the aspects that share a key. It also returns
// the aspects past maxConcepts. The outline may be nil.
func newConceptSet(mentions map[string]int, outline *hierarchy.Tree) (set *conceptSet, rest []string) {
	nodes := []hierarchy.Node{{Name: taxonomy.RootName}}
	if outline != nil {
		nodes = outline.Nodes()
	}
	set = &conceptSet{outlineSize: len(nodes), byKey: map[string]int{}, mentions: mentions}
	for _, n := range nodes {
		set.concepts = append(set.concepts, &concept{name: n.Name, aliases: n.Aliases, candidates: []placement{{Parent: n.Parent, Basis: n.Basis, Unsure: n.Unsure}}})
	}
	set.reindex()
	for _, aspect := range slices.SortedFunc(maps.Keys(set.mentions), set.compareAspects) {
		key := taxonomy.Key(aspect)
		id, ok := set.byKey[key]
		if !ok && len(set.concepts) >= maxConcepts {
			rest = append(rest, aspect)
			continue
		}
		if !ok {
			id, set.concepts = len(set.concepts), append(set.concepts, &concept{name: aspect})
			set.byKey[key] = id
		}
		set.concepts[id].aspects = append(set.concepts[id].aspects, aspect)
		set.concepts[id].mentions += set.mentions[aspect]
	}
	set.merge(nil)
	return set, rest
}

// compareAspects puts the more mentioned aspect first.
func (set *conceptSet) compareAspects(a, b string) int {
	return cmp.Or(cmp.Compare(set.mentions[b], set.mentions[a]), cmp.Compare(a, b))
}

// merge merges each concept id into into[id], which is lower, and sorts the concepts again.
func (set *conceptSet) merge(into map[int]int) {
	for id := len(set.concepts) - 1; id >= set.outlineSize; id-- {
		if target, ok := into[id]; ok {
			kept, gone := set.concepts[target], set.concepts[id]
			kept.aspects, kept.mentions = append(kept.aspects, gone.aspects...), kept.mentions+gone.mentions
			slices.SortFunc(kept.aspects, set.compareAspects)
			set.concepts = slices.Delete(set.concepts, id, id+1)
		}
	}
	slices.SortStableFunc(set.concepts[set.outlineSize:], func(a, b *concept) int { return cmp.Compare(b.mentions, a.mentions) })
	set.reindex()
}

func (set *conceptSet) reindex() {
	for id, c := range set.concepts {
		for _, name := range c.names() {
			set.byKey[taxonomy.Key(name)] = id
		}
	}
}

// tree returns the concepts as a tree, given each one's placement.
func (set *conceptSet) tree(placed map[int]placement) *hierarchy.Tree {
	nodes := make([]hierarchy.Node, len(set.concepts))
	for id, c := range set.concepts {
		at := placed[id]
		aliases := slices.DeleteFunc(slices.Clone(c.aliases), func(name string) bool { return set.mentions[name] > 0 })
		nodes[id] = hierarchy.Node{Name: c.name, Aspects: c.aspects, Aliases: aliases, Parent: at.Parent, Basis: at.Basis, Unsure: at.Unsure}
	}
	return hierarchy.New(nodes)
}
