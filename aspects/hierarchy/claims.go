package hierarchy

import (
	"math"
	"slices"
)

// minHeadShare is the least share of a compound's mentions that a name in it
// must have to be its parent, which keeps "power supply" from under "supply".
const minHeadShare = 0.25

// fileClaims gives each concept outside the outline the parents that the list
// and its name ask for: sure ones first.
func fileClaims(d *draft, list *wordList, g *gauge, without Part) {
	inOutline := d.outlineWords()
	for id := d.outlined; id < len(d.concepts); id++ {
		c := d.concepts[id]
		for _, name := range c.names() {
			c.claims = append(c.claims, d.claimsByList(id, Key(name), list, g)...)
		}
		if without&Names == 0 {
			c.claims = append(c.claims, claimsByName(c.spacedName(), func(key string) (int, bool) {
				p, ok := d.byKey[key]
				return p, ok && p != id && (p < d.outlined || float64(d.concepts[p].mentions) >= minHeadShare*float64(c.mentions))
			})...)
			if p, ok := inOutline[Key(c.name)]; ok {
				c.claims = append(c.claims, claim{p, ByName, true})
			}
		}
		c.claims = slices.Concat(
			slices.DeleteFunc(slices.Clone(c.claims), func(c claim) bool { return c.unsure }),
			slices.DeleteFunc(c.claims, func(c claim) bool { return !c.unsure }))
	}
}

// spacedName returns c's name in the spelling that has the most words: "touch screen" for "touchscreen".
func (c *concept) spacedName() string {
	name, key := c.name, Key(c.name)
	for _, aspect := range c.aspects {
		if Key(aspect) == key && len(words(aspect)) > len(words(name)) {
			name = aspect
		}
	}
	return name
}

// outlineWords maps the words of the outline's longer names to the most
// mentioned concept that has them: "drive" may be short for "hard drive".
func (d *draft) outlineWords() map[string]int {
	holders := map[string]int{}
	for id := 1; id < d.outlined; id++ {
		for _, word := range words(d.concepts[id].name) {
			key := Key(word)
			if other, ok := holders[key]; !isProperty(word) && (!ok || d.concepts[id].mentions > d.concepts[other].mentions) {
				holders[key] = id
			}
		}
	}
	return holders
}

// claimsByList returns the parent that the list has for a key of concept id: the
// nearest of its ancestors there that is in the draft. A doubtful link is sure
// where contexts bear it out, and a guess where they are too few to tell, as is
// a doubtful synonym then, or of a node of the outline.
func (d *draft) claimsByList(id int, key string, list *wordList, g *gauge) (claims []claim) {
	link := func(to listing) (found bool) {
		p, ok := d.anchor(list.senses[to.sense])
		if !ok || p == id || p == Root {
			return false
		}
		standing := math.Inf(1)
		if to.doubtful {
			standing = g.mutualStanding(id, p)
		}
		if !(standing < listedStanding) {
			claims = append(claims, claim{p, ByList, math.IsNaN(standing)})
		}
		return true
	}
	if own, ok := list.senseOf[key]; ok {
		for _, w := range list.senses[own.sense].synonyms {
			if p, ok := d.byKey[w.key]; ok && p != Root && p < d.outlined {
				return []claim{{p, ByList, true}}
			}
		}
		if own.doubtful && link(own) {
			return claims
		}
	}
	to, ok := list.parent(key)
	for ok && !link(to) {
		doubtful := to.doubtful
		to, ok = list.parentOf[list.senses[to.sense].synonyms[0].key]
		to.doubtful = to.doubtful || doubtful
	}
	return claims
}
