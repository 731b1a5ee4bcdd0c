package hierarchy

import (
	"cmp"
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
)

// maxConcepts is how many of a corpus's most mentioned names are placed by their
// distances, which takes time quadratic in their number. The rest go by form.
const maxConcepts = 5000

// concept is a node that has no place yet.
type concept struct {
	name             string
	aspects, aliases []string
	mentions         int
	// claims are the parents that it asks for, the likeliest first.
	claims []claim
}

func (c *concept) names() []string { return slices.Concat([]string{c.name}, c.aspects, c.aliases) }

// draft is the concepts of a tree to be: the outline's, with the numbers that
// they have in it, and then the corpus's, the most mentioned first.
type draft struct {
	concepts []*concept
	// outlined counts the outline's concepts. Without one, the root is the only one.
	outlined int
	byKey    map[string]int
	// mentions counts each aspect's.
	mentions map[string]int
}

// newDraft makes one concept of the aspects that have one Key. It also returns
// the aspects past maxConcepts.
func newDraft(c *corpus.Corpus, outline *Tree) (d *draft, rest []string) {
	d = &draft{outlined: outline.Len(), byKey: maps.Clone(outline.byKey), mentions: map[string]int{}}
	for _, n := range outline.nodes {
		d.concepts = append(d.concepts, &concept{name: n.Name, aliases: n.Aliases, claims: []claim{{n.Parent, n.Basis, n.Unsure}}})
	}
	for i := range c.Mentions {
		d.mentions[c.Mentions[i].Aspect]++
	}
	for _, aspect := range slices.SortedFunc(maps.Keys(d.mentions), d.compareAspects) {
		key := Key(aspect)
		id, ok := d.byKey[key]
		if !ok && len(d.concepts) >= maxConcepts {
			rest = append(rest, aspect)
			continue
		}
		if !ok {
			id, d.concepts = len(d.concepts), append(d.concepts, &concept{name: aspect})
			d.byKey[key] = id
		}
		d.concepts[id].aspects = append(d.concepts[id].aspects, aspect)
		d.concepts[id].mentions += d.mentions[aspect]
	}
	d.merge(nil)
	return d, rest
}

// compareAspects puts the more mentioned aspect first.
func (d *draft) compareAspects(a, b string) int {
	return cmp.Or(cmp.Compare(d.mentions[b], d.mentions[a]), cmp.Compare(a, b))
}

// merge makes each concept that is a key of into part of its value, which has a
// lower number, and puts the concepts back in order.
func (d *draft) merge(into map[int]int) {
	for id := len(d.concepts) - 1; id >= d.outlined; id-- {
		if target, ok := into[id]; ok {
			kept, gone := d.concepts[target], d.concepts[id]
			kept.aspects, kept.mentions = append(kept.aspects, gone.aspects...), kept.mentions+gone.mentions
			slices.SortFunc(kept.aspects, d.compareAspects)
			d.concepts = slices.Delete(d.concepts, id, id+1)
		}
	}
	slices.SortStableFunc(d.concepts[d.outlined:], func(a, b *concept) int { return cmp.Compare(b.mentions, a.mentions) })
	for id, c := range d.concepts {
		for _, name := range c.names() {
			d.byKey[Key(name)] = id
		}
	}
}

// tree returns the draft's concepts as nodes, given each one's parent.
func (d *draft) tree(placed map[int]claim) *Tree {
	nodes := make([]Node, len(d.concepts))
	for id, c := range d.concepts {
		at := placed[id]
		aliases := slices.DeleteFunc(slices.Clone(c.aliases), func(name string) bool { return d.mentions[name] > 0 })
		nodes[id] = Node{c.name, c.aspects, aliases, at.parent, at.basis, at.unsure}
	}
	return parentsFirst(nodes)
}
