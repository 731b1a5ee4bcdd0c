// Package hierarchy organises the aspects of a product category in a tree,
// after Yu, Zha, Wang, Wang and Chua, "Domain-Assisted Product Aspect Hierarchy
// Generation", EMNLP 2011.
package hierarchy

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Root is the number of a tree's top node, which stands for the product itself.
const Root = 0

// Basis says why a node hangs where it does.
type Basis string

// The grounds for a placement. A node that is under the root for want of a
// better place has none.
const (
	ByOutline  Basis = "outline"  // the initial hierarchy has it there
	ByList     Basis = "list"     // the built-in list of general review words has it there
	ByName     Basis = "name"     // its name holds its parent's, as "battery life" does
	ByPattern  Basis = "pattern"  // reviewers call it a part or a kind of its parent
	ByDistance Basis = "distance" // the three objectives chose its parent
)

// Node is one thing that reviewers speak of, under all its names.
type Node struct {
	// Name is what the node is called in print, in the form of corpus.Name.
	Name string `json:"name"`
	// Aspects are the corpus's names for it, the most mentioned first. A node of
	// an outline may have none.
	Aspects []string `json:"aspects,omitempty"`
	// Aliases are the other names that an outline gave it.
	Aliases []string `json:"aliases,omitempty"`
	// Parent is the number of its parent, which is lower than its own. The root
	// is its own parent.
	Parent int   `json:"parent,omitempty"`
	Basis  Basis `json:"basis,omitempty"`
	// Unsure marks a guess. The node is printed under its parent, but says
	// nothing for it.
	Unsure bool `json:"unsure,omitempty"`
}

// speaksForParent reports whether a sentence on n is also one on its parent.
// Everything is under the root, so being there relates a node to nothing.
func (n *Node) speaksForParent() bool { return n.Parent != Root && !n.Unsure }

// Tree is a hierarchy of aspects. It never changes, and is safe for concurrent
// use. Its methods take a name in any spelling with the same Key, and return
// aspects as the corpus has them. It is saved and loaded as JSON.
type Tree struct {
	nodes    []Node
	children [][]int
	byKey    map[string]int
	fit      Fit
}

// newTree indexes nodes. Where two have a name in common, the first keeps it.
func newTree(nodes []Node) *Tree {
	t := &Tree{nodes: make([]Node, 0, len(nodes)), byKey: make(map[string]int, len(nodes))}
	for _, n := range nodes {
		t.add(n)
	}
	return t
}

// add puts a node in a tree that is still being made, and returns its number.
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
	Fit   Fit    `json:"fit"`
	Nodes []Node `json:"nodes"`
}

// MarshalJSON writes the tree's Fit and the list of its nodes.
func (t *Tree) MarshalJSON() ([]byte, error) { return json.Marshal(savedTree{t.fit, t.nodes}) }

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
	t.fit = saved.Fit
	return nil
}

// Fit returns what Build learnt on the way to the tree.
func (t *Tree) Fit() Fit { return t.fit }

// Len returns the number of nodes. They are numbered from Root.
func (t *Tree) Len() int { return len(t.nodes) }

// Node returns a node by its number. The caller must not change its slices.
func (t *Tree) Node(id int) Node { return t.nodes[id] }

// Find returns the number of the node that has a name. A general word that no
// reviewer used, such as "cost", finds the node of its synonym, "price".
func (t *Tree) Find(name string) (id int, ok bool) { return t.findKey(Key(name)) }

func (t *Tree) findKey(key string) (id int, ok bool) {
	if id, ok = t.byKey[key]; ok {
		return id, true
	}
	for _, synonym := range general().sureSynonyms(key) {
		if id, ok = t.byKey[synonym]; ok {
			return id, true
		}
	}
	return Root, false
}

// Forms returns the aspects that are name itself in some spelling: "string" and
// "strings" for either.
func (t *Tree) Forms(name string) []string { return t.namesakes(name, true) }

// Synonyms returns the other aspects of name's node: "tone" and "tones" for "sound".
func (t *Tree) Synonyms(name string) []string { return t.namesakes(name, false) }

func (t *Tree) namesakes(name string, sameKey bool) (aspects []string) {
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

// Children returns the aspects of the nodes that are surely right under name's.
// Every other aspect is a child of the root, since all are aspects of the product.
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
				if n := &t.nodes[child]; n.speaksForParent() {
					next, aspects = append(next, child), append(aspects, n.Aspects...)
				}
			}
		}
		level = next
	}
	return aspects
}

// Parent returns the name of the node that name is surely under, if that is not the root.
func (t *Tree) Parent(name string) (parent string, ok bool) {
	id, ok := t.Find(name)
	if !ok || !t.nodes[id].speaksForParent() {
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
	for lower > upper && t.nodes[lower].speaksForParent() {
		lower = t.nodes[lower].Parent
	}
	return lower == upper
}
