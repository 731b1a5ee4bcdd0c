package treebuild

import (
	"slices"
	"strings"
	"unicode"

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

// The similarities of names (see nameSpace) that make two words synonyms, that do so if
// their contexts agree, and that confirm an abbreviation.
const (
	synonymSimilarity       = 0.86
	likelySynonymSimilarity = 0.77
	abbreviationSimilarity  = 0.58
)

// merger finds the concepts that are one. Two concepts of an outline are never merged.
type merger struct {
	set      *conceptSet
	names    nameSpace
	contexts *standardiser
	// into maps a concept to a lower one that it is merged into.
	into map[int]int
}

// mergeSynonyms merges the concepts that the thesaurus, an abbreviation or the encoder says are
// one. Similar contexts only confirm such a proposal, since "guitar" and "pedal" have them too.
func mergeSynonyms(set *conceptSet, text *textSample, list *taxonomy.Thesaurus, names nameSpace, contexts *standardiser) {
	m := &merger{set, names, contexts, map[int]int{}}
	m.joinListed(list)
	m.joinAbbreviations(text)
	m.joinSimilar()
	set.merge(m.into)
}

// top returns the concept that id ends up in.
func (m *merger) top(id int) int {
	for target, ok := m.into[id]; ok; target, ok = m.into[id] {
		id = target
	}
	return id
}

func (m *merger) join(a, b int) {
	if a, b = m.top(a), m.top(b); a != b && max(a, b) >= m.set.outlineSize {
		m.into[max(a, b)] = min(a, b)
	}
}

func (m *merger) joinListed(list *taxonomy.Thesaurus) {
	for line, s := range list.Synsets {
		representative, ok := m.set.representative(s)
		if line == 0 {
			representative, ok = root, true
		}
		for _, w := range s.Synonyms {
			if id, present := m.set.byKey[w.Key]; ok && present && (!w.Ambiguous || m.contexts.pairZScore(id, representative) >= thesaurusZScore) {
				m.join(id, representative)
			}
		}
	}
}

// joinAbbreviations needs very similar contexts, or else similar names and contexts that do not disagree.
func (m *merger) joinAbbreviations(text *textSample) {
	for long, c := range m.set.concepts {
		for _, key := range text.abbreviations(c.name) {
			short, ok := m.set.byKey[key]
			if !ok {
				continue
			}
			frequent := m.contexts.frequency[short] >= minAbbreviationFrequency
			similar := m.names.similarity(short, long) >= abbreviationSimilarity
			if !frequent && !similar {
				continue
			}
			if z := m.contexts.pairZScore(short, long); frequent && z >= abbreviationZScore || similar && !(z < 0) {
				m.join(short, long)
			}
		}
	}
}

// joinSimilar merges words, and then compounds, whose names the encoder finds nearly the same.
// It also finds opposites such as "front camera" and "rear camera" so, and a kind and its
// class, so two compounds must be the same word for word.
func (m *merger) joinSimilar() {
	var compounds [][2]int
	for a := range m.names.concepts {
		for rank, n := range m.names.neighbours(a) {
			b := n.concept
			x, y, similarity := m.set.concepts[a].name, m.set.concepts[b].name, m.names.similarity(a, b)
			switch {
			case similarity < likelySynonymSimilarity, strings.ContainsFunc(x+y, unicode.IsDigit): // "ps4" is not "ps5"
			case len(taxonomy.Words(x)) > 1 || len(taxonomy.Words(y)) > 1:
				if similarity >= synonymSimilarity {
					compounds = append(compounds, [2]int{a, b})
				}
			case similarity >= synonymSimilarity, rank == 0 && !isDerived(x) && !isDerived(y) && m.contexts.pairZScore(a, b) >= thesaurusZScore:
				m.join(a, b)
			}
		}
	}
	for _, pair := range compounds {
		if slices.EqualFunc(taxonomy.HeadLast(m.set.concepts[pair[0]].name), taxonomy.HeadLast(m.set.concepts[pair[1]].name), m.sameWord) {
			m.join(pair[0], pair[1])
		}
	}
}

// isDerived reports whether a word may be made of another, as "breading" and "breaded" are. The encoder hardly tells them from it.
func isDerived(word string) bool {
	return strings.HasSuffix(word, "ing") || strings.HasSuffix(word, "ed")
}

// sameWord reports whether two words are spellings or merged names of one thing.
func (m *merger) sameWord(x, y string) bool {
	x, y = taxonomy.Key(x), taxonomy.Key(y)
	a, knownX := m.set.byKey[x]
	b, knownY := m.set.byKey[y]
	return x == y || knownX && knownY && m.top(a) == m.top(b)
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
