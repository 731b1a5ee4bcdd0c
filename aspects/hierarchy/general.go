package hierarchy

import (
	_ "embed" // general.txt
	"strings"
	"sync"

	"github.com/seer-toolkit/seer/internal/text/english"
)

//go:embed general.txt
var generalText string

// general returns the built-in hierarchy of words that reviews of any category use.
var general = sync.OnceValue(func() *wordList { return parseList(generalText) })

// listed is a word of the list, by its Key.
type listed struct {
	key string
	// doubtful is set for a word with other meanings.
	doubtful bool
}

// sense is a line of the list: synonyms, and their children.
type sense struct {
	synonyms, children []listed
	// heading, if set, names the node that the children get where no synonym has one.
	heading string
}

// listing is where a word stands in the list.
type listing struct {
	sense    int
	doubtful bool
}

// wordList is a small thesaurus. Its first sense is the product itself. The zero
// wordList knows no words.
type wordList struct {
	senses []sense
	// senseOf and parentOf find the line that has a key as a synonym, and as a child.
	senseOf, parentOf map[string]listing
}

func parseList(text string) *wordList {
	l := &wordList{senseOf: map[string]listing{}, parentOf: map[string]listing{}}
	read := func(names string, index map[string]listing) (all []listed) {
		for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ',' }) {
			w := listed{Key(name), strings.HasSuffix(name, "?")}
			index[w.key] = listing{len(l.senses), w.doubtful}
			all = append(all, w)
		}
		return all
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			line, isHeading := strings.CutPrefix(line, "+ ")
			synonyms, children, _ := strings.Cut(line, ":")
			s := sense{synonyms: read(synonyms, l.senseOf), children: read(children, l.parentOf)}
			if isHeading {
				s.heading, _, _ = strings.Cut(synonyms, ",")
			}
			l.senses = append(l.senses, s)
		}
	}
	return l
}

// sureSynonyms returns the keys that mean the same as key in any category.
func (l *wordList) sureSynonyms(key string) (keys []string) {
	at, ok := l.senseOf[key]
	if !ok || at.doubtful {
		return nil
	}
	for _, w := range l.senses[at.sense].synonyms {
		if !w.doubtful && w.key != key {
			keys = append(keys, w.key)
		}
	}
	return keys
}

// parent returns the line that has key, or else its synonyms, as a child.
func (l *wordList) parent(key string) (to listing, ok bool) {
	to, ok = l.parentOf[key]
	if own, isSynonym := l.senseOf[key]; !ok && isSynonym {
		to, ok = l.parentOf[l.senses[own.sense].synonyms[0].key]
		to.doubtful = to.doubtful || own.doubtful
	}
	return to, ok
}

// isProperty reports whether a noun names a property that things of any kind
// have, so that "battery life" is about the battery and not about life.
func isProperty(word string) bool {
	switch english.Singular(word) {
	case "quality", "life", "lifespan", "size", "weight", "length", "width", "height", "thickness",
		"depth", "shape", "color", "colour", "design", "layout", "placement", "position", "feel",
		"look", "texture", "material", "construction", "build", "durability", "reliability",
		"performance", "speed", "time", "rate", "level", "range", "capacity", "strength",
		"accuracy", "sensitivity", "response", "resolution", "brightness", "clarity", "tension",
		"temperature", "usage", "consumption", "efficiency", "selection", "choice", "option",
		"variety", "setting", "function", "functionality", "feature", "capability", "ability",
		"experience", "issue", "problem", "failure", "process", "policy", "spec", "type", "area":
		return true
	}
	return false
}

// isFree reports whether a key belongs to no part of a product in particular: it
// is said of any, or names a person, or next to nothing. Whatever company such a
// word keeps in one corpus, it is no parent or child on that account.
func isFree(key string) bool {
	switch key {
	case "price", "quality", "size", "weight", "color", "colour", "design", "material", "brand", "company",
		"model", "version", "type", "kind", "style", "feature", "problem", "issue",
		"person", "people", "guy", "user", "player", "beginner", "student", "friend", "family",
		"son", "daughter", "wife", "husband", "child", "kid",
		"thing", "stuff", "way", "idea", "reason", "job", "use", "end", "side", "part", "piece", "amount", "point":
		return true
	}
	return false
}
