// Package hierarchy holds the aspects of a product category as a tree, and answers
// which aspects are synonyms or parts of which. Training builds the tree.
package hierarchy

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// Root is the id of a tree's top node, which stands for the product itself.
const Root = taxonomy.Root

// Options says how training builds the tree. The zero Options are the defaults.
type Options struct {
	// Outline is the initial hierarchy, from ReadOutline. Its nodes keep their
	// places. Without one, the tree starts from the most mentioned aspects.
	Outline *Tree
	// WordNet is the folder of WordNet's index.noun and data.noun, from which to learn
	// the prior weights of the distance. Without it the prior weights are equal.
	WordNet string
}

// Key normalises a name, so that its spellings and its plural compare equal.
func Key(name string) string { return taxonomy.Key(name) }

// Node is one thing that reviewers speak of, under all its names.
type Node struct {
	// Name is what the node is called in print, in the form of corpus.Name.
	Name string `json:"name"`
	// Aspects are the corpus's names for it, the most mentioned first. A node of
	// an outline may have none.
	Aspects []string `json:"aspects,omitempty"`
	// Aliases are the other names that an outline gave it.
	Aliases []string `json:"aliases,omitempty"`
	// Parent is its parent's id, which is lower than its own. The root is its own parent.
	Parent int `json:"parent,omitempty"`
	// Basis is the reason for its Parent: "outline", "list", "name", "pattern", "distance", "encoder" or "".
	Basis string `json:"basis,omitempty"`
	// Unsure marks a guess. The node is printed under its parent, but its mentions
	// do not count as the parent's.
	Unsure bool `json:"unsure,omitempty"`
}

// countsForParent reports whether a sentence on n is also one on its parent.
// Everything is under the root, so being there relates a node to nothing.
func (n *Node) countsForParent() bool { return n.Parent != Root && !n.Unsure }

// Tree is a hierarchy of aspects. It never changes, and is safe for concurrent
// use. Its methods take a name in any spelling with the same Key, and return
// aspects as the corpus has them. It is saved and loaded as JSON.
type Tree struct {
	// Fit is the JSON record of how the tree was built: its weights and hyperparameters.
	Fit json.RawMessage

	nodes    []Node
	children [][]int
	byKey    map[string]int
}

// New makes a tree of nodes, of which the first is the root. A parent may come after
// its children, in which case ids change. The parents must not form a cycle.
func New(nodes []Node) *Tree {
	t, newIDs := newTree(nil), map[int]int{}
	var renumber func(id int) int
	renumber = func(id int) int {
		if _, ok := newIDs[id]; !ok {
			n := nodes[id]
			if id != Root {
				n.Parent = renumber(n.Parent)
			}
			newIDs[id] = t.add(n)
		}
		return newIDs[id]
	}
	for id := range nodes {
		renumber(id)
	}
	return t
}

// newTree indexes nodes whose parents come first. Where two share a name, it finds the first.
func newTree(nodes []Node) *Tree {
	t := &Tree{nodes: make([]Node, 0, len(nodes)), byKey: make(map[string]int, len(nodes))}
	for _, n := range nodes {
		t.add(n)
	}
	return t
}

// add puts a node in a tree that is still being made, and returns its id.
func (t *Tree) add(n Node) int {
	id := len(t.nodes)
	t.nodes, t.children = append(t.nodes, n), append(t.children, nil)
	if id != Root {
		t.children[n.Parent] = append(t.children[n.Parent], id)
	}
	t.index(n.Name, id)
	for _, name := range slices.Concat(n.Aspects, n.Aliases) {
		if name != n.Name {
			t.index(name, id)
		}
	}
	return id
}

func (t *Tree) index(name string, id int) {
	key := Key(name)
	if _, taken := t.byKey[key]; !taken {
		t.byKey[key] = id
	}
}

// savedTree is a Tree as JSON.
type savedTree struct {
	Fit   json.RawMessage `json:"fit,omitempty"`
	Nodes []Node          `json:"nodes"`
}

