package extractor

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/taxonomy"
	"github.com/seer-toolkit/seer/internal/text/english"
)

// Title is what an item's title says of it. The zero Title is that of an item with none.
type Title struct {
	// Head is the last noun of its first phrase: "strap" for "Acme Guitar Strap with Pick Holder, Black".
	Head string
	// Words are its words in the singular, up to any list of the things that it is for.
	Words []string
}

var (
	titleUses      = regexp.MustCompile(`(?i)\s(for|fits|compatible|replaces)\s`)
	titlePhraseEnd = regexp.MustCompile(`(?i)[,;:(\[|]|\s([-–—]|w/|(with|by|in|from)\s)`)
)

// parseTitle finds the head and the words of an item's title.
func parseTitle(title string) (t Title) {
	if title == "" {
		return t
	}
	title = titleUses.Split(title, 2)[0]
	for _, word := range taxonomy.Words(title) {
		t.Words = append(t.Words, english.Singular(word))
	}
	words := taxonomy.Words(titlePhraseEnd.Split(title, 2)[0])
	for i, word := range slices.Backward(words) {
		// Sizes and counts come last: "Strings 3 Pack".
		if counted := i > 0 && strings.TrimFunc(words[i-1], unicode.IsDigit) == ""; len(word) > 2 && !counted && !strings.ContainsFunc(word, unicode.IsDigit) {
			t.Head = english.Singular(word)
			break
		}
	}
	return t
}

// isBrand reports whether a word was learnt as a brand, or some other proper name.
func (l *Learnt) isBrand(word string) bool {
	_, isKind := l.Kinds[word]
	return !isKind && listed(l.Products, word)
}

// namesRival reports whether a reading, which names a whole product, has a brand that the item's title
// lacks, as "the Acme kettle" may. The review's "this Acme" or "this Acme kettle" is no rival.
func (e *Extractor) namesRival(r parse.Reading, p Parsed) bool {
	before := strings.ToLower(p.Text[max(0, r.Aspect[0].Span.Start-len("these ")):r.Aspect[0].Span.Start])
	if len(p.Title.Words) == 0 || strings.HasSuffix(before, "this ") || before == "these " {
		return false
	}
	words := strings.Split(r.Aspect[0].Name, "_")
	inTitle := func(brand string) bool {
		return slices.Contains(p.Title.Words, english.Singular(taxonomy.Words(brand)[0]))
	}
	brands := slices.DeleteFunc(words, func(word string) bool { return !e.learnt.isBrand(word) || len(taxonomy.Words(word)) == 0 })
	return len(brands) > 0 && !slices.ContainsFunc(brands, inTitle)
}
