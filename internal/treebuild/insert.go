package treebuild

import (
	"cmp"
	"slices"

	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// Settings for placing, by distance, a concept with no candidate parent.
const (
	// initialConcepts is how many of the most mentioned concepts start a tree that has no outline.
	initialConcepts = 20
	// minZScore is the z-score (see standardiser) that puts a node on the shortlist of parents.
	minZScore = 3.0
	// sureZScore is the z-score that a sure placement needs.
	sureZScore = 4.5
	// shortlistSize is how many nodes the objectives choose among.
	shortlistSize = 3
)

// inserter adds the concepts of a set to a tree, one by one.
type inserter struct {
	set     *conceptSet
	scores  *standardiser
	tree    *weightedTree
	lambda  objectives
	without Component
	// placed has the parent of each concept in the tree. pending marks those whose insertion has begun.
	placed  map[int]placement
	pending map[int]bool
}

func newInserter(set *conceptSet, g *standardiser, lambda objectives, without Component) *inserter {
	return &inserter{set, g, newWeightedTree(), lambda, without, map[int]placement{root: {}}, map[int]bool{}}
}

// initial returns the concepts of the initial hierarchy: the outline's, or else
// the most general of the corpus, which it puts under the root.
func (set *conceptSet) initial() (concepts []int) {
	for id := 1; id < set.outlineSize; id++ {
		concepts = append(concepts, id)
	}
	for id := 1; set.outlineSize == 1 && id < len(set.concepts) && len(concepts) < initialConcepts; id++ {
		if c := set.concepts[id]; len(c.candidates) == 0 || c.candidates[0].Unsure {
			c.candidates = []placement{{Parent: root}}
			concepts = append(concepts, id)
		}
	}
	return concepts
}

// insert places a concept, after its candidate parents. It reports false if the
// concept is already waiting for those, which would make a cycle.
func (in *inserter) insert(a int) bool {
	if _, done := in.placed[a]; done || in.pending[a] {
		return done
	}
	in.pending[a] = true
	c, found := in.firstUsableCandidate(a)
	in.scores.load(a)
	if !found {
		c = in.byDistance(a)
	} else if c.Basis == taxonomy.ByName && in.changesSense(a, c.Parent) {
		c.Unsure = true
	}
	in.attach(a, c)
	return true
}

// changesSense reports whether a compound may use its head in another sense than the
// corpus does: "board" was placed under "pedal", but a "fret board" is no part of one.
func (in *inserter) changesSense(compound, head int) bool {
	headPlace := in.placed[head]
	if headPlace.Unsure || headPlace.Basis != taxonomy.ByDistance && headPlace.Basis != taxonomy.ByPattern || in.scores.associated(weakAssociation, compound, headPlace.Parent) {
		return false
	}
	return !slices.ContainsFunc(in.set.concepts[compound].candidates, func(c placement) bool { return c.Parent == headPlace.Parent })
}

// attach adds to the tree the concept that in.scores has loaded.
func (in *inserter) attach(a int, c placement) {
	in.tree.insert(a, c.Parent, in.scores.distances[c.Parent])
	in.placed[a] = c
}

// firstUsableCandidate returns the first of a's candidate parents that makes no cycle.
// If that is outside the outline and is no product, a later one inside it wins:
// "keyboard cover" goes under "keyboard" where the outline has no "cover".
func (in *inserter) firstUsableCandidate(a int) (first placement, ok bool) {
	for _, c := range in.set.concepts[a].candidates {
		if !in.insert(c.Parent) {
			continue
		}
		if in.underOutline(c.Parent) {
			return c, true
		}
		if !ok {
			first, ok = c, true
		}
		if in.set.outlineSize == 1 || first.Parent == root || in.scores.isProduct(first.Parent) {
			break
		}
	}
	return first, ok
}

func (in *inserter) underOutline(id int) bool {
	for id >= in.set.outlineSize {
		id = in.placed[id].Parent
	}
	return id != root
}

// byDistance chooses a parent for the concept that in.scores has loaded.
func (in *inserter) byDistance(a int) placement {
	if (in.scores.isProduct(a) || in.isGeneric(a)) && in.without&Shortlist == 0 {
		return placement{Parent: root}
	}
	if p, ok := in.scores.parentByPatterns(a); ok && in.without&(PatternFeature|Shortlist) == 0 && in.canBeParent(p, a) {
		return placement{Parent: p, Basis: taxonomy.ByPattern}
	}
	nodes := in.shortlist(a)
	p := nodes[best(in.tree.score(in.scores.distances, nodes), in.lambda)]
	switch g := in.scores; {
	case p != root && g.areSiblings(a, p) && in.placed[p].Parent != root:
		return placement{Parent: in.placed[p].Parent, Basis: taxonomy.ByDistance, Unsure: true}
	case p == root || g.areSiblings(a, p):
		return placement{Parent: root}
	default:
		isWhole := p < in.set.outlineSize || g.isProduct(p)
		sure := isWhole && g.zScore[p] >= sureZScore && g.associated(strongAssociation, a, p)
		return placement{Parent: p, Basis: taxonomy.ByDistance, Unsure: !sure}
	}
}

func (in *inserter) isGeneric(id int) bool {
	return in.without&GeneralList == 0 && id >= in.set.outlineSize && taxonomy.IsGeneric(taxonomy.Key(in.set.concepts[id].name))
}

// shortlist returns the few possible parents with the highest z-scores from a, or else
// the root. The paper tries every node, but its objectives are sums over the whole tree,
// in which the noise of a thousand unrelated nodes outweighs the one that is related.
func (in *inserter) shortlist(a int) (nodes []int) {
	g := in.scores
	for _, b := range in.tree.nodes {
		p := b.concept
		if in.without&Shortlist != 0 || g.zScore[p] >= minZScore && in.canBeParent(p, a) {
			nodes = append(nodes, p)
		}
	}
	if len(nodes) == 0 {
		return []int{root}
	}
	if in.without&Shortlist != 0 {
		return nodes
	}
	slices.SortStableFunc(nodes, func(p, q int) int { return cmp.Compare(g.zScore[q], g.zScore[p]) })
	return nodes[:min(len(nodes), shortlistSize)]
}

// canBeParent reports whether p has a sure place, is more frequent than a or in the
// outline, is not generic, and co-occurs with a.
func (in *inserter) canBeParent(p, a int) bool {
	g := in.scores
	at, placed := in.placed[p]
	return placed && !at.Unsure && (p < in.set.outlineSize || g.frequency[p] >= g.frequency[a]) && !in.isGeneric(p) && g.associated(weakAssociation, a, p)
}
