package treebuild

import (
	"math"
	"slices"
)

// The three objectives, as indexes.
const (
	evolution = iota
	discrepancy
	inconsistency
	objectiveCount
)

// objectives holds a value, or a weight λ, for each objective.
type objectives [objectiveCount]float64

// weightedTree is the tree that concepts are being inserted in. An edge's length is the
// semantic distance d of its ends, dᴴ is the length of a path, and the tree's
// information is the sum of dᴴ over its pairs of nodes.
type weightedTree struct {
	// nodes are in the order of insertion, so a parent precedes its children.
	nodes []weightedNode
	// at gives a concept's index in nodes.
	at map[int]int
	// information is the tree's now, and initial that of the initial hierarchy.
	information, initial float64
}

// weightedNode is a node v of a weightedTree.
type weightedNode struct {
	concept, parent int
	edge, depth     float64
	// size counts v's subtree, and inside sums dᴴ(v, x) over it.
	size, inside float64
	// Scratch for the aspect a being placed: below sums d(a, x) over v's subtree.
	// Over the whole tree, sum is Σ dᴴ(v, x), squares Σ dᴴ(v, x)², and cross Σ dᴴ(v, x)·d(a, x).
	below, sum, squares, cross float64
}

func newWeightedTree() *weightedTree {
	return &weightedTree{nodes: []weightedNode{{concept: root, size: 1}}, at: map[int]int{root: 0}}
}

// insert adds a concept under a parent by an edge of length d, in time linear in its depth.
func (g *weightedTree) insert(concept, parent int, d float64) {
	p, edge := g.at[parent], max(d, minDistance)
	n, depth := float64(len(g.nodes)), g.nodes[p].depth+edge
	g.information += g.nodes[0].inside + n*depth
	for v := p; ; v = g.nodes[v].parent {
		b := &g.nodes[v]
		g.information -= 2 * b.edge * b.size // the paths to v's subtree do not climb v's edge
		b.size++
		b.inside += depth - b.depth
		if v == 0 {
			break
		}
	}
	g.at[concept] = len(g.nodes)
	g.nodes = append(g.nodes, weightedNode{concept: concept, parent: p, edge: edge, depth: depth, size: 1})
}

// score returns the objectives of hanging an aspect a under each candidate p,
// given its distance d[x] to every concept x. With e = d(a, p), n nodes and
// Δ = Σ (e + dᴴ(p, x)), the information that a adds, they are
//
//	evolution      Δ²
//	discrepancy    (information + Δ − initial information)² / (n+1)
//	inconsistency  Σ (e + dᴴ(p, x) − d(a, x))²
//
// Moving p down an edge brings p's subtree nearer and takes the rest as much
// further, so two passes over the tree give the sums for every p.
func (g *weightedTree) score(d []float64, candidates []int) []objectives {
	var total, totalSquares float64
	top := &g.nodes[0]
	top.sum, top.squares, top.cross = top.inside, 0, 0
	for i := range g.nodes {
		b := &g.nodes[i]
		b.below = d[b.concept]
		total, totalSquares = total+b.below, totalSquares+b.below*b.below
		top.squares, top.cross = top.squares+b.depth*b.depth, top.cross+b.depth*b.below
	}
	for i := len(g.nodes) - 1; i > 0; i-- {
		g.nodes[g.nodes[i].parent].below += g.nodes[i].below
	}
	n := float64(len(g.nodes))
	for i := 1; i < len(g.nodes); i++ {
		b := &g.nodes[i]
		up := &g.nodes[b.parent]
		b.sum = up.sum + b.edge*(n-2*b.size)
		b.squares = up.squares + n*b.edge*b.edge + 2*b.edge*(up.sum-2*(b.inside+b.edge*b.size))
		b.cross = up.cross + b.edge*(total-2*b.below)
	}
	scores := make([]objectives, len(candidates))
	for i, candidate := range candidates {
		p, e := &g.nodes[g.at[candidate]], max(d[candidate], minDistance)
		added := n*e + p.sum
		grown := g.information + added - g.initial
		scores[i] = objectives{
			evolution:     added * added,
			discrepancy:   grown * grown / (n + 1),
			inconsistency: n*e*e + p.squares + totalSquares + 2*e*(p.sum-total) - 2*p.cross,
		}
	}
	return scores
}

// best returns the index of the score with the least Σ λ·objective. The
// objectives differ by orders of magnitude, so each is first scaled to run from
// 0 to 1 over the scores.
func best(scores []objectives, lambda objectives) int {
	totals := make([]float64, len(scores))
	for k := range lambda {
		low, high := math.Inf(1), math.Inf(-1)
		for _, s := range scores {
			low, high = min(low, s[k]), max(high, s[k])
		}
		for i := 0; i < len(scores) && high > low; i++ {
			totals[i] += lambda[k] * (scores[i][k] - low) / (high - low)
		}
	}
	return slices.Index(totals, slices.Min(totals))
}
