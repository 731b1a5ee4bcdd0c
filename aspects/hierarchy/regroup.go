package hierarchy

// Regroup returns a tree in which each node that has no sure place is under the
// parent that the general list gives it. A heading of the list, such as
// "comfort", is added where only its children are spoken of, so that a small
// corpus answers a demand for it. The nodes of an outline stay where they are.
func (t *Tree) Regroup() *Tree {
	list, loose := general(), newTree(t.nodes)
	for id := Root + 1; id < loose.Len(); id++ {
		n := loose.nodes[id]
		to, listed := list.parent(Key(n.Name))
		if !listed || to.doubtful || n.speaksForParent() || n.Basis == ByOutline {
			continue
		}
		line := list.senses[to.sense]
		parent, known := loose.findKey(line.synonyms[0].key)
		if !known && line.heading != "" && id < t.Len() {
			parent, known = loose.add(Node{Name: line.heading}), true
		}
		if known && parent != Root && !loose.isUnder(parent, id) {
			n.Parent, n.Basis, n.Unsure = parent, ByList, false
			loose.nodes[id] = n
		}
	}
	regrouped := parentsFirst(loose.nodes)
	regrouped.fit = t.fit
	return regrouped
}

// isUnder reports whether node id is upper, or hangs from it surely or not.
func (t *Tree) isUnder(id, upper int) bool {
	for id != upper && id != Root {
		id = t.nodes[id].Parent
	}
	return id == upper
}

// parentsFirst makes a tree of nodes whose parents may come after them.
func parentsFirst(nodes []Node) *Tree {
	t, numbers := newTree(nil), map[int]int{}
	var number func(id int) int
	number = func(id int) int {
		if _, ok := numbers[id]; !ok {
			n := nodes[id]
			if id != Root {
				n.Parent = number(n.Parent)
			}
			numbers[id] = t.add(n)
		}
		return numbers[id]
	}
	for id := range nodes {
		number(id)
	}
	return t
}
