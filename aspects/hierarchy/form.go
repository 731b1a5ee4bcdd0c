package hierarchy

import (
	"cmp"
	"slices"
)

// maxWords is the most words that a name may have to be looked for in a
// sentence or in a longer name.
const maxWords = 5

// claim is a parent that a name asks for before any distance is measured.
type claim struct {
	parent int
	basis  Basis
	unsure bool
}

// claimsByName finds the parents that a name of several words holds, the
// likeliest first. An English compound is a kind of its last words ("guitar
// strap" is a strap), unless those name a property ("battery life" is about the
// battery). Any other known part is only a guess. find gives the parent that a
// key would be, if it can be one.
func claimsByName(name string, find func(key string) (int, bool)) (claims []claim) {
	parts := words(name)
	if of := slices.Index(parts, "of"); of > 0 {
		parts = slices.Concat(parts[of+1:], parts[:of]) // "life of battery"
	}
	if len(parts) == 2 && slices.Contains([]string{"up", "out", "on", "off", "in"}, parts[1]) {
		return nil // a "pick up" has nothing to do with a pick
	}
	// try claims the longest known run of words that ends before end.
	try := func(end int, unsure bool) {
		for start := max(0, end-maxWords); start < end; start++ {
			if id, ok := find(keyOf(parts[start:end])); ok && end-start < len(parts) {
				if id != Root {
					claims = append(claims, claim{id, ByName, unsure})
				} else if end == len(parts) {
					claims = append(claims, claim{parent: Root}) // a kind of the product
				}
				return
			}
		}
	}
	if last := len(parts) - 1; last > 0 && isProperty(parts[last]) {
		try(last, false)
	}
	for end := len(parts); end > 0; end-- {
		try(end, end < len(parts))
	}
	return claims
}

// Extend returns a tree that also has the given aspects. It has no sentences to
// go by, so it files each by its form: with another spelling or a general
// synonym, under a name that it holds, or else under the root.
func (t *Tree) Extend(aspects []string) *Tree {
	wider := newTree(t.nodes)
	wider.fit = t.fit
	aspects = slices.Clone(aspects)
	slices.SortFunc(aspects, func(a, b string) int { // a name comes after those that it holds
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	for _, aspect := range aspects {
		id, known := wider.Find(aspect)
		if !known {
			c := append(claimsByName(aspect, wider.findKey), claim{parent: Root})[0]
			id = wider.add(Node{Name: aspect, Parent: c.parent, Basis: c.basis, Unsure: c.unsure})
		}
		if n := &wider.nodes[id]; !slices.Contains(n.Aspects, aspect) {
			n.Aspects = append(slices.Clip(n.Aspects), aspect)
			wider.index(aspect, id)
		}
	}
	return wider
}
