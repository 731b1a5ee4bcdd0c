package hierarchy

import (
	"cmp"
	"slices"
)

// How the distance places an aspect that claims no parent.
const (
	// seeds is how many of the most mentioned aspects start a tree that has no outline.
	seeds = 20
	// minStanding is how far a node must stand out as near an aspect (see gauge) to be a candidate for its parent.
	minStanding = 3.0
	// sureStanding is how far it must stand out for that placement to be sure.
	sureStanding = 4.5
	// maxCandidates is how many of those the objectives choose among.
	maxCandidates = 3
)

// inserter grows a tree from the concepts of a draft.
type inserter struct {
	draft   *draft
	gauge   *gauge
	growth  *growth
	lambda  objectives
	without Part
	// placed has the parent of each concept in the growth; busy marks those that wait for theirs.
	placed map[int]claim
	busy   map[int]bool
}

func newInserter(d *draft, g *gauge, lambda objectives, without Part) *inserter {
	return &inserter{d, g, newGrowth(), lambda, without, map[int]claim{Root: {}}, map[int]bool{}}
}

// initial returns the concepts of the initial hierarchy: the outline's, or else
// the most general of the corpus, which it puts under the root.
func (d *draft) initial() (concepts []int) {
	for id := 1; id < d.outlined; id++ {
		concepts = append(concepts, id)
	}
	for id := 1; d.outlined == 1 && id < len(d.concepts) && len(concepts) < seeds; id++ {
		if c := d.concepts[id]; len(c.claims) == 0 || c.claims[0].unsure {
			c.claims = []claim{{parent: Root}}
			concepts = append(concepts, id)
		}
	}
	return concepts
}

// insert places a concept, after the parents that it claims. It reports false
// where the concept is waiting for those already, which would close a cycle.
func (in *inserter) insert(a int) bool {
	if _, done := in.placed[a]; done || in.busy[a] {
		return done
	}
	in.busy[a] = true
	c, claimed := in.settleClaims(a)
	in.gauge.load(a)
	if !claimed {
		c = in.byDistance(a)
	} else if c.basis == ByName && in.changesSense(a, c.parent) {
		c.unsure = true
	}
	in.hang(a, c)
	return true
}

// changesSense reports whether a compound may have another sense of its head than
// the one that the corpus tied to a whole: a "board" goes with pedals, and a "fret
// board" does not.
func (in *inserter) changesSense(compound, head int) bool {
	tie := in.placed[head]
	if tie.unsure || tie.basis != ByDistance && tie.basis != ByPattern || in.gauge.keeps(someCompany, compound, tie.parent) {
		return false
	}
	return !slices.ContainsFunc(in.draft.concepts[compound].claims, func(c claim) bool { return c.parent == tie.parent })
}

// hang puts the concept that the gauge has loaded in the tree.
func (in *inserter) hang(a int, c claim) {
	in.growth.insert(a, c.parent, in.gauge.d[c.parent])
	in.placed[a] = c
}

// settleClaims returns the first of a's claims that can be met. If that leads
// outside the outline, and not to a product, a later one that leads inside wins:
// "keyboard cover" goes under "keyboard" where the outline has no "cover".
func (in *inserter) settleClaims(a int) (first claim, ok bool) {
	for _, c := range in.draft.concepts[a].claims {
		if !in.insert(c.parent) {
			continue
		}
		if in.underOutline(c.parent) {
			return c, true
		}
		if !ok {
			first, ok = c, true
		}
		if in.draft.outlined == 1 || first.parent == Root || in.gauge.isProduct(first.parent) {
			break
		}
	}
	return first, ok
}

func (in *inserter) underOutline(id int) bool {
	for id >= in.draft.outlined {
		id = in.placed[id].parent
	}
	return id != Root
}

// byDistance chooses a parent for the concept that the gauge has loaded.
func (in *inserter) byDistance(a int) claim {
	if (in.gauge.isProduct(a) || in.isFree(a)) && in.without&Shortlist == 0 {
		return claim{parent: Root}
	}
	if p, ok := in.gauge.statedParent(a); ok && in.without&(PatternFeature|Shortlist) == 0 && in.mayHold(p, a) {
		return claim{p, ByPattern, false}
	}
	candidates := in.candidates(a)
	p := candidates[best(in.growth.score(in.gauge.d, candidates), in.lambda)]
	switch g := in.gauge; {
	case p != Root && g.areSiblings(a, p) && in.placed[p].parent != Root:
		return claim{in.placed[p].parent, ByDistance, true}
	case p == Root || g.areSiblings(a, p):
		return claim{parent: Root}
	default:
		isWhole := p < in.draft.outlined || g.isProduct(p)
		sure := isWhole && g.standing[p] >= sureStanding && g.keeps(closeCompany, a, p)
		return claim{p, ByDistance, !sure}
	}
}

func (in *inserter) isFree(id int) bool {
	return in.without&GeneralList == 0 && id >= in.draft.outlined && isFree(Key(in.draft.concepts[id].name))
}

// candidates returns the nodes that may be a's parent: the few that stand out
// as near it and may hold it, or else the root. The paper tries
// every node, but its objectives are sums over the whole tree, in which the noise
// of a thousand unrelated nodes drowns the one that is related.
func (in *inserter) candidates(a int) (nodes []int) {
	g := in.gauge
	for _, b := range in.growth.branches {
		p := b.concept
		if in.without&Shortlist != 0 || g.standing[p] >= minStanding && in.mayHold(p, a) {
			nodes = append(nodes, p)
		}
	}
	if len(nodes) == 0 {
		return []int{Root}
	}
	if in.without&Shortlist != 0 {
		return nodes
	}
	slices.SortStableFunc(nodes, func(p, q int) int { return cmp.Compare(g.standing[q], g.standing[p]) })
	return nodes[:min(len(nodes), maxCandidates)]
}

// mayHold reports whether p is in the tree and no guess, more general than a, and in a's company.
func (in *inserter) mayHold(p, a int) bool {
	g := in.gauge
	at, placed := in.placed[p]
	return placed && !at.unsure && (p < in.draft.outlined || g.seen[p] >= g.seen[a]) && !in.isFree(p) && g.keeps(someCompany, a, p)
}
