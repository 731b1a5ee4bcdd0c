package parse

import (
	"slices"

	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// A complaint in a positive review is often about something else: a former product, a
// competitor's, or the problem that the product solved. So is praise in a negative review.
// The rules here rate how certain it is that an opinion is about the reviewed product.

// trackTopic notes whether unit i changes the topic to another product, or back.
func (p *parser) trackTopic(i int) {
	switch u := &p.units[i]; {
	case u.is(nounPhrase) && u.phrase.proximal():
		if u.phrase.determiner == "this" || u.phrase.plural() { // in "these work" the noun is a verb
			p.nouns.AfterThis = append(p.nouns.AfterThis, u.phrase.head)
		}
		p.onOtherProduct, p.onFormerProduct = false, false
	case u.is(nounPhrase) && u.phrase.otherProduct && u.phrase.class&lexicon.NonAspect == 0 && !p.excluded(i):
		p.onOtherProduct = true
		p.onFormerProduct = p.onFormerProduct || p.firstInClause(i) && (u.phrase.determiner == "my" || u.phrase.determiner == "our")
	case u.says("previously"):
		p.onOtherProduct, p.onFormerProduct = true, true
	case u.is(contrast) || u.says("this", "these"):
		p.onOtherProduct, p.onFormerProduct = false, false
	}
}

// certainty rates o, which is at p.current.
func (p *parser) certainty(o opinion, readings []Reading) Certainty {
	switch {
	case p.flat.hasComplaintCue():
		return Sure
	case p.doubtful(o, readings):
		return Doubtful
	case p.explicit(p.current):
		return Sure
	}
	return Likely
}

// explicit reports whether the opinion at i has the usual wording of a complaint about the
// product itself: "a bit stiff", "too stiff", "Flimsy lid.", "but the lid broke", or
// in the present tense "the lid is loose".
func (us units) explicit(i int) bool {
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

// doubtful reports whether o, which is at p.current, is in a context where it is
// often about something else, or no verdict at all.
func (p *parser) doubtful(o opinion, readings []Reading) bool {
	i := p.current
	return o.Is(lexicon.Comparative) || hasOnlyPrior(o, readings) || p.presupposed(i, o) || p.hasGenericSubject(i) ||
		p.hypothetical(i) || p.inNarrative(i) || p.afterOtherProduct(o) || p.beforeThisOne(i) || p.deniesHighPraise(i, o)
}

// hasComplaintCue reports whether the words have "my one gripe", "the only problem" or the like.
func (us units) hasComplaintCue() bool {
	for i := range us {
		if us[i].Is(lexicon.ComplaintCue) || us[i].says("only") && us.at(i+1).says("thing", "problem", "issue") {
			return true
		}
	}
	return false
}

// hasOnlyPrior reports whether o is a relative adjective, said of nothing for which
// its sign is known: "the pick is stiff" may be mere description.
func hasOnlyPrior(o opinion, readings []Reading) bool {
	return o.Is(lexicon.Relative) && tablePolarity(o, readings) == 0
}

// tablePolarity returns the sign that the lexicon's table gives o in its first reading, or 0.
func tablePolarity(o opinion, readings []Reading) int8 {
	if len(readings) == 0 {
		return 0
	}
	forms := readings[0].Aspect
	return lexicon.PairPolarity(o.Base, forms[len(forms)-1].Name)
}

// comparesOtherProduct reports whether the opinion at i is of something that is
// compared with the product: "not as smooth as this one", "better on the older model".
func (us units) comparesOtherProduct(i int) bool {
	other := us.at(i + 2)
	if us[i].Is(lexicon.Comparative) && us.at(i+1).says("on", "in") && other.is(nounPhrase) && other.phrase.otherProduct {
		return true
	}
	return us.at(i+1).says("than", "as") && (other.says("this", "these") || other.is(nounPhrase) && other.phrase.proximal()) && !us.startsClause(i+2)
}

// deniesHighPraise reports whether o, which is at i, only denies the highest
// praise: "not flawless", "good but not great".
func (us units) deniesHighPraise(i int, o opinion) bool {
	link := us.before(i, modifier)
	praised := us.at(us.before(link, joiner))
	return o.negated && (o.Is(lexicon.HighPraise) || o.Base == "great" && us.at(link).is(joiner) && praised.is(adjective) && praised.Polarity >= 0)
}

// presupposed reports whether o is an adjective before a noun that is neither what
// the product has or is, nor a remark by itself: "it cures the boxy sound".
func (us units) presupposed(i int, o opinion) bool {
	if !us[i].is(nounPhrase) || !o.Is(adjectival) {
		return false
	}
	governor := us.at(us.before(i, modifier))
	if governor.is(copula) || governor.says("has", "have") {
		return !us.about(governor.subject, product, named, part)
	}
	return !governor.is(boundary) || len(us[i].subject) > 0 || !us.at(i+1).is(boundary)
}

// hasGenericSubject reports whether the subject of unit i may be things in general, or the
// reviewer's own: "mic stands are a hassle", "my desk wobbles".
func (us units) hasGenericSubject(i int) bool {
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

// hypothetical reports whether the clause of unit i tells what may happen, or when:
// "the pick will slip", "where the light is poor".
func (us units) hypothetical(i int) bool {
	for j := i - 1; !us.at(j).is(edge | stop | joiner); j-- {
		if us[j].says("when", "whenever", "where", "until", "once", "may", "might", "being") || us[j].says("will", "'ll", "can") && !us.at(j+1).is(negator) {
			return true
		}
	}
	return false
}

// inNarrative reports whether unit i comes after a clause about what the reviewer did,
// with no "but" or "I think" to say that a verdict follows.
func (us units) inNarrative(i int) bool {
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

// afterOtherProduct reports whether a name that the title lacks, a "those" or an "I have tried"
// comes before the end of o's clause, with no "this" after it.
func (p *parser) afterOtherProduct(o opinion) (after bool) {
	for j := range p.flat {
		switch u := &p.flat[j]; {
		case u.span.Start > o.Span.Start && u.is(boundary):
			return after
		case u.says("this", "these"):
			after = false
		case u.says("those"), u.is(noun) && u.capital && !slices.Contains(p.title, english.Singular(u.word)) && !p.flat.at(p.flat.before(j, noun|adjective|number)).says("this", "these"),
			u.says("had", "tried", "used", "owned", "seen", "been") && p.flat.at(p.flat.before(j, modifier)).says("'ve", "ive", "have", "had"):
			after = true
		}
	}
	return after
}

// beforeThisOne reports whether the sentence goes on to contrast the product with
// what unit i is about: "the cord was loose, but this one is snug".
func (us units) beforeThisOne(i int) bool {
	if us.about(us[i].subject, product, named) {
		return false
	}
	for j := i + 1; j < len(us); j++ {
		u := &us[j]
		if us.firstInClause(j) && (u.says("these") || u.is(nounPhrase) && u.phrase.proximal()) {
			return true
		}
	}
	return false
}
