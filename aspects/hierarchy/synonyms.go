package hierarchy

import (
	"slices"
	"strings"
)

// How far two concepts must stand out as near each other (see gauge) to bear out
// a doubtful word of the list, and an abbreviation.
const (
	listedStanding       = 1.25
	abbreviationStanding = 2.5
)

// minShortUses is how often an abbreviation must occur. A rarer one is likely a word of its own ("mat", "material").
const minShortUses = 20

// mergeSynonyms makes one concept of those that mean the same. Like contexts
// alone never do that, since "guitar" and "pedal" have them too: they only bear
// out what the list or the spelling proposes. Concepts of an outline stay apart.
func mergeSynonyms(d *draft, text *sample, list *wordList, g *gauge) {
	into := map[int]int{}
	top := func(id int) int {
		for target, ok := into[id]; ok; target, ok = into[id] {
			id = target
		}
		return id
	}
	join := func(a, b int) {
		if a, b = top(a), top(b); a != b && max(a, b) >= d.outlined {
			into[max(a, b)] = min(a, b)
		}
	}
	for line, s := range list.senses {
		anchor, ok := d.anchor(s)
		if line == 0 {
			anchor, ok = Root, true
		}
		for _, w := range s.synonyms {
			if id, present := d.byKey[w.key]; ok && present && (!w.doubtful || g.mutualStanding(id, anchor) >= listedStanding) {
				join(id, anchor)
			}
		}
	}
	for long, c := range d.concepts {
		for _, key := range text.abbreviations(c.name) {
			if short, ok := d.byKey[key]; ok && g.seen[short] >= minShortUses && g.mutualStanding(short, long) >= abbreviationStanding {
				join(short, long)
			}
		}
	}
	d.merge(into)
}

// anchor returns the concept that stands for a line of the list: the first of
// its sure words, or failing that of its doubtful ones.
func (d *draft) anchor(s sense) (id int, ok bool) {
	for _, doubtful := range []bool{false, true} {
		var present []int
		for _, w := range s.synonyms {
			if id, ok := d.byKey[w.key]; ok && w.doubtful == doubtful {
				present = append(present, id)
			}
		}
		if len(present) > 0 {
			return slices.Min(present), true
		}
	}
	return 0, false
}

// abbreviations returns the keys that may be short for a name: its initials
// ("os"), or its first three or four letters ("amp") where what is cut off is
// neither an ending ("padding") nor a word ("keyboard").
func (s *sample) abbreviations(name string) (keys []string) {
	const shortest, longest, minCut = 3, 4, 4
	parts := words(name)
	if len(parts) > 1 {
		var initials strings.Builder
		for _, part := range parts {
			initials.WriteRune([]rune(part)[0])
		}
		return []string{initials.String()}
	}
	key := Key(name)
	for n := shortest; n <= min(longest, len(key)-minCut); n++ {
		_, compound := s.stems[key[n:]]
		if !compound && !strings.HasSuffix(key, "ing") {
			keys = append(keys, key[:n])
		}
	}
	return keys
}
