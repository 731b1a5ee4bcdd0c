package parse

import (
	"strings"

	"github.com/seer-toolkit/seer/aspects/lexicon"
)

// opinion is an opinion word with what its neighbours do to it.
type opinion struct {
	lexicon.Entry
	Words
	negated, attributive bool
}

// opinionAt reads the opinion at i.
func (us units) opinionAt(i int) opinion {
	u := &us[i]
	o := opinion{Entry: u.Entry, Words: Words{u.word, u.span}, negated: us.negated(i)}
	switch {
	case us.at(i-1).says("too", "overly") && u.is(adjective) && !u.Is(lexicon.Feeling):
		// Too much of anything is bad, but "not too good" is only "not good".
		if u.Is(lexicon.Relative) || !o.negated {
			o.Class, o.Polarity = o.Class&^lexicon.Relative, -1
		}
	case us.at(i+1).says("enough") && u.Is(lexicon.Relative):
		o.Class, o.Polarity = o.Class&^lexicon.Relative, 1
	case o.negated && u.Is(lexicon.Comparative) && us.couldNot(i):
		o.negated = false // "could not be better"
	}
	return o
}

// negated reports whether the words that lead up to unit i turn it round.
func (us units) negated(i int) bool {
	for j := i - 1; j >= 0; j-- {
		switch u := &us[j]; {
		case u.Is(lexicon.Negator) || u.says("less", "least") && j == i-1:
			return true
		case u.is(nominal):
			// "No knob is loose", "I do not think it is good".
			return u.is(nounPhrase) && u.phrase.determiner == "no" ||
				us.at(j-1).says("think", "find", "say", "call", "consider") && us.negated(j-1)
		case u.says("or") && us.at(j-1).is(adjective|verb):
			j-- // "not loud or harsh"
		case u.is(modifier | verbal | determiner | to), u.says("of") && us.at(j-1).says("much"):
		default:
			return false
		}
	}
	return false
}

// couldNot reports whether the negation before the comparative at i says that
// nothing surpasses the thing.
func (us units) couldNot(i int) bool {
	for j := i - 1; us.at(j).is(modifier | verbal | determiner | preposition); j-- {
		if us[j].says("never", "can", "ca", "cant", "cannot") || strings.HasPrefix(us[j].word, "could") {
			return true
		}
	}
	return false
}
