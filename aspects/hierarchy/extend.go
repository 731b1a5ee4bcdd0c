package hierarchy

import (
	"cmp"
	"slices"

	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// Extend returns a tree that also has the given aspects, placed by name alone: in the
// node of another spelling or a synonym, under one of their own words, or else under the root.
func (t *Tree) Extend(aspects []string) *Tree {
	extended := newTree(t.nodes)
	extended.Fit = t.Fit
	aspects = slices.Clone(aspects)
	slices.SortFunc(aspects, func(a, b string) int { // a name comes after its own words
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	for _, aspect := range aspects {
		id, known := extended.Find(aspect)
		if !known {
			c := append(taxonomy.ParentsByName(aspect, extended.findKey), taxonomy.Placement{Parent: Root})[0]
			id = extended.add(Node{Name: aspect, Parent: c.Parent, Basis: c.Basis, Unsure: c.Unsure})
		}
		if n := &extended.nodes[id]; !slices.Contains(n.Aspects, aspect) {
			n.Aspects = append(slices.Clip(n.Aspects), aspect)
			extended.index(aspect, id)
		}
	}
	return extended
}

// Regroup returns a tree in which each node with no sure parent is under the one that
// the built-in thesaurus gives it. A heading of the thesaurus, such as "comfort", is added
// where reviews name only its children, so that a small corpus can meet a demand for it.
// The nodes of an outline stay where they are.
func (t *Tree) Regroup() *Tree {
	list, work := taxonomy.General(), newTree(t.nodes)
	for id := Root + 1; id < len(work.nodes); id++ {
		n := work.nodes[id]
		to, listed := list.Parent(Key(n.Name))
		if !listed || to.Ambiguous || n.countsForParent() || n.Basis == taxonomy.ByOutline {
			continue
		}
		line := list.Synsets[to.Synset]
		parent, known := work.findKey(line.Synonyms[0].Key)
		if !known && line.Heading != "" && id < len(t.nodes) {
			parent, known = work.add(Node{Name: line.Heading}), true
		}
		if known && parent != Root && !work.isUnder(parent, id) {
			n.Parent, n.Basis, n.Unsure = parent, taxonomy.ByList, false
			work.nodes[id] = n
		}
	}
	regrouped := New(work.nodes)
	regrouped.Fit = t.Fit
	return regrouped
}

// isUnder reports whether node id is upper or one of its descendants, guesses included.
func (t *Tree) isUnder(id, upper int) bool {
	for id != upper && id != Root {
		id = t.nodes[id].Parent
	}
	return id == upper
}
