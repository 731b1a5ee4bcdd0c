package taxonomy

import "slices"

// Root is the id of a tree's top node.
const Root = 0

// RootName is the name of the root where no outline gives one.
const RootName = "product"

// The reasons for a Placement. One under the root for lack of a better parent has none.
const (
	ByOutline  = "outline"  // the initial hierarchy has it there
	ByList     = "list"     // the thesaurus has it there
	ByName     = "name"     // its name contains its parent's, as "battery life" does
	ByPattern  = "pattern"  // reviewers call it a part or a kind of its parent
	ByDistance = "distance" // the three objectives chose its parent
	ByEncoder  = "encoder"  // the encoder finds its name near its parent's, or near those of its siblings
)

// MaxNameWords is the longest name that is searched for in a sentence or in another name.
const MaxNameWords = 5

// Placement is a node's parent, the reason for it, and whether it is only a guess.
type Placement struct {
	Parent int
	Basis  string
	Unsure bool
}

// HeadLast returns the words of a name with its head last: "battery", "life" for "life of battery".
func HeadLast(name string) []string {
	parts := Words(name)
	if of := slices.Index(parts, "of"); of > 0 {
		return slices.Concat(parts[of+1:], parts[:of])
	}
	return parts
}

// ParentsByName returns the candidate parents that a compound's words suggest, the
// likeliest first. A compound is a kind of its head ("guitar strap" is a strap), unless
// the head is a property ("battery life" is about the battery). Any other known part
// of it is only a guess. find returns the node with a key, if that node may be a parent.
func ParentsByName(name string, find func(key string) (int, bool)) (parents []Placement) {
	parts := HeadLast(name)
	if len(parts) == 2 && slices.Contains([]string{"up", "out", "on", "off", "in"}, parts[1]) {
		return nil // a "pick up" has nothing to do with a pick
	}
	// try adds the longest known run of words that ends before end.
	try := func(end int, unsure bool) {
		for start := max(0, end-MaxNameWords); start < end; start++ {
			if id, ok := find(keyOf(parts[start:end])); ok && end-start < len(parts) {
				if id != Root {
					parents = append(parents, Placement{id, ByName, unsure})
				} else if end == len(parts) {
					parents = append(parents, Placement{Parent: Root}) // a kind of the product
				}
				return
			}
		}
	}
	if last := len(parts) - 1; last > 0 && IsProperty(parts[last]) {
		try(last, false)
	}
	for end := len(parts); end > 0; end-- {
		try(end, end < len(parts))
	}
	return parents
}
