package parse

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// role is what a noun phrase or a pronoun is to the review.
type role int

const (
	unrelated role = iota // a person, a time, another product
	product               // "it", "this item"
	named                 // "this tuner": the product, by a noun that may be an aspect
	owned                 // "my guitar": what the product is used with
	part                  // "the display"
)

// roleOf returns the role of unit i, which is no pronoun with an antecedent.
func (us units) roleOf(i int) role {
	u := &us[i]
	if u.is(pronoun) {
		if u.says("it", "this", "they", "these", "them", "everything", "both", "all") && !us.excluded(i) {
			return product
		}
		return unrelated
	}
	p := u.phrase
	compound := p.name.at(len(p.name) - 2).is(noun) // "color option" and "boot time" are aspects, though their heads are not
	switch {
	case p.otherProduct || us.excluded(i):
		return unrelated
	case u.says("piece", "part", "bit") && p.plural() && p.determiner == "the":
		return part
	case p.class&lexicon.WholeProduct != 0 && (!compound || p.class&lexicon.Quantity != 0 || u.says("product", "thing")):
		return product
	case p.class&lexicon.Noun != 0, p.class&lexicon.NonAspect != 0 && (!compound || p.head != "time"), !isName(p.head) && (len(p.name) == 1 || len(p.head) > maxWord):
		return unrelated
	case p.proximal():
		return named
	case p.determiner == "my" || p.determiner == "your":
		return owned
	}
	return part
}

// isName reports whether word can name an aspect, as a letter, a particle or a model number cannot.
func isName(word string) bool {
	return len(word) > 1 && len(word) <= maxWord && !strings.ContainsFunc(word, unicode.IsDigit) &&
		!slices.Contains([]string{"on", "off", "in", "out", "up", "down"}, word)
}

// startsName reports whether u can be the first word of a name, as a size ("6oz") and the "n" of "mac n cheese" cannot.
func (u *unit) startsName() bool {
	size := unicode.IsDigit(rune(u.word[0])) && len(u.word) > len("4k")
	return !u.is(preposition|number) && !size && !u.says("n")
}

// excluded reports whether unit i follows "than", "unlike" or such a word, or
// belongs to another product.
func (us units) excluded(i int) bool {
	if owner := us.at(i + 2); us.at(i+1).says("of", "on", "in", "from") && owner.is(nounPhrase) && owner.phrase.otherProduct && owner.phrase.class&lexicon.NonAspect == 0 {
		return true
	}
	direct, first := us.at(us.before(i, adverb)), us.at(us.before(us.chainStart(i), adverb))
	return direct.Is(lexicon.Exclusion) || first.Is(lexicon.Exclusion) || first.is(preposition) && first.says("like")
}

// reading pairs the aspect that name spells with an opinion.
func reading(name units, opinion Words) Reading {
	// A stray letter is a slip, where a capital ("vitamin C") is meant.
	if stray := name[len(name)-1]; len(name) > 1 && len(stray.word) == 1 && stray.is(noun) && !stray.capital && name[len(name)-2].is(noun) {
		name = name[:len(name)-1]
	}
	last := name[len(name)-1]
	r := Reading{Opinion: opinion, Aspect: make([]Words, 0, len(name))}
	words := Words{english.Singular(last.word), last.span}
	for i := len(name) - 1; i >= 0; i-- {
		if i < len(name)-1 {
			words.Name, words.Span.Start = name[i].word+"_"+words.Name, name[i].span.Start
		}
		if i == 0 && len(r.Aspect) == 0 || name[i].startsName() && (i < len(name)-1 || isName(last.word)) {
			r.Aspect = append(r.Aspect, words)
		}
	}
	if len(r.Aspect) > 1 && lexicon.English()[r.Aspect[0].Name].Is(lexicon.WholeProduct|lexicon.NonAspect) {
		r.Aspect = r.Aspect[1:] // "boot time" is an aspect, and "time" is none
	}
	slices.Reverse(r.Aspect)
	return r
}

