package parse

import (
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/aspects/english"
	"github.com/seer-toolkit/seer/aspects/lexicon"
)

// maxName is the most words in the name of an aspect.
const maxName = 5

// phrase is a noun phrase without what follows its head.
type phrase struct {
	determiner string
	// opinions are its adjectives that may evaluate.
	opinions []opinion
	// name is its nouns, after the adjectives that only classify: "electric guitar".
	name units
	// head is its last noun, in the singular.
	head  string
	class lexicon.Class
	// foreign is set where it is some other product: "my old tuner".
	foreign bool
	// counted is set where it has a number: "130 pages".
	counted bool
}

// chunk replaces the units of each noun phrase by one, in a new slice.
func (us units) chunk(words lexicon.Lexicon) units {
	out := make(units, 0, len(us))
	for i := 0; i < len(us); {
		u := us[i]
		p, end := us.phraseAt(i)
		if p == nil {
			if u.is(determiner) && u.says("this", "these", "that", "those", "both", "all") && !us.at(i+1).is(determiner) {
				u.kind = pronoun
			}
			out, i = append(out, u), i+1
			continue
		}
		p.setHead(words)
		u = unit{kind: nounPhrase, word: p.head, span: u.span, phrase: p}
		u.span.End = us[end-1].span.End
		out, i = append(out, u).absorb(), end
	}
	return out
}

// phraseAt returns the noun phrase that starts at i and where it ends, or nil.
func (us units) phraseAt(i int) (*phrase, int) {
	if !us[i].is(determiner | number | adjective | noun) {
		return nil, 0
	}
	start := us.after(i-1, determiner)
	// In "is cheap, great value" the first adjective is not the noun's.
	listed := start > i || !us.at(us.before(i, modifier|adjective|joiner)).is(copula|noun) && !us.at(us.before(i, modifier)).Is(lexicon.Linking)
	nouns := start
	for us.at(nouns).is(adjective|number) || nouns > i && us.at(nouns).is(modifier) && us.at(us.after(nouns, modifier)).is(adjective) ||
		listed && us.at(nouns).is(joiner) && us.at(nouns-1).is(adjective|comma) && nouns > start && us.at(us.after(nouns, modifier|and)).is(adjective) {
		nouns++
	}
	if !us.at(nouns).is(noun) || us.at(nouns-1).says("worth") {
		return nil, 0
	}
	end := us.after(nouns, noun)
	if us.at(end).is(number) && (us[end-1].capital || end == 1) {
		end = us.after(end, noun) // "Windows 7"
	}
	first := nouns
	for first > start && us[first-1].is(adjective) && !us[first-1].Is(adjectival|lexicon.Vague|lexicon.Borrowed) && !us.at(first-2).is(adverb) {
		first--
	}
	for first < end-1 && us[first].says("inch", "foot", "ft", "watt", "one") { // of "a 17 inch screen"
		first++
	}
	p := &phrase{name: us[max(first, end-maxName):end]}
	if head := p.name[0]; head.word == "quality" && len(p.name) > 1 && first == start && !p.name[1].says("control") {
		head.Entry = lexicon.Entry{Class: lexicon.Adjective, Polarity: 1, Base: head.word} // "quality strings"
		p.name, p.opinions = p.name[1:], []opinion{{Entry: head.Entry, Words: Words{head.word, head.span}}}
	}
	if start > i {
		p.determiner = us[start-1].word
	}
	for j := i; j < end-1; j++ {
		p.counted = p.counted || us[j].is(number)
		p.foreign = p.foreign || us.marksForeign(j, p.determiner)
		if us[j].is(adjective) && us[j].Is(adjectival) {
			o := us[us.before(i, adverb)+1:].opinionAt(j - us.before(i, adverb) - 1)
			o.attributive = !us.at(j - 1).Is(lexicon.Degree)
			p.opinions = append(p.opinions, o)
		}
	}
	return p, end
}

// marksForeign reports whether unit i makes its noun phrase some other product.
func (us units) marksForeign(i int, determiner string) bool {
	switch us[i].word {
	case "original", "last", "first", "current":
		return determiner == "my" || determiner == "our" && us[i].word == "current"
	case "most", "many":
		return determiner == "" && us.at(i+1).is(noun) && us.at(i-1).is(boundary)
	}
	return us[i].Is(lexicon.Foreign)
}

// definite reports whether p is a thing that the reader knows of.
func (p *phrase) definite() bool {
	return slices.Contains([]string{"the", "this", "these", "its", "their", "his", "her", "our"}, p.determiner)
}

func (p *phrase) setHead(words lexicon.Lexicon) {
	head := p.name.at(p.name.before(len(p.name), number))
	p.head = english.Singular(head.word)
	p.class = head.Class
	if p.head != head.word {
		p.class |= words[p.head].Class
	}
	p.foreign = p.foreign || head.says("others")
}

// plural reports whether p names several things.
func (p *phrase) plural() bool { return strings.HasSuffix(p.name[len(p.name)-1].word, "s") }

// absorb joins the noun phrase at the end of us to what stands before it in "a
// set of strings", "a choice of wines" and "the amp's tone".
func (us units) absorb() units {
	n := len(us)
	left, link, last := us.at(n-3), us.at(n-2), us[n-1]
	p := last.phrase
	switch {
	case link.is(possessive) && left.is(nounPhrase):
		p.determiner, p.foreign = "the", p.foreign || left.phrase.foreign
	case !link.says("of"):
		return us
	case left.says("plenty") && p.class&lexicon.Nuisance == 0:
		plenty := opinion{Words: Words{left.word, left.phrase.name[0].span}, Entry: lexicon.Entry{Class: lexicon.Adjective, Polarity: 1, Base: left.word}}
		p.opinions = append(p.opinions, plenty)
	case left.is(nounPhrase) && left.phrase.class&lexicon.Quantity != 0:
		p.opinions = append(left.phrase.opinions, p.opinions...)
		p.foreign = p.foreign || left.phrase.foreign
	case left.is(nounPhrase) && left.phrase.class&(lexicon.Noun|lexicon.Whole|lexicon.Irrelevant) == 0 && p.determiner == "" && len(p.opinions) == 0 && p.class&(lexicon.Whole|lexicon.Irrelevant) == 0:
		name := append(append(append(units{}, left.phrase.name...), *link), p.name...)
		p.determiner, p.opinions, p.name, p.foreign = left.phrase.determiner, left.phrase.opinions, name, left.phrase.foreign
	case !left.Is(lexicon.Quantity) && !left.is(number):
		return us
	}
	last.span.Start = left.span.Start
	return append(us[:n-3], last)
}
