package parse

import (
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// kind is a set of syntactic categories.
type kind uint32

const (
	edge kind = 1 << iota // before the first unit, or after the last
	stop                  // a colon, a dash, or another mark that separates clauses
	comma
	and
	contrast
	subordinator
	relative // "which"
	preposition
	to
	determiner
	possessive // the "'s" of "the amp's tone"
	number
	pronoun
	noun
	nounPhrase
	adjective
	adverb
	negator
	copula
	auxiliary
	verb
	other

	nominal  = pronoun | nounPhrase
	verbal   = copula | auxiliary | verb
	modifier = adverb | negator
	joiner   = comma | and | contrast
	boundary = edge | stop | joiner | subordinator
)

// unit is a word, a set phrase or a noun phrase.
type unit struct {
	lexicon.Entry
	kind      kind
	word, tag string
	span      english.Span
	// capital is set for a capital letter that does not start the sentence.
	capital bool
	// irrealis is set within a wish, a condition or hearsay.
	irrealis bool
	// subject lists the units that are the subject of this one's clause.
	subject []int
	phrase  *phrase
}

func (u *unit) is(k kind) bool { return u.kind&k != 0 }

// says reports whether u is one of the words, of which none is empty. Their first bytes mostly settle it.
func (u *unit) says(words ...string) bool {
	for _, word := range words {
		if len(word) == len(u.word) && word[0] == u.word[0] && word == u.word {
			return true
		}
	}
	return false
}

func (u *unit) tagged(prefix string) bool { return strings.HasPrefix(u.tag, prefix) }

// units is a sentence, or a part of one in brackets.
type units []unit

// outside is what lies beyond either end of any units. It is never changed.
var outside = unit{kind: edge}

func (us units) at(i int) *unit {
	if i < 0 || i >= len(us) {
		return &outside
	}
	return &us[i]
}

// before returns the place of the last unit before i that is not of a kind to skip.
func (us units) before(i int, skip kind) int {
	for i > 0 && us.at(i-1).is(skip) {
		i--
	}
	return i - 1
}

// after returns the place of the first unit after i that is not of a kind to skip.
func (us units) after(i int, skip kind) int {
	for i+1 < len(us) && us.at(i+1).is(skip) {
		i++
	}
	return i + 1
}

// lookUp fills the empty us with a unit of each word and set phrase, and gives each its kind.
func lookUp(us units, words lexicon.Lexicon, tokens []token) units {
	for i := 0; i < len(tokens); {
		t := &tokens[i]
		u := unit{Entry: t.entry, word: t.Word, tag: t.Tag, span: t.Span, capital: t.Capital && i > 0}
		n := u.extend(words, tokens[i:])
		if u.says("could_be", "could_have_been") {
			n = u.mergeCouldBe(tokens[i:], n)
		}
		i += n
		switch {
		case t.Word[0] == '"' || t.Word[0] == '*' || t.Word[0] == '_' || t.Word[0] == '~' || t.Word[0] == '\'' && strings.Trim(t.Word, "'") == "":
			continue // quotes and emphasis
		case u.Is(lexicon.Adjective) && u.Polarity > 0 && i > n && i < len(tokens) && tokens[i-n-1].Word == `"` && tokens[i].Word == `"`:
			u.Entry, u.tag = lexicon.Entry{Class: lexicon.NonClassifying}, "JJ" // scare quotes: the "sturdy" stand
		case t.Word == "." && i > 1 && i < len(tokens) && tokens[i-2].Span.End == t.Span.Start && tokens[i].IsWord():
			continue // it ends an abbreviation
		case t.Word == "yeah" && i+1 < len(tokens) && tokens[i].Word == "," && tokens[i+1].Word == "right":
			u.Entry, u.word, i = words["yeah_right"], "yeah_right", i+2
		case t.isLink:
			u.tag = "PRP" // it is no aspect, nor part of one
		case !t.isWord:
			u.tag = "."
		case t.Word == "l" && !t.Capital && !us.at(len(us)-1).says("size", "a", "an") && !us.at(len(us)-1).tagged("CD"):
			u.Entry, u.word, u.tag = words["i"], "i", "PRP" // "it helps my hair l think"
		case t.Word == "then" && us.at(len(us)-1).Is(lexicon.Comparative):
			u.Entry, u.word = words["than"], "than" // "better then"
		case t.Word == "to" && i < len(tokens) && tokens[i].entry.Is(adjectival) && !tokens[i].IsVerb() &&
			us.at(len(us)-1).says("way", "a_little", "a_bit", "is", "was", "are", "were"):
			u.Entry, u.word = words["too"], "too" // "way to big"
		case t.Word == "its" && lacksApostrophe(tokens[i:]), t.Word == "thats", t.Word == "theyre", t.Word == "im":
			subject := map[string]string{"its": "it", "thats": "that", "theyre": "they", "im": "i"}[t.Word]
			us = append(us, unit{word: subject, tag: "PRP", span: t.Span})
			u.Class, u.word = lexicon.Copula, "'s"
		}
		us = append(us, u)
	}
	for i := range us {
		us[i].kind = us.classify(i)
		us.readMeasurement(i)
	}
	return us
}

// readMeasurement makes one plain description of "is about 3 feet long", if unit i is its adjective.
func (us units) readMeasurement(i int) {
	if !us.at(i-2).is(number) || !us[i].says("long", "wide", "tall", "high", "deep", "thick") {
		return
	}
	start := i - 2
	if us.at(start-1).says("about", "around", "approx") {
		start--
	}
	if us.at(us.before(start, adverb)).is(copula) {
		for j := start; j < i; j++ {
			us[j].kind = adverb
		}
		us[i].kind, us[i].Entry = adjective, lexicon.Entry{Class: lexicon.NonClassifying}
	}
}

// extend makes u the longest set phrase that tokens start with, and returns its length.
func (u *unit) extend(words lexicon.Lexicon, tokens []token) int {
	if u.Longest == 0 || len(tokens) == 1 || !tokens[1].continuesPhrase {
		return 1
	}
	length, key := 1, append(make([]byte, 0, 64), u.word...)
	for n, longest := 2, min(int(u.Longest), len(tokens)); n <= longest && tokens[n-1].continuesPhrase; n++ {
		key = append(append(key, '_'), tokens[n-1].Word...)
		e, ok := words[string(key)]
		if ok && (!e.Is(lexicon.Degree) || n == len(tokens) || tokens[n].Word != "of") {
			u.Entry, u.word, u.span.End, length = e, string(key), tokens[n-1].Span.End, n
		}
	}
	return length
}

// mergeCouldBe makes one complaint of "could be a bit longer", where u is the first
// n of the tokens, and returns its length.
func (u *unit) mergeCouldBe(tokens []token, n int) int {
	end, more := n, false
	for ; end < len(tokens) && slices.Contains([]string{"a", "bit", "little", "lot", "much", "slightly", "more"}, tokens[end].Word); end++ {
		more = tokens[end].Word == "more"
	}
	if end == len(tokens) || end+1 < len(tokens) && tokens[end+1].IsNoun() {
		return n
	}
	last := tokens[end]
	if e := last.entry; !e.Is(adjectival) || !more && !e.Is(lexicon.Comparative) || e.Is(lexicon.Adjective) && e.Polarity < 0 {
		return n
	}
	for _, t := range tokens[n : end+1] {
		u.word += "_" + t.Word
	}
	u.Entry, u.span.End = lexicon.Entry{Class: lexicon.Adjective, Polarity: -1, Base: u.word}, last.Span.End
	return end + 1
}

// lacksApostrophe reports whether "its", followed by rest, stands for "it is".
func lacksApostrophe(rest []token) bool {
	for _, t := range rest {
		if !t.IsAdjective() {
			return !t.IsNoun()
		}
	}
	return true
}