// property returns the reading in which the verb u names the aspect, as "sounds" names the sound.
func property(u *unit, opinion Words) []Reading {
	if u.Names == "" {
		return nil
	}
	return []Reading{{Aspect: []Words{{u.Names, u.span}}, Opinion: opinion}}
}

// maxReach is how many noun phrases and pronouns may lie between a noun and what
// is said of it. After more, the sentence has mostly changed its subject.
const maxReach = 2

// outOfReach reports whether unit j is out of the reach of the noun phrase at i.
func (us units) outOfReach(i, j int) bool {
	between := 0
	for k := i + 1; k < j; k++ {
		if us[k].is(nominal) {
			between++
		}
	}
	return between > maxReach
}

// recordFor records o as said of each of the targets, or of the product if there
// are none. The alternative is the aspect where a target is only the product.
func (p *parser) recordFor(o opinion, targets []int, alternative []Reading) {
	if len(targets) == 0 {
		p.record(o, alternative)
	}
	for _, target := range targets {
		i, o := p.antecedent(target), o
		if np := p.units[target].phrase; np != nil && np.underNeither {
			o.negated = true
		}
		role := p.roleOf(i)
		if role == part && i != target {
			role = named // the pronoun may as well be the product
		}
		if role == part && p.generic(i, o) {
			continue
		}
		if (role == part || role == named) && p.outOfReach(p.chainEnd(max(targets[len(targets)-1], i)), p.current) || role == named && p.outOfReach(i, target) {
			role = product
		}
		switch role {
		case product:
			p.record(o, alternative)
		case named:
			p.record(o, append(slices.Clip(alternative), reading(p.units[i].phrase.name, o.Words)))
		case owned:
			if len(alternative) > 0 {
				p.record(o, alternative)
			}
		case part:
			p.record(o, append([]Reading{reading(p.units[i].phrase.name, o.Words)}, alternative...))
		case unrelated:
		}
	}
}

// generic reports whether the subject at i stands for a kind of thing, as in "a
// cable is good or bad", "cheap cords die", "cords that buzz" and "thick cords are better".
func (us units) generic(i int, o opinion) bool {
	np, next := us[i].phrase, us.at(us.after(i, modifier))
	if np.determiner == "a" || np.determiner == "an" || np.determiner == "any" {
		return next.is(copula|auxiliary) || next.is(relative) && o.Polarity < 0
	}
	if np.determiner != "" || !np.plural() {
		return false
	}
	return next.is(relative) && o.Polarity < 0 || o.Is(lexicon.Comparative) && o.Polarity > 0 ||
		next.is(verbal) && slices.ContainsFunc(np.opinions, func(o opinion) bool { return o.Is(lexicon.Relative) })
}

func (p *parser) record(o opinion, readings []Reading) {
	if p.onOtherProduct && (o.Polarity < 0) != o.negated || p.comparesOtherProduct(p.current) {
		return
	}
	if o.Polarity > 0 && p.words[o.Base].Is(lexicon.Adjective) && tablePolarity(o, readings) < 0 {
		o.Polarity = -1 // "a strong odor"
	}
	p.found.Candidates = append(p.found.Candidates, Candidate{
		Sentence: p.sentence, Readings: readings, Opinion: o.Words, Base: o.Base, Polarity: o.Polarity,
		Relative: o.Is(lexicon.Relative), Attributive: o.attributive, Negated: o.negated,
		Certainty: p.certainty(o, readings),
	})
}

// about reports whether one of the units, its pronoun resolved, has one of the roles.
func (us units) about(targets []int, roles ...role) bool {
	return slices.ContainsFunc(targets, func(i int) bool { return slices.Contains(roles, us.roleOf(us.antecedent(i))) })
}

// personal reports whether a subject is the reviewer or some other person.
func (us units) personal(subject []int) bool {
	return len(subject) > 0 && us[subject[0]].says("i", "we", "you", "he", "she")
}

// aboutOtherProduct reports whether the clause of unit i is about some other product.
func (us units) aboutOtherProduct(i int) bool {
	return slices.ContainsFunc(us[i].subject, func(s int) bool {
		u := &us[us.antecedent(s)]
		return u.is(nounPhrase) && u.phrase.otherProduct && !us.startsClause(i)
	})
}
