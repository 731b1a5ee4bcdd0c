package parse

import (
	"github.com/seer-toolkit/seer/aspects/lexicon"
)

// attribute records the adjectives within the noun phrase at i: "great tone".
func (p *parser) attribute(i int) {
	np := p.units[i].phrase
	if len(np.opinions) == 0 || np.foreign || p.excluded(i) || p.ofAnother(i) {
		return
	}
	governor := p.at(p.before(i, modifier))
	complement := governor.is(copula) && !p.startsClause(i) && len(governor.subject) > 0
	for _, o := range np.opinions {
		if !o.negated && p.negated(i) && !p.startsClause(i) {
			o.negated = !o.Is(lexicon.Comparative) || !p.couldNot(i)
		}
		if o.Is(lexicon.Feeling) {
			continue
		}
		first, role := &np.name[0], p.roleOf(i)
		switch {
		case len(np.name) > 1 && first.Is(lexicon.Property) && first.says("sounding", "looking", "tasting", "feeling", "fitting"):
			p.record(o, property(first, o.Words))
		case len(np.name) > 1 && first.says("quality", "size", "value"):
			p.record(o, []Reading{reading(np.name[:1], o.Words)})
		case role == product && p.at(p.after(p.chainEnd(i), modifier)).is(copula) && p.opens(i):
			// "The best thing about it is the price."
			if objects := p.objects(p.after(p.chainEnd(i), modifier)); len(objects) > 0 {
				p.judge(o, objects, nil)
			}
		case role == product && complement:
			p.judge(o, governor.subject, nil)
		case role == product:
			p.record(o, nil)
		case role == unrelated:
		case complement && p.about(governor.subject, part):
			p.judge(o, governor.subject, []Reading{reading(np.name, o.Words)})
		default:
			p.record(o, []Reading{reading(np.name, o.Words)})
			if others := p.objects(i - 1); len(others) > 1 && !p.at(i+1).is(preposition) {
				p.shareAttribute(o, others[1:])
			}
		}
	}
}

// shareAttribute gives o to the bare nouns that go on from its own: "great tone and finish".
func (p *parser) shareAttribute(o opinion, others []int) {
	for _, i := range others {
		if p.units[i].phrase.determiner != "" {
			return
		}
		if p.roleOf(i) == part {
			p.judge(o, []int{i}, nil)
		}
	}
}

// predicate records the adjective at i, which stands before no noun.
func (p *parser) predicate(i int) {
	u, o := &p.units[i], p.opinionAt(i)
	if u.Is(lexicon.Feeling) {
		p.feeling(o, i)
		return
	}
	targets, link, ok := p.bearers(i)
	if !ok {
		return
	}
	var alternative []Reading
	next, object := p.at(i+1), p.at(i+2)
	switch {
	case next.is(to) && object.is(verb|nounPhrase) && u.says("easy", "easier", "simple", "simpler", "hard", "harder", "difficult", "tricky", "impossible", "quick", "tough"):
		if u.Is(lexicon.Relative) {
			o.Class, o.Polarity = o.Class&^lexicon.Relative, -1
		}
		action := object
		if object.is(nounPhrase) {
			action = &object.phrase.name[0]
		}
		if action.Is(lexicon.Handling) {
			alternative = property(action, o.Words)
		}
		if len(alternative) == 0 && !p.about(targets, part, named) {
			return
		}
		o.Name, o.Span.End = o.Name+"_to_"+action.word, action.span.End
	case next.is(to) && object.is(verb|auxiliary|copula) && !p.about(targets, part, named):
		return // "It is nice to have a spare."
	case u.says("worth", "well_worth") && next.is(nounPhrase) && next.says("price", "money", "cost"):
		alternative = []Reading{reading(next.phrase.name, o.Words)}
	case next.says("for", "at") && object.is(nounPhrase) && object.says("price", "money"):
		alternative = []Reading{reading(object.phrase.name, o.Words)}
	case next.says("in", "with", "on") && object.is(nounPhrase) && p.roleOf(i+2) == part && !link.Is(lexicon.Property):
		alternative = []Reading{reading(object.phrase.name, o.Words)}
	}
	if link.is(verb) && link.Is(lexicon.Property) {
		alternative = property(link, o.Words)
	}
	p.judge(o, targets, alternative)
}

// bearers returns what the adjective at i is said of, and the verb that says it.
func (us units) bearers(i int) (targets []int, link *unit, ok bool) {
	b := us.before(i, modifier|determiner|adjective)
	if us.at(b).says("of", "among") { // "one of the best"
		b = us.before(b, modifier|nounPhrase)
	}
	link = us.at(b)
	switch {
	case link.is(copula), link.is(verb) && (link.Is(lexicon.Linking|lexicon.Property) || link.tag == "VBN"):
		return link.subject, link, true
	case link.is(nominal):
		// "Service slow", "I found the neck rough".
		start := us.chainStart(b)
		judged := us.at(start-1).says("find", "found", "make", "makes", "made", "making", "keep", "keeps")
		return []int{start}, link, (us.opens(start) || judged) && !us.at(i-1).is(determiner)
	case link.is(joiner | stop):
		b = us.before(b, joiner|stop|modifier|adjective)
		if us.at(b).is(nounPhrase) && (len(link.subject) == 0 && len(us[b].phrase.opinions) == 0 || !us.about(link.subject, product, named, part) && len(link.subject) > 0 && !link.is(and)) {
			return []int{us.chainStart(b)}, link, true // "The screen: dim."
		}
		return link.subject, us.at(b), !us.at(i - 1).is(determiner)
	case link.is(edge):
		return nil, link, true
	case link.says("how") && us.at(i+1).is(nominal):
		return []int{i + 1}, link, true
	}
	return nil, link, false
}

// feeling records "happy with the tone".
func (p *parser) feeling(o opinion, i int) {
	if next := p.after(i, adverb); p.at(next).says("with", "by", "in", "about", "at", "of") {
		if objects := p.objects(next); len(objects) > 0 {
			p.judge(o, objects, nil)
		}
	}
}
