package parse

import (
	"slices"

	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// The most words in the name of an aspect, and the most bytes in its last.
const (
	maxName = 5
	maxWord = 64
)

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
	// otherProduct is set where it is some other product: "my old tuner".
	otherProduct bool
	// counted is set where it has a number: "130 pages".
	counted bool
	// underNeither is set after "neither" or "nor", which negate whatever is said of it.
	underNeither bool
}

// chunk fills the empty out with us, the units of each noun phrase made one.
func (us units) chunk(out units, words lexicon.Lexicon) units {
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
		switch previous := out.at(len(out) - 1); previous.word {
		case "neither":
			p.underNeither, out = true, out[:len(out)-1]
		case "nor":
			p.underNeither, *previous = true, unit{kind: and, word: "and", span: previous.span}
		}
		u = unit{Entry: lexicon.Entry{Class: p.class & lexicon.ThirdParty}, kind: nounPhrase, word: p.head, span: u.span, phrase: p}
		u.span.End = us[end-1].span.End
		out, i = append(out, u).mergeGenitive(), end
	}
	return out
}

// phraseAt returns the noun phrase that starts at i and where it ends, or nil.
func (us units) phraseAt(i int) (*phrase, int) {
	if !us[i].is(determiner | number | adjective | noun) {
		return nil, 0
	}
	start := us.after(i-1, determiner)
	nouns := us.modifiersEnd(i, start)
	if !us.at(nouns).is(noun) || us.at(nouns-1).says("worth") {
		return nil, 0
	}
	end := us.after(nouns, noun)
	if us.at(end).is(number) && (us[end-1].capital || end == 1) {
		end = us.after(end, noun) // "Windows 7"
	}
	p := &phrase{name: us[max(us.nameStart(start, nouns, end), end-maxName):end]}
	if start > i {
		p.determiner = us[start-1].word
	}
	if len(p.name) > 1 && us[start].says("quality") && us[start+1].is(noun) && !us[start+1].says("control") {
		p.name, p.opinions = us[start+1:end], []opinion{praise(&us[start])} // "quality strings"
	}
	lead := us.before(i, adverb) + 1 // nothing before this bears on the phrase's adjectives
	for j := i; j < end-1; j++ {
		p.counted = p.counted || us[j].is(number)
		p.otherProduct = p.otherProduct || us.marksOtherProduct(j, p.determiner)
		if us[j].is(adjective) && us[j].Is(adjectival) && !us.inName(j) {
			o := us[lead:].opinionAt(j - lead)
			o.attributive = !us.at(j - 1).Is(lexicon.Degree)
			p.opinions = append(p.opinions, o)
		}
	}
	return p, end
}

// inName reports whether the adjective at i is part of a name: "the Smart Grip handle".
func (us units) inName(i int) bool {
	previous := us.at(i - 1)
	return us[i].capital && us.at(i+1).capital && (previous.is(noun) || previous.is(verb|preposition) && !previous.capital || previous.says("the"))
}

// modifiersEnd returns where the adjectives and numbers end that start at
// start, after the determiners from i on.
func (us units) modifiersEnd(i, start int) int {
	// In "is cheap, great value" the first adjective is not the noun's.
	predicate := us.at(us.before(i, modifier|adjective|joiner)).is(copula|noun) || us.at(us.before(i, modifier)).Is(lexicon.Linking)
	for j := start; ; j++ {
		u := us.at(j)
		grades := u.is(modifier) && j > i && us.at(us.after(j, modifier)).is(adjective)
		joins := u.is(joiner) && j > start && (start > i || !predicate) && us[j-1].is(adjective|comma) && us.at(us.after(j, modifier|and)).is(adjective)
		if !u.is(adjective|number) && !grades && !joins {
			return j
		}
	}
}

