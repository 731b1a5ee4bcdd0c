package parse

import (
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

const adjectival = lexicon.Adjective | lexicon.Relative | lexicon.Emotion

// classify returns the kind of unit i, given the kinds of those before it. The
// lexicon and the context overrule the tagger, which reviews often mislead.
func (us units) classify(i int) kind {
	if us[i].Is(lexicon.FixedNoun) {
		return noun
	}
	if k := us.functionKind(i); k != 0 {
		return k
	}
	if k := us.opinionKind(i); k != 0 {
		return k
	}
	return us.contentKind(i)
}

// functionKind returns the kind of a mark or a word of grammar, and 0 for any other.
func (us units) functionKind(i int) kind {
	u, previous, next := &us[i], us.at(i-1), us.at(i+1)
	switch u.word {
	case ",":
		return comma
	case "and", "or", "&", "/", "+":
		return and
	case "to":
		return to
	case "$", "#", "%":
		return number
	case "which", "who":
		return relative
	case "that":
		switch {
		case next.Is(adjectival) && us.at(us.before(i, adverb)).is(negator|copula):
			return adverb
		case previous.is(noun | pronoun):
			return relative
		case u.tag == "IN":
			return subordinator
		}
		return determiner
	case "'s":
		if u.tag == "POS" && previous.is(noun) {
			return possessive
		}
	case "no", "zero":
		if !next.Is(lexicon.Comparative) {
			return determiner
		}
	case "so", "as":
		compares := u.word == "as" && previous.is(adjective) // the second of "as loud as big amps"
		if !compares && (next.Is(adjectival|lexicon.Degree|lexicon.Adverb) || next.tagged("JJ")) {
			return adverb
		}
		if u.word == "as" && !next.tagged("PRP") {
			return preposition
		}
		return subordinator
	case "plain", "dead", "crazy", "wicked", "stupid", "beyond":
		if next.Is(adjectival) {
			return adverb
		}
	case "like":
		if !us.likes(i) {
			return preposition
		}
		return verb
	case "everything", "mine", "here", "there":
		if u.word == "here" || u.word == "there" && (u.tag != "EX" || previous.is(noun)) {
			return adverb
		}
		return pronoun
	case "as_well_as":
		if previous.is(noun | adjective | comma) {
			return and
		}
		return preposition
	case "enough":
		if next.tagged("NN") && previous.is(negator|verbal) && us.negated(i) {
			u.Entry = praise(u).Entry // "not enough room"
			return adjective
		}
		return adverb
	case "itself", "themselves":
		return adverb
	}
	switch {
	case u.tag == ".":
		return stop
	case u.Is(lexicon.Copula):
		return copula
	case u.Is(lexicon.Auxiliary|lexicon.Modal) && !previous.says("a"):
		return auxiliary
	case u.Is(lexicon.Negator):
		return negator
	case u.Is(lexicon.Contrast):
		return contrast
	case u.Is(lexicon.Subordinator), u.Is(lexicon.Irrealis) && !u.tagged("VB") && !previous.is(determiner):
		return subordinator
	case u.Is(lexicon.Exclusion):
		return preposition
	case u.says("plenty") && next.says("of"):
		return noun
	case u.Is(lexicon.Degree) && (!u.Is(adjectival) || next.Is(adjectival|lexicon.Adverb) || next.tagged("JJ") || next.tagged("RB")):
		return adverb
	}
	return 0
}

// likes reports whether the "like" at i is the verb.
func (us units) likes(i int) bool {
	subject := us.at(us.before(i, modifier))
	return subject.says("i", "we", "you", "they", "do", "did", "dont", "didnt", "will", "'ll") ||
		subject.is(edge) && us.at(i+1).says("the", "it", "this", "these")
}

// opinionKind returns the kind of an opinion, and 0 if unit i is none here.
func (us units) opinionKind(i int) kind {
	u, previous, next := &us[i], us.at(i-1), us.at(i+1)
	governor := us.at(us.before(i, modifier))
	predicate := governor.is(copula) || governor.is(verb) && governor.Is(lexicon.Linking)
	takesObject := next.tag == "DT" || next.tagged("PRP")
	switch {
	case u.Is(lexicon.FromUser) && u.tagged("VB") && governor.is(noun|pronoun):
		u.Class |= lexicon.SubjectOpinion
		return verb
	case u.Is(lexicon.Adverb) && !u.Is(adjectival):
		return adverb
	case u.Is(lexicon.Adverb) && governor.is(verb) && !predicate && !next.tagged("NN"):
		return adverb // "works great"
	case u.Is(adjectival) && u.tagged("VB") && takesObject && !predicate && !u.says("worth"):
		return verb // "limited the range"
	case u.Is(adjectival) && previous.is(noun) && us.at(i-2).says("the") && next.Is(lexicon.Copula|lexicon.Modal):
		return noun // "the command prompt is"
	case u.Is(adjectival) && (!u.Is(lexicon.Ambiguous) || predicate && !takesObject || us.actsAsAdjective(i)):
		return adjective
	case u.Is(lexicon.FromVADER) && u.tagged("JJ") && predicate:
		u.Class |= lexicon.Adjective
		return adjective
	case u.Is(lexicon.SubjectOpinion|lexicon.NegatedOnly|lexicon.ObjectOpinion) && strings.Contains(u.word, "_"),
		u.Is(lexicon.ObjectOpinion) && (governor.is(edge|joiner|stop) && takesObject || governor.says("i", "we")),
		u.Is(lexicon.SubjectOpinion|lexicon.FunctionVerb) && previous.is(negator) && (!governor.is(copula) || !u.tagged("JJ")),
		u.Is(lexicon.SubjectOpinion) && governor.is(noun) && strings.HasSuffix(u.word, "ed") && !next.tagged("NN"),
		u.Is(lexicon.NegatedOnly) && previous.says("be"),
		u.says("froze", "sucks"):
		return verb
	}
	return 0
}

// actsAsAdjective reports whether a word such as "light" or "clean" at i is an adjective here.
func (us units) actsAsAdjective(i int) bool {
	u, previous, next := &us[i], us.at(i-1), us.at(i+1)
	switch {
	case previous.is(noun|determiner) && next.Is(lexicon.Copula):
		return false
	case u.tagged("JJ"), previous.says("very", "too", "so", "super"), previous.is(and|comma) && us.at(i-2).is(adjective):
		return true
	}
	leads := previous.says("a", "an") || previous.is(boundary)
	return leads && (next.tagged("NN") || next.tagged("JJ") || next.says("and", ",")) && !u.says("light", "top")
}

// contentKind returns the kind that the tag gives, corrected for the tagger's usual errors.
func (us units) contentKind(i int) kind {
	u, previous, next := &us[i], us.at(i-1), us.at(i+1)
	inPhrase := previous.says("the", "a", "an", "my", "their", "its", "your", "our") || previous.is(possessive) ||
		previous.says("overall") && us.at(i-2).is(determiner) ||
		previous.is(adjective) && !us.at(us.before(i, adjective|modifier)).is(copula|noun)
	nounFollows := next.tagged("NN") && !next.Is(adjectival)
	switch {
	case u.Is(lexicon.PropertyVerb) && !inPhrase && !next.tagged("NN") && us.describesManner(i):
		return verb
	case u.tagged("NN") && !inPhrase && us.actsAsVerb(i):
		return verb
	case u.tagged("NN"), u.Class == 0 && u.tag != "VBN" && next.says("is", "was") && (previous.is(edge) && u.tagged("RB") || inPhrase && u.tagged("VB")):
		return noun // "assembly was", "the red LED is"
	case u.tagged("VB"):
		participle := u.tag == "VBG" || u.tag == "VBN" || u.tag == "VBD"
		switch {
		case inPhrase && participle && nounFollows:
			return adjective
		case inPhrase && u.tag != "VBN" && u.tag != "VBD":
			return noun
		case (next.says("is", "was", "are", "were") || next.says("here") && us.at(i+2).Is(lexicon.Copula)) && previous.is(noun|boundary) && u.tag != "VBN" && u.tag != "VBD":
			return noun
		case previous.is(noun) && u.tag == "VBG" && next.Is(lexicon.Auxiliary), // "the air conditioning did"
			previous.is(edge) && u.tag == "VB" && u.Class == 0 && next.tag == "VBD", // "check-in took"
			previous.is(noun) && (u.tag == "VB" || u.tag == "VBP") && u.Class == 0 && us.at(us.before(i, noun|adjective)).says("a", "an") && next.says("that", "which"):
			return noun
		case u.tag == "VBN" && nounFollows && previous.is(preposition|boundary):
			return adjective
		}
		return verb
	case u.tagged("JJ"):
		ends := next.tag == "." && next.word != "," || next.is(edge) || next.Is(lexicon.Copula)
		ends = ends || previous.is(determiner) && u.Class == 0 && (next.Is(lexicon.SubjectOpinion|lexicon.Auxiliary) || next.tag == "VBZ" || next.says("on", "of", "in", "with", "that") ||
			next.says("and", "or", "nor") && us.at(i+2).says("the"))
		compound := previous.is(noun) && (next.Is(lexicon.Copula|lexicon.SubjectOpinion) || next.says("i", "we"))
		if (inPhrase && ends || compound) && !u.Is(lexicon.NonClassifying) {
			return noun // "poor manual"
		}
		return adjective
	case u.tagged("RB"), u.tag == "RP":
		return adverb
	}
	switch u.tag {
	case "DT", "PRP$", "PDT", "WP$":
		return determiner
	case "PRP":
		return pronoun
	case "IN":
		return preposition
	case "CD":
		if u.word == "one" {
			return noun
		}
		return number
	case "WRB", "WP":
		return subordinator
	case "FW":
		return noun
	}
	return other
}

// describesManner reports whether the "sounds" or "works" at i is a verb with
// an opinion after it, as in "sounds really good".
func (us units) describesManner(i int) bool {
	j := i + 1
	for us.at(j).Is(lexicon.Degree) && !us.at(j).Is(lexicon.Adverb) {
		j++
	}
	return us.at(j).Is(adjectival|lexicon.Adverb) && (us[i].Is(lexicon.Linking|lexicon.FunctionVerb) || strings.HasSuffix(us[i].word, "s"))
}

// endsInS reports whether word has the ending of a plural, or of a singular verb.
func endsInS(word string) bool { return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") }

// actsAsVerb reports whether the word at i, which the tagger took for a noun, is
// the verb of "the gasket leaks", "the seams rip" or "is sturdy and wipes clean".
func (us units) actsAsVerb(i int) bool {
	u, previous, next := &us[i], us.at(i-1), us.at(i+1)
	described := next.Is(adjectival | lexicon.Adverb)
	if previous.is(edge | joiner) {
		return u.tag == "NNS" && u.Is(lexicon.NounLikeVerb) && (described || next.tag == "IN" && !next.says("of") && !previous.is(edge))
	}
	article, agrees := us.before(i, noun|adjective), endsInS(u.word) != endsInS(previous.word)
	if !previous.is(noun) || !agrees || !us.at(article).says("the", "this", "these") || !us.firstInClause(article) {
		return false
	}
	verbless := !slices.ContainsFunc(us[i+1:], func(u unit) bool { return u.tagged("VB") || u.tag == "MD" }) && !next.says(",", ":", "-", "of") && !next.tagged("NN")
	known := u.Is(lexicon.NounLikeVerb | lexicon.FunctionVerb | lexicon.SubjectOpinion)
	return known && described || verbless && (u.Is(lexicon.SubjectOpinion) || next.Is(lexicon.Adverb) && !next.Is(adjectival))
}