// MarshalJSON writes the tree's Fit and the list of its nodes.
func (t *Tree) MarshalJSON() ([]byte, error) { return json.Marshal(savedTree{t.Fit, t.nodes}) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Tree) UnmarshalJSON(data []byte) error {
	var saved savedTree
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	if len(saved.Nodes) == 0 {
		return errors.New("the aspect tree has no root")
	}
	for id, n := range saved.Nodes {
		if n.Parent < 0 || n.Parent >= max(id, 1) {
			return fmt.Errorf("node %d of the aspect tree, %q, has parent %d, which does not come before it", id, n.Name, n.Parent)
		}
	}
	*t = *newTree(saved.Nodes)
	t.Fit = saved.Fit
	return nil
}

// Nodes returns the nodes, indexed by id. The caller must not change them.
func (t *Tree) Nodes() []Node { return t.nodes }

// Find returns the id of the node that has a name. A general word that no
// reviewer used, such as "cost", finds the node of its synonym, "price".
func (t *Tree) Find(name string) (id int, ok bool) { return t.findKey(Key(name)) }

func (t *Tree) findKey(key string) (id int, ok bool) {
	if id, ok = t.byKey[key]; ok {
		return id, true
	}
	for _, synonym := range taxonomy.General().SureSynonyms(key) {
		if id, ok = t.byKey[synonym]; ok {
			return id, true
		}
	}
	return Root, false
}

// Forms returns the aspects that are name itself in some spelling: "string" and
// "strings" for either.
func (t *Tree) Forms(name string) []string { return t.aspectsOfNode(name, true) }

// Synonyms returns the other aspects of name's node: "tone" and "tones" for "sound".
func (t *Tree) Synonyms(name string) []string { return t.aspectsOfNode(name, false) }

func (t *Tree) aspectsOfNode(name string, sameKey bool) (aspects []string) {
	key := Key(name)
	id, ok := t.findKey(key)
	if !ok {
		return nil
	}
	for _, aspect := range t.nodes[id].Aspects {
		if (Key(aspect) == key) == sameKey {
			aspects = append(aspects, aspect)
		}
	}
	return aspects
}

// Children returns the aspects of the nodes directly under name's, apart from guesses.
// For the root it returns every other aspect, since all are aspects of the product.
func (t *Tree) Children(name string) []string { return t.below(name, 1) }

// Descendants returns Children, then their Children, and so on.
func (t *Tree) Descendants(name string) []string { return t.below(name, len(t.nodes)) }

func (t *Tree) below(name string, depth int) (aspects []string) {
	id, ok := t.Find(name)
	if !ok {
		return nil
	}
	if id == Root {
		for _, n := range t.nodes[Root+1:] {
			aspects = append(aspects, n.Aspects...)
		}
		return aspects
	}
	for level := []int{id}; len(level) > 0 && depth > 0; depth-- {
		var next []int
		for _, parent := range level {
			for _, child := range t.children[parent] {
				if n := &t.nodes[child]; n.countsForParent() {
					next, aspects = append(next, child), append(aspects, n.Aspects...)
				}
			}
		}
		level = next
	}
	return aspects
}

// Parent returns the name of name's parent, unless that is a guess or the root.
func (t *Tree) Parent(name string) (parent string, ok bool) {
	id, ok := t.Find(name)
	if !ok || !t.nodes[id].countsForParent() {
		return "", false
	}
	return t.nodes[t.nodes[id].Parent].Name, true
}

// Related reports whether a and b are one thing, or one is among the other's Descendants.
func (t *Tree) Related(a, b string) bool {
	x, foundA := t.Find(a)
	y, foundB := t.Find(b)
	if !foundA || !foundB {
		return Key(a) == Key(b)
	}
	upper, lower := min(x, y), max(x, y)
	for lower > upper && t.nodes[lower].countsForParent() {
		lower = t.nodes[lower].Parent
	}
	return lower == upper
}
