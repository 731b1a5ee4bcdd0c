package parse

import (
	"slices"

	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Reviewers who are pleased complain mostly of other things: what they had
// before, what rivals sell, and the trouble that the product cured. Those who are
// displeased praise such things. The rules here tell where a sentence is about
// one of them, and where it may be.

// follow notes whether the unit at i turns to another product, or back.
func (p *parser) follow(i int) {
	switch u := &p.units[i]; {
	case u.is(nounPhrase) && u.phrase.determiner == "this":
		p.nouns.AfterThis = append(p.nouns.AfterThis, u.phrase.head)
		p.elsewhere, p.reminiscing = false, false
	case u.is(nounPhrase) && u.phrase.foreign && u.phrase.class&lexicon.Irrelevant == 0 && !p.excluded(i):
		p.elsewhere = true
		p.reminiscing = p.reminiscing || p.opens(i) && (u.phrase.determiner == "my" || u.phrase.determiner == "our")
	case u.says("previously"):
		p.elsewhere, p.reminiscing = true, true
	case u.is(contrast) || u.says("this", "these") || u.is(nounPhrase) && u.phrase.determiner == "these":
		p.elsewhere, p.reminiscing = false, false
	}
}

// certainty rates o, which is at p.place.
func (p *parser) certainty(o opinion, readings []Reading) Certainty {
	switch {
	case p.flat.announcesComplaint():
		return Sure
	case p.doubtful(o, readings):
		return Doubtful
	case p.stated(p.place):
		return Sure
	}
	return Likely
}

// stated reports whether the opinion at i is worded as reservations about a
// product are: "a bit stiff", "too stiff", "Flimsy lid.", "but the lid broke", or
// in the present tense "the lid is loose".
func (us units) stated(i int) bool {
	if us.at(i-1).Is(lexicon.Hedge) || us.at(i-1).says("too") {
		return true
	}
	if len(us[i].subject) == 0 {
		return us[i].is(nounPhrase)
	}
	first, link := us[i].subject[0], us.at(us.before(i, modifier|adjective|joiner))
	present := us[i].is(adjective) && (link.is(copula) || link.Is(lexicon.Linking)) && (link.tag == "VBZ" || link.tag == "VBP")
	return us.at(us.before(first, comma)).is(contrast) || present && us[first].is(nounPhrase) && us[first].phrase.definite()
}

// doubtful reports whether o, which is at p.place, stands where a verdict that
// goes against the reviewer's mood is as likely to be about something else, or to
// be none, as to be about the product.
func (p *parser) doubtful(o opinion, readings []Reading) bool {
	i := p.place
	return o.Is(lexicon.Comparative) || onlyLeans(o, readings) || p.inPassing(i, o) || p.ofAKind(i) ||
		p.supposed(i) || p.narrated(i) || p.afterRival(o) || p.beforeThisOne(i) || p.shortOfPerfect(i, o)
}

// announcesComplaint reports whether the words have "my one gripe", "the only problem" or the like.
func (us units) announcesComplaint() bool {
	for i := range us {
		if us[i].Is(lexicon.Grievance) || us[i].says("only") && us.at(i+1).says("thing", "problem", "issue") {
			return true
		}
	}
	return false
}

// onlyLeans reports whether o is a relative adjective, said of nothing for which
// its sign is known: "the pick is stiff" may be mere description.
func onlyLeans(o opinion, readings []Reading) bool {
	return o.Is(lexicon.Relative) && knownEffect(o, readings) == 0
}

// knownEffect returns the sign that the lexicon's table gives o in its first reading, or 0.
func knownEffect(o opinion, readings []Reading) int8 {
	if len(readings) == 0 {
		return 0
	}
	forms := readings[0].Aspect
	return lexicon.PairPolarity(o.Base, forms[len(forms)-1].Name)
}

// measuredByThis reports whether the opinion at i is of something that is
// compared with the product: "not as smooth as this one", "better on the older model".
func (us units) measuredByThis(i int) bool {
	other := us.at(i + 2)
	if us[i].Is(lexicon.Comparative) && us.at(i+1).says("on", "in") && other.is(nounPhrase) && other.phrase.foreign {
		return true
	}
	return us.at(i+1).says("than", "as") && (other.says("this", "these") || other.is(nounPhrase) && other.phrase.near()) && !us.startsClause(i+2)
}

// shortOfPerfect reports whether o, which is at i, only denies the highest
// praise: "not flawless", "good but not great".
func (us units) shortOfPerfect(i int, o opinion) bool {
	link := us.before(i, modifier)
	praised := us.at(us.before(link, joiner))
	return o.negated && (o.Is(lexicon.Acclaim) || o.Base == "great" && us.at(link).is(joiner) && praised.is(adjective) && praised.Polarity >= 0)
}

// inPassing reports whether o is an adjective before a noun that is neither what
// the product has or is, nor a remark by itself: "it cures the boxy sound".
func (us units) inPassing(i int, o opinion) bool {
	if !us[i].is(nounPhrase) || !o.Is(adjectival) {
		return false
	}
	governor := us.at(us.before(i, modifier))
	if governor.is(copula) || governor.says("has", "have") {
		return !us.about(governor.subject, product, named, part)
	}
	return !governor.is(boundary) || len(us[i].subject) > 0 || !us.at(i+1).is(boundary)
}

// ofAKind reports whether the subject of unit i may be things in general, or the
// reviewer's own: "mic stands are a hassle", "my desk wobbles".
func (us units) ofAKind(i int) bool {
	if len(us[i].subject) == 0 {
		return false
	}
	first := us.antecedent(us[i].subject[0]) // the first of a list has its article
	u, owner := &us[first], us.at(first+2)
	if !u.is(nounPhrase) {
		return u.says("you")
	}
	owned := us.at(first+1).says("on", "of", "in") && owner.is(nounPhrase) && owner.phrase.determiner == "my"
	return owned || u.phrase.indefinite() || slices.Contains([]string{"some", "my", "your"}, u.phrase.determiner)
}

// supposed reports whether the clause of unit i tells what may happen, or when:
// "the pick will slip", "where the light is poor".
func (us units) supposed(i int) bool {
	for j := i - 1; !us.at(j).is(edge | stop | joiner); j-- {
		if us[j].says("when", "whenever", "where", "until", "once", "may", "might", "being") || us[j].says("will", "'ll", "can") && !us.at(j+1).is(negator) {
			return true
		}
	}
	return false
}

// narrated reports whether unit i comes late in a tale of the reviewer's doings,
// with no "but" or "I think" to say that a verdict follows.
func (us units) narrated(i int) bool {
	if len(us[i].subject) == 0 || us.personal(us[i].subject) || us.about(us[i].subject, product, named) {
		return false
	}
	for j := us[i].subject[0] - 1; !us.at(j).is(edge | contrast); j-- {
		if us[j].says("i") {
			return !us.at(us.after(j, modifier|auxiliary)).says("think", "feel", "find", "found", "say", "noticed")
		}
	}
	return false
}

// afterRival reports whether a name, a "those" or an "I have tried" comes before
// the end of o's clause, with no "this" after it.
func (p *parser) afterRival(o opinion) (after bool) {
	for j := range p.flat {
		switch u := &p.flat[j]; {
		case u.span.Start > o.Span.Start && u.is(boundary):
			return after
		case u.says("this", "these"):
			after = false
		case u.says("those"), u.is(noun) && u.capital && !p.flat.at(p.flat.before(j, noun|adjective|number)).says("this", "these"),
			u.says("had", "tried", "used", "owned", "seen", "been") && p.flat.at(p.flat.before(j, modifier)).says("'ve", "ive", "have", "had"):
			after = true
		}
	}
	return after
}

// beforeThisOne reports whether the sentence goes on to set the product against
// what unit i is about: "the cord was loose, but this one is snug".
func (us units) beforeThisOne(i int) bool {
	if us.about(us[i].subject, product, named) {
		return false
	}
	for j := i + 1; j < len(us); j++ {
		u := &us[j]
		if us.opens(j) && (u.says("these") || u.is(nounPhrase) && u.phrase.near()) {
			return true
		}
	}
	return false
}
