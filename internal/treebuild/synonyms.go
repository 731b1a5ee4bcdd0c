package treebuild

import (
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// The z-scores of context similarity (see standardiser) that confirm an ambiguous
// word of the thesaurus, and an abbreviation.
const (
	thesaurusZScore    = 1.25
	abbreviationZScore = 2.5
)

// minAbbreviationFrequency is how often an abbreviation must occur. A rarer one is likely a word of its own ("mat", "material").
const minAbbreviationFrequency = 20

// mergeSynonyms merges the concepts that the thesaurus or an abbreviation says are
// one. Similar contexts only confirm such a proposal, since "guitar" and "pedal" have
// them too. Two concepts of an outline are never merged.
func mergeSynonyms(set *conceptSet, text *textSample, list *taxonomy.Thesaurus, g *standardiser) {
	into := map[int]int{}
	top := func(id int) int {
		for target, ok := into[id]; ok; target, ok = into[id] {
			id = target
		}
		return id
	}
	join := func(a, b int) {
		if a, b = top(a), top(b); a != b && max(a, b) >= set.outlineSize {
			into[max(a, b)] = min(a, b)
		}
	}
	for line, s := range list.Synsets {
		representative, ok := set.representative(s)
		if line == 0 {
			representative, ok = root, true
		}
		for _, w := range s.Synonyms {
			if id, present := set.byKey[w.Key]; ok && present && (!w.Ambiguous || g.pairZScore(id, representative) >= thesaurusZScore) {
				join(id, representative)
			}
		}
	}
	for long, c := range set.concepts {
		for _, key := range text.abbreviations(c.name) {
			if short, ok := set.byKey[key]; ok && g.frequency[short] >= minAbbreviationFrequency && g.pairZScore(short, long) >= abbreviationZScore {
				join(short, long)
			}
		}
	}
	set.merge(into)
}

// representative returns the first concept among a synset's unambiguous words, or
// failing that among its ambiguous ones.
func (set *conceptSet) representative(s taxonomy.Synset) (id int, ok bool) {
	for _, ambiguous := range []bool{false, true} {
		var present []int
		for _, w := range s.Synonyms {
			if id, ok := set.byKey[w.Key]; ok && w.Ambiguous == ambiguous {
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
func (s *textSample) abbreviations(name string) (keys []string) {
	const shortest, longest, minCut = 3, 4, 4
	parts := taxonomy.Words(name)
	if len(parts) > 1 {
		var initials strings.Builder
		for _, part := range parts {
			initials.WriteRune([]rune(part)[0])
		}
		return []string{initials.String()}
	}
	key := taxonomy.Key(name)
	for n := shortest; n <= min(longest, len(key)-minCut); n++ {
		_, compound := s.stems[key[n:]]
		if !compound && !strings.HasSuffix(key, "ing") {
			keys = append(keys, key[:n])
		}
	}
	return keys
}
