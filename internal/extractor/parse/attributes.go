package parse

import (
	"strings"

	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// attribute records the adjectives within the noun phrase at i: "great tone".
func (p *parser) attribute(i int) {
	np := p.units[i].phrase
	if len(np.opinions) == 0 || np.otherProduct || p.excluded(i) || p.aboutOtherProduct(i) {
		return
	}
	for _, o := range np.opinions {
		o.negated = o.negated || np.determiner == "no" || np.underNeither
		if !o.negated && !p.startsClause(i) && !p.at(i-1).is(nounPhrase) {
			if p.objectOfNegatedVerb(i) {
				return // "It does not replace a good amp."
			}
			o.negated = p.negated(i) && (!o.Is(lexicon.Comparative) || !p.couldNot(i))
		}
		if o.Is(lexicon.Comparative) && o.negated {
			continue // "There is no better cable" is no complaint.
		}
		if governor := p.at(i - 1); governor.says("has", "have") && p.about(governor.subject, product, named) {
			o.attributive = false // "It has a big screen" says that its screen is big.
		}
		if !o.Is(lexicon.Emotion) && p.asserts(i, o) {
			p.attach(i, o)
		}
	}
}

// objectOfNegatedVerb reports whether unit i is the object of a negated verb whose
// negation does not carry over to it.
func (us units) objectOfNegatedVerb(i int) bool {
	v := us.before(i, adverb)
	carries := us.at(v).Is(lexicon.Linking|lexicon.PossessionVerb|lexicon.NegatedOnly) && len(us[v].subject) > 0 // not so in "Don't add too much water."
	return us.at(v).is(verb) && !carries && us.negated(v)
}

// asserts reports whether the adjective o of the noun phrase at i gives a
// verdict, as in "it has a flimsy clip", and does not just pick something out,
// as in "it copes with a noisy room" or "a good cloth is a must".
func (us units) asserts(i int, o opinion) bool {
	np := us[i].phrase
	definite := np.definite()
	switch {
	case np.determiner == "my" || np.determiner == "our":
		return strings.HasPrefix(o.Name, "favo") || np.determiner == "our"
	case np.determiner == "your" || np.determiner == "any" || np.determiner == "those":
		return false
	case !definite && us.firstInClause(i) && us.at(us.after(i, modifier)).is(copula|auxiliary):
		return false
	}
	first := i // of a list
	for us.at(first-1).is(and|comma) && us.at(us.before(first, and|comma)).is(nounPhrase) {
		first = us.before(first, and|comma)
	}
	governor := us.at(us.before(first, modifier))
	personal := us.personal(governor.subject)
	if personal && !definite && governor.says("have", "own", "use", "play", "'ve") && !us.negated(first) {
		return false // "I have a nice guitar."
	}
	if o.Polarity >= 0 && !o.Is(lexicon.Comparative) {
		return definite || !us.nonSpecific(first)
	}
	switch {
	case definite:
		return !o.Is(lexicon.Comparative) && np.determiner != "his" && np.determiner != "her"
	case governor.is(boundary | copula):
		existential := o.Is(lexicon.Comparative) && len(governor.subject) > 0 && us[governor.subject[0]].says("there")
		return !existential && !us.startsClause(first)
	case governor.is(preposition):
		return governor.says("with", "by", "despite") && !personal
	case personal:
		return governor.says("had", "got", "received")
	}
	return governor.is(auxiliary) || governor.Is(lexicon.PossessionVerb) && !us.nonSpecific(first)
}

// nonSpecific reports whether the indefinite noun phrase at i means any thing of its
// kind: "plug it into a good amp", "buy a sturdy cord", "I like soft pillows".
func (us units) nonSpecific(i int) bool {
	np, g := us[i].phrase, us.before(i, modifier)
	governor, lead := us.at(g), us.at(us.before(g, adverb))
	if !np.indefinite() || us.price(i, opinion{}) != nil {
		return false
	}
	if governor.is(preposition | to) {
		describes := lead.Is(lexicon.Linking|lexicon.PossessionVerb|lexicon.Copula) || lead.tag == "VBN" // "comes in a nice box"
		return !governor.says("with", "of", "at", "by", "like") && !describes && !us.startsClause(i)
	}
	advised := governor.says("get", "find", "use", "try") && (lead.is(to|edge|stop) || lead.is(joiner) && len(governor.subject) == 0)
	return governor.is(verb) && (governor.Is(lexicon.ObjectOpinion) || advised || governor.says("buy", "purchase", "choose", "prefer"))
}

// attach records o, an adjective of the noun phrase at i, for what it is about.
func (p *parser) attach(i int, o opinion) {
	np, role := p.units[i].phrase, p.roleOf(i)
	first, last := &np.name[0], p.chainEnd(i)
	governor := p.at(p.before(i, modifier))
	complement := governor.is(copula) && !p.startsClause(i) && len(governor.subject) > 0
	price := p.forPrice(i+1, o)
	switch {
	case first.Is(lexicon.Linking) && first.Names != "" && strings.HasSuffix(first.word, "ing"):
		p.record(o, property(first, o.Words)) // "great sounding strings"
	case len(np.name) > 1 && first.says("quality", "size", "value"):
		p.record(o, []Reading{reading(np.name[:1], o.Words)})
	case role == product && p.firstInClause(i) && p.copulaAfter(last) > 0:
		p.recordForComplement(o, p.copulaAfter(last))
	case role == product && complement:
		p.recordFor(o, governor.subject, price)
	case role == product:
		p.record(o, price)
	case role == unrelated:
	case complement && !np.definite() && p.about(governor.subject, part):
		own := []Reading{reading(np.name, o.Words)}
		if known := lexicon.PairPolarity(o.Base, np.head); known != 0 && o.Is(lexicon.Relative) && o.Span.End+1 == first.span.Start && len(np.name) == 1 {
			o.fixPolarity(known) // "The case is cheap plastic."
			o.Name, o.Span.End = o.Name+"_"+first.word, first.span.End
		}
		p.recordFor(o, governor.subject, own)
	default:
		p.record(o, append([]Reading{reading(np.name, o.Words)}, price...))
		if last == i {
			p.shareWithNouns(o, i)
		}
	}
}

// copulaAfter returns the place of the copula whose subject ends at i, or 0.
func (us units) copulaAfter(i int) int {
	if next := us.after(i, modifier|auxiliary); us.at(next).is(copula) {
		return next
	}
	return 0
}

// shareWithNouns gives o to the bare nouns that go on from its own: "great tone and finish".
func (p *parser) shareWithNouns(o opinion, first int) {
	list := p.list(first)
	if !p.at(list[len(list)-1] - 1).is(and) {
		return // "great price, works, no problems" is no list
	}
	for _, i := range list[1:] {
		if p.units[i].phrase.determiner != "" || p.at(i+1).says("of") || p.at(p.after(i, adverb)).is(adjective) {
			return
		}
		if p.roleOf(i) == part {
			p.recordFor(o, []int{i}, nil)
		}
	}
}

// forPrice returns the reading of "good for the price", if "for" is at i.
func (us units) forPrice(i int, o opinion) []Reading {
	if np := us.at(i + 1).phrase; !us.at(i).says("for", "at") || np != nil && len(np.opinions) > 0 { // "for a low price" has its own opinion
		return nil
	}
	return us.price(i+1, o)
}

// price returns the reading in which o is about the price, if unit i names that.
func (us units) price(i int, o opinion) []Reading {
	u := us.at(i)
	if !u.is(nounPhrase) || !u.says("price", "money", "cost", "penny") {
		return nil
	}
	return []Reading{{Aspect: []Words{{"price", u.phrase.name[len(u.phrase.name)-1].span}}, Opinion: o.Words}}
}
