package treebuild

import (
	"math"
	"slices"

	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// minHeadShare is the least share of a compound's mentions that one of its words
// must have to be its parent, so that "power supply" does not go under "supply".
const minHeadShare = 0.25

// addCandidateParents gives each concept outside the outline the parents that the
// thesaurus and its name suggest, the sure ones first.
func addCandidateParents(set *conceptSet, list *taxonomy.Thesaurus, g *standardiser, without Component) {
	inOutline := set.outlineWords()
	for id := set.outlineSize; id < len(set.concepts); id++ {
		c := set.concepts[id]
		for _, name := range c.names() {
			c.candidates = append(c.candidates, set.parentsByList(id, taxonomy.Key(name), list, g)...)
		}
		if without&Names == 0 {
			c.candidates = append(c.candidates, taxonomy.ParentsByName(c.spacedName(), func(key string) (int, bool) {
				p, ok := set.byKey[key]
				return p, ok && p != id && (p < set.outlineSize || float64(set.concepts[p].mentions) >= minHeadShare*float64(c.mentions))
			})...)
			if p, ok := inOutline[taxonomy.Key(c.name)]; ok {
				c.candidates = append(c.candidates, placement{Parent: p, Basis: taxonomy.ByName, Unsure: true})
			}
		}
		c.candidates = slices.Concat(
			slices.DeleteFunc(slices.Clone(c.candidates), func(c placement) bool { return c.Unsure }),
			slices.DeleteFunc(c.candidates, func(c placement) bool { return !c.Unsure }))
	}
}

// spacedName returns c's name in the spelling that has the most words: "touch screen" for "touchscreen".
func (c *concept) spacedName() string {
	name, key := c.name, taxonomy.Key(c.name)
	for _, aspect := range c.aspects {
		if taxonomy.Key(aspect) == key && len(taxonomy.Words(aspect)) > len(taxonomy.Words(name)) {
			name = aspect
		}
	}
	return name
}

// outlineWords maps the words of the outline's longer names to the most
// mentioned concept that has them: "drive" may be short for "hard drive".
func (set *conceptSet) outlineWords() map[string]int {
	holders := map[string]int{}
	for id := 1; id < set.outlineSize; id++ {
		for _, word := range taxonomy.Words(set.concepts[id].name) {
			key := taxonomy.Key(word)
			if other, ok := holders[key]; !taxonomy.IsProperty(word) && (!ok || set.concepts[id].mentions > set.concepts[other].mentions) {
				holders[key] = id
			}
		}
	}
	return holders
}

// parentsByList returns the parent that the thesaurus gives a key of concept id: its
// nearest ancestor there that is in the set. An ambiguous link is sure if the two have
// similar contexts, dropped if they do not, and a guess if they are too rare to tell.
// A synonym that was not merged may be a parent too, on the same terms.
func (set *conceptSet) parentsByList(id int, key string, list *taxonomy.Thesaurus, g *standardiser) (candidates []placement) {
	link := func(to taxonomy.Link) (found bool) {
		p, ok := set.representative(list.Synsets[to.Synset])
		if !ok || p == id || p == root {
			return false
		}
		zScore := math.Inf(1)
		if to.Ambiguous {
			zScore = g.pairZScore(id, p)
		}
		if !(zScore < thesaurusZScore) {
			candidates = append(candidates, placement{Parent: p, Basis: taxonomy.ByList, Unsure: math.IsNaN(zScore)})
		}
		return true
	}
	if own, ok := list.SynsetOf[key]; ok {
		for _, w := range list.Synsets[own.Synset].Synonyms {
			if p, ok := set.byKey[w.Key]; ok && p != root && p < set.outlineSize {
				return []placement{{Parent: p, Basis: taxonomy.ByList, Unsure: true}}
			}
		}
		if own.Ambiguous && link(own) {
			return candidates
		}
	}
	to, ok := list.Parent(key)
	for ok && !link(to) {
		ambiguous := to.Ambiguous
		to, ok = list.ParentOf[list.Synsets[to.Synset].Synonyms[0].Key]
		to.Ambiguous = to.Ambiguous || ambiguous
	}
	return candidates
}
