package hierarchy

import (
	"cmp"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
)

// Summary is a node with what reviewers say of it, and the nodes under it.
type Summary struct {
	Name string `json:"name"`
	// Synonyms are the node's other names, one for each Key.
	Synonyms []string `json:"synonyms,omitempty"`
	Basis    string   `json:"basis,omitempty"`
	Unsure   bool     `json:"unsure,omitempty"`
	// Own counts the mentions of the node itself. Mentions adds those of its descendants,
	// apart from guesses unless it is the root. Positive and Negative are parts of Mentions.
	Own      int `json:"own"`
	Mentions int `json:"mentions"`
	Positive int `json:"positive"`
	Negative int `json:"negative"`
	// Sentiment is (Positive − Negative)/(Positive + Negative), or 0 with neither.
	Sentiment float64 `json:"sentiment"`
	// Example is a sentence on the node, or failing that on a sure descendant.
	Example string `json:"example,omitempty"`
	// Children has the most mentioned first.
	Children []*Summary `json:"children,omitempty"`
}

// RollUp adds the tallies of a category, or of one item, to their nodes and those nodes'
// ancestors. It returns the root, with every node under it; see Prune.
func (t *Tree) RollUp(tallies []corpus.Tally) *Summary {
	tallies = slices.Clone(tallies)
	slices.SortStableFunc(tallies, func(a, b corpus.Tally) int { return cmp.Compare(b.Total(), a.Total()) })
	var unknown []string
	for _, tally := range tallies {
		if _, ok := t.Find(tally.Aspect); !ok {
			unknown = append(unknown, tally.Aspect)
		}
	}
	if len(unknown) > 0 {
		t = t.Extend(unknown)
	}
	all := make([]Summary, len(t.nodes))
	for id, n := range t.nodes {
		all[id] = Summary{Name: n.Name, Synonyms: n.synonyms(), Basis: n.Basis, Unsure: n.Unsure}
		if id != Root {
			all[n.Parent].Children = append(all[n.Parent].Children, &all[id])
		}
	}
	for _, tally := range tallies {
		id, _ := t.Find(tally.Aspect)
		all[id].Own += tally.Total()
		all[id].Example = cmp.Or(all[id].Example, tally.Example)
		for ; id != Root; id = t.nodes[id].Parent {
			if all[id].add(tally); t.nodes[id].Unsure {
				break
			}
		}
		all[Root].add(tally)
	}
	for id := len(all) - 1; id >= Root; id-- {
		s := &all[id]
		slices.SortStableFunc(s.Children, func(a, b *Summary) int { return cmp.Compare(b.Mentions, a.Mentions) })
		for _, child := range s.Children {
			if !child.Unsure && id != Root {
				s.Example = cmp.Or(s.Example, child.Example)
			}
		}
	}
	return &all[Root]
}

func (s *Summary) add(tally corpus.Tally) {
	s.Mentions, s.Positive, s.Negative = s.Mentions+tally.Total(), s.Positive+tally.Positive, s.Negative+tally.Negative
	s.Sentiment = float64(s.Positive-s.Negative) / float64(max(1, s.Positive+s.Negative))
}

func (n *Node) synonyms() (names []string) {
	keys := []string{Key(n.Name)}
	for _, name := range slices.Concat(n.Aspects, n.Aliases) {
		if key := Key(name); !slices.Contains(keys, key) {
			keys, names = append(keys, key), append(names, name)
		}
	}
	return names
}

// Prune returns a copy of the tree under s without the nodes that have fewer than least
// mentions. A guess that is kept while its parent is pruned moves up to s.
func (s *Summary) Prune(least int) *Summary {
	var orphans []*Summary
	var prune func(*Summary) *Summary
	prune = func(s *Summary) *Summary {
		kept := *s
		kept.Children = nil
		for _, child := range s.Children {
			if left := prune(child); left.Mentions >= least {
				kept.Children = append(kept.Children, left)
			} else {
				orphans = append(orphans, left.Children...)
			}
		}
		return &kept
	}
	top := prune(s)
	for _, orphan := range orphans {
		orphan.Basis, orphan.Unsure = "", false
	}
	top.Children = append(top.Children, orphans...)
	slices.SortStableFunc(top.Children, func(a, b *Summary) int { return cmp.Compare(b.Mentions, a.Mentions) })
	return top
}

// All yields s and the nodes under it, parents first, each with its depth under s.
func (s *Summary) All(yield func(depth int, s *Summary) bool) { s.walk(0, yield) }

func (s *Summary) walk(depth int, yield func(int, *Summary) bool) bool {
	if !yield(depth, s) {
		return false
	}
	for _, child := range s.Children {
		if !child.walk(depth+1, yield) {
			return false
		}
	}
	return true
}