// nameStart returns where the name starts in a noun phrase that has its
// modifiers from start, and its nouns from nouns to end.
func (us units) nameStart(start, nouns, end int) int {
	first := nouns
	for first > start && us[first-1].is(adjective) && !us[first-1].Is(adjectival|lexicon.NonClassifying|lexicon.FromVADER) && !us.at(first-2).is(adverb) {
		first--
	}
	for first < end-1 && us[first].says("inch", "foot", "ft", "watt", "one") && us[first+1].is(noun) { // of "a 17 inch screen"
		first++
	}
	return first
}

// praise returns the opinion of a noun that praises where it stands, as "plenty" does before "of".
func praise(u *unit) opinion {
	return opinion{Words: Words{u.word, u.span}, Entry: lexicon.Entry{Class: lexicon.Adjective, Polarity: 1, Base: u.word}}
}

// marksOtherProduct reports whether unit i makes its noun phrase some other product.
func (us units) marksOtherProduct(i int, determiner string) bool {
	switch us[i].word {
	case "original", "last", "first", "current":
		return determiner == "my" || determiner == "our" && us[i].word == "current"
	case "most", "many":
		return determiner == "" && us.at(i+1).is(noun) && us.at(i-1).is(boundary)
	}
	return us[i].Is(lexicon.OtherProduct)
}

// definite reports whether p is a thing that the reader knows of.
func (p *phrase) definite() bool {
	return slices.Contains([]string{"the", "this", "these", "its", "their", "his", "her", "our"}, p.determiner)
}

// proximal reports whether p is "this pick" or "these picks".
func (p *phrase) proximal() bool { return p.determiner == "this" || p.determiner == "these" }

// indefinite reports whether p is "a pick" or "picks".
func (p *phrase) indefinite() bool {
	return p.determiner == "a" || p.determiner == "an" || p.determiner == "" && p.plural()
}

func (p *phrase) setHead(words lexicon.Lexicon) {
	head := p.name.at(p.name.before(len(p.name), number))
	p.head = english.Singular(head.word)
	p.class = head.Class
	if p.head != head.word {
		p.class |= words[p.head].Class
	}
	p.otherProduct = p.otherProduct || head.says("others") || p.head == "predecessor" || p.head == "competitor"
}

// specific reports whether p's head may be an aspect.
func (p *phrase) specific() bool {
	return p.class&(lexicon.Noun|lexicon.WholeProduct|lexicon.NonAspect) == 0
}

// plural reports whether p names several things.
func (p *phrase) plural() bool { return endsInS(p.name[len(p.name)-1].word) }

// mergeGenitive joins the noun phrase at the end of us to what stands before it in "a
// set of strings", "a choice of wines" and "the amp's tone".
func (us units) mergeGenitive() units {
	n := len(us)
	left, link, last := us.at(n-3), us.at(n-2), us[n-1]
	p := last.phrase
	switch {
	case link.is(possessive) && left.is(nounPhrase):
		p.determiner, p.otherProduct = "the", p.otherProduct || left.phrase.otherProduct
	case !link.says("of"):
		return us
	case left.says("none", "neither"):
		p.determiner = "no"
	case left.says("plenty") && p.class&lexicon.Undesirable == 0:
		p.opinions = append(p.opinions, praise(&left.phrase.name[0]))
	case left.is(nounPhrase) && left.phrase.class&lexicon.Quantity != 0:
		p.opinions = append(left.phrase.opinions, p.opinions...)
		p.otherProduct = p.otherProduct || left.phrase.otherProduct
	case left.is(nounPhrase) && left.phrase.specific() && p.specific() && p.determiner == "" && len(p.opinions) == 0 && len(left.phrase.name)+len(p.name) < maxName:
		name := slices.Concat(left.phrase.name, units{*link}, p.name)
		p.determiner, p.opinions, p.name, p.otherProduct = left.phrase.determiner, left.phrase.opinions, name, left.phrase.otherProduct
	case !left.Is(lexicon.Quantity) && !left.is(number):
		return us
	}
	last.span.Start = left.span.Start
	return append(us[:n-3], last)
}
