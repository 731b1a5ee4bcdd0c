package taxonomy

import (
	_ "embed" // the word lists
	"slices"
	"strings"
	"sync"

	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/wordlist"
)

//go:embed general.txt
var generalText string

//go:embed nouns.txt
var nounsText string

var nouns = wordlist.Sections(nounsText)

// General returns the built-in thesaurus of words that reviews of any category use.
var General = sync.OnceValue(func() *Thesaurus { return parseThesaurus(generalText) })

// Lemma is a word of the thesaurus.
type Lemma struct {
	Key string
	// Ambiguous is set for a word with other meanings.
	Ambiguous bool
}

// Synset is a line of the thesaurus: synonyms, and their children.
type Synset struct {
	Synonyms, Children []Lemma
	// Heading, if set, names a node to add above the children where a tree has none of the synonyms.
	Heading string
}

// Link ties a word to an index of Synsets.
type Link struct {
	Synset    int
	Ambiguous bool
}

// Thesaurus is a list of synsets, of which the first is the product itself. The zero
// Thesaurus knows no words.
type Thesaurus struct {
	Synsets []Synset
	// SynsetOf and ParentOf find the synset that has a key as a synonym, and as a child.
	SynsetOf, ParentOf map[string]Link
}

func parseThesaurus(text string) *Thesaurus {
	l := &Thesaurus{SynsetOf: map[string]Link{}, ParentOf: map[string]Link{}}
	read := func(names []string, index map[string]Link) (all []Lemma) {
		for _, name := range names {
			w := Lemma{Key(name), strings.HasSuffix(name, "?")}
			index[w.Key] = Link{len(l.Synsets), w.Ambiguous}
			all = append(all, w)
		}
		return all
	}
	for _, line := range wordlist.Parse(text) {
		var s Synset
		if heading, marked := strings.CutPrefix(line.Words[0], "+ "); marked {
			s.Heading, line.Words[0] = heading, heading
		}
		s.Synonyms, s.Children = read(line.Words, l.SynsetOf), read(line.Values, l.ParentOf)
		l.Synsets = append(l.Synsets, s)
	}
	return l
}

// SureSynonyms returns the keys that mean the same as key in any category.
func (l *Thesaurus) SureSynonyms(key string) (keys []string) {
	at, ok := l.SynsetOf[key]
	if !ok || at.Ambiguous {
		return nil
	}
	for _, w := range l.Synsets[at.Synset].Synonyms {
		if !w.Ambiguous && w.Key != key {
			keys = append(keys, w.Key)
		}
	}
	return keys
}

// Parent returns the synset that has key as a child, or else has key's synonyms as one.
func (l *Thesaurus) Parent(key string) (to Link, ok bool) {
	to, ok = l.ParentOf[key]
	if own, isSynonym := l.SynsetOf[key]; !ok && isSynonym {
		to, ok = l.ParentOf[l.Synsets[own.Synset].Synonyms[0].Key]
		to.Ambiguous = to.Ambiguous || own.Ambiguous
	}
	return to, ok
}

// Properties returns the nouns of which IsProperty holds. The caller must not change them.
func Properties() []string { return nouns["property"] }

// IsProperty reports whether a noun names a property that things of any kind
// have, so that "battery life" is about the battery and not about life.
func IsProperty(word string) bool { return slices.Contains(nouns["property"], english.Singular(word)) }

// IsGeneric reports whether a key belongs to no part of a product in particular: it applies
// to any part, names a person, or is vague. Co-occurrence gives such a word no parent or child.
func IsGeneric(key string) bool { return slices.Contains(nouns["generic"], key) }

// IsAttribute reports whether a singular noun is something that a product has and never is, even
// after "this": "at this price", "in this flavor", "by this author".
func IsAttribute(noun string) bool {
	return IsProperty(noun) || IsGeneric(noun) || slices.Contains(nouns["attribute"], noun)
}
