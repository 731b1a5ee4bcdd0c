package parse

import "github.com/seer-toolkit/seer/internal/text/lexicon"

// nounOpinion records the noun phrase at i if it is a verdict: "a problem with the fan".
func (p *parser) nounOpinion(i int) {
	np := p.units[i].phrase
	head := &np.name[len(np.name)-1]
	if !head.Is(lexicon.Noun) || p.excluded(i) || p.aboutOtherProduct(i) || p.hearsay(i) || np.determiner == "each" || np.determiner == "every" {
		return
	}
	o := opinion{Entry: head.Entry, Words: Words{head.word, head.span}}
	o.negated = np.determiner == "no" || np.determiner == "zero" || np.underNeither || p.negated(i)
	governor, next, qualifier := p.at(p.before(i, modifier)), p.at(i+1), np.name.at(len(np.name)-2)
	had := governor.is(copula) || governor.says("has", "have", "had", "having") || governor.Is(lexicon.PossessionVerb)
	switch {
	case o.Base == "ease":
		if next.says("of") && p.at(i+2).is(nounPhrase) {
			p.ease(o, p.at(i+2).phrase.name)
		}
	case o.Base == "lack":
		if next.says("of") {
			p.lack(o, p.objects(i+1))
		}
	case qualifier.is(noun) && o.Polarity < 0:
		// "It has battery problems", but not "I keep the back issues".
		if (had || o.negated || governor.is(edge) && !next.is(copula)) && !qualifier.Is(lexicon.NonAspect|lexicon.WholeProduct) && isName(qualifier.word) {
			p.record(o, []Reading{reading(np.name[:len(np.name)-1], o.Words)})
		}
	case next.says("of") && p.price(i+2, o) != nil:
		p.record(o, p.price(i+2, o)) // "a waste of money"
	case had && next.is(to) && p.at(i+2).Is(lexicon.ActivityVerb):
		p.recordFor(o, governor.subject, property(p.at(i+2), o.Words)) // "a pain to clean"
	case (next.says("with", "about") || next.says("in") && o.Base != "issue" && o.Base != "pain") && len(p.objects(i+1)) > 0:
		p.recordFor(o, p.objects(i+1), nil)
	case p.copulaAfter(i) > 0 && p.firstInClause(i) && !p.negated(p.copulaAfter(i)):
		p.recordForComplement(o, p.copulaAfter(i))
	case had && len(governor.subject) > 0:
		p.recordFor(o, governor.subject, nil)
	}
}

// hearsay reports whether the noun phrase at i is other people's experience,
// as in "I have seen complaints" and "some people had problems".
func (us units) hearsay(i int) bool {
	governor := us.at(us.before(i, modifier))
	thirdParty := len(governor.subject) > 0 && us[governor.subject[0]].Is(lexicon.ThirdParty)
	return governor.is(verbal) && (thirdParty || governor.says("seen", "read", "saw")) && !us.negated(i)
}

// ease records "ease of use", given the name after its "of".
func (p *parser) ease(o opinion, name units) {
	if name[0].Is(lexicon.ActivityVerb) {
		p.record(o, property(&name[0], o.Words))
	} else {
		p.record(o, []Reading{reading(name, o.Words)})
	}
}

// recordForComplement records o for what follows the copula at i, as in "my one complaint
// is the strap" and "the best thing about it is the price".
func (p *parser) recordForComplement(o opinion, i int) {
	if p.at(i + 1).says("with") {
		i++
	}
	objects := p.objects(i)
	if len(objects) == 0 || !p.units[objects[0]].is(nounPhrase) || p.units[objects[0]].phrase.counted {
		return
	}
	// "The problem is the fan is loud" judges the fan by itself.
	if o.attributive || !p.startsClause(objects[0]) {
		p.recordFor(o, objects, nil)
	}
}
