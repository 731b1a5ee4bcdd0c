package parse

import (
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// opinion is an opinion word with what its neighbours do to it.
type opinion struct {
	lexicon.Entry
	Words
	negated, attributive bool
}

// fixPolarity gives o a polarity that does not depend on the aspect.
func (o *opinion) fixPolarity(polarity int8) {
	o.Class, o.Polarity = o.Class&^lexicon.Relative|lexicon.Adjective, polarity
}

// opinionAt reads the opinion at i. An adjective with no fixed polarity in the
// lexicon may get its sign from the words around it.
func (us units) opinionAt(i int) opinion {
	u, previous := &us[i], us.at(i-1)
	o := opinion{Entry: u.Entry, Words: Words{u.word, u.span}, negated: us.negated(i)}
	open := u.is(adjective) && !u.Is(lexicon.Adjective|lexicon.Emotion|lexicon.NonClassifying)
	if o.Base == "" {
		o.Base = u.word
	}
	if previous.says("more") || u.tag == "JJR" && !u.Is(adjectival) {
		o.Class |= lexicon.Comparative
	}
	switch {
	case previous.says("too", "overly") && (open || u.Is(lexicon.Adjective) && !o.negated && !u.says("good", "cute", "adorable", "cool", "funny")):
		o.fixPolarity(-1) // too much of anything is bad, but "not too good" is only "not good"
		if !o.negated {
			o.Name, o.Span.Start = previous.word+"_"+o.Name, previous.span.Start
		}
	case open && (previous.Is(lexicon.Hedge) && !o.Is(lexicon.Comparative) || previous.Is(lexicon.Adverb) && !previous.Is(adjectival|lexicon.Degree) && previous.Polarity < 0):
		o.fixPolarity(-1) // "a bit bright", "painfully bright"
	case open && us.at(i+1).says("enough"), u.Is(lexicon.Relative) && previous.says("nice"):
		o.fixPolarity(1) // "long enough", "a nice big screen"
	case open && !o.negated && us.conjunctPolarity(i) != 0:
		o.fixPolarity(us.conjunctPolarity(i))
	case u.Is(lexicon.Relative) && o.Is(lexicon.Comparative):
		o.Polarity = 0 // to be smaller or bigger than another is neither praise nor complaint
	case open && !u.Is(lexicon.Relative) && previous.says("very", "so", "really", "extremely", "super", "quite"):
		o.Class, o.Polarity = o.Class|lexicon.Relative, 0 // it has degrees, so the ratings may give it a sign
	case o.negated && o.Is(lexicon.Comparative) && us.couldNot(i):
		o.negated = false // "could not be better"
	}
	return o
}

// conjunctPolarity returns the fixed polarity of an adjective that "and" joins to the
// one at i, or 0. Such pairs agree (Hatzivassiloglou & McKeown, ACL 1997).
func (us units) conjunctPolarity(i int) int8 {
	qualifies := func(ending string) bool { return strings.HasSuffix(us[i].word, ending) }
	if !us[i].Is(lexicon.Relative) && !slices.ContainsFunc([]string{"y", "ful", "less", "ive", "ous", "ing", "ble", "ent"}, qualifies) {
		return 0
	}
	left, right := us.before(i, adverb), i+1
	for _, side := range [][2]int{{left, us.before(left, comma)}, {right, us.after(right, adverb|and)}} {
		link, other := us.at(side[0]), us.at(side[1])
		if link.says("and", "&", ",") && other.is(adjective) && other.Is(lexicon.Adjective) && !us.negated(side[1]) && !us.at(side[1]-1).says("too") {
			return other.Polarity
		}
	}
	return 0
}

// negated reports whether the words that lead up to unit i negate it.
func (us units) negated(i int) bool {
	for j := i - 1; j >= 0; j-- {
		switch u := &us[j]; {
		case u.Is(lexicon.Negator) || u.says("less", "least") && j == i-1:
			return true
		case u.is(nominal):
			// "No knob is loose", "I do not think it is good", "I never had it slip".
			if us.at(j - 1).says("that") {
				j--
			}
			lead := us.at(j - 1)
			inverted := lead.is(copula|auxiliary) && us.at(j-2).says("nor", "neither") // "nor is the lid good"
			return u.is(nounPhrase) && (u.phrase.determiner == "no" || u.phrase.underNeither) || lead.says("neither") || inverted ||
				lead.says("think", "find", "found", "say", "call", "consider", "had") && us.negated(j-1)
		case u.says("or"), u.is(comma) && us.at(us.after(j, adjective|comma)).says("or"):
			j = us.before(j, adjective|comma) + 1 // "not loud, thin or harsh"
		case u.is(verb) && u.Is(lexicon.NegatedOnly):
			return false
		case u.is(modifier | verbal | determiner | to), u.says("of") && us.at(j-1).says("much"):
		default:
			return false
		}
	}
	return false
}

// couldNot reports whether the negation before unit i is that of "could not
// be better", which says that nothing surpasses the thing.
func (us units) couldNot(i int) bool {
	for j := i - 1; us.at(j).is(modifier | verbal | determiner | preposition); j-- {
		if us[j].says("never", "can", "ca", "cant", "cannot") || strings.HasPrefix(us[j].word, "could") {
			return true
		}
	}
	return false
}
