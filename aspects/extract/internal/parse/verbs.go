package parse

import (
	"strings"

	"github.com/seer-toolkit/seer/aspects/lexicon"
)

// verbOpinion records the verb at i, if it evaluates.
func (p *parser) verbOpinion(i int) {
	u := &p.units[i]
	if u.says("try") {
		p.advice(i)
	}
	if !u.Is(lexicon.Liking | lexicon.Behaviour | lexicon.Duty | lexicon.Rivalry) {
		return
	}
	o, objects := p.opinionAt(i), p.objects(i)
	previous := p.at(p.before(i, modifier))
	passive := previous.is(copula) && !strings.HasSuffix(u.word, "ing")
	switch {
	case previous.is(to) && !p.at(p.before(i-1, modifier)).says("started", "began", "tend", "tends", "seem", "seems", "have", "continues"):
	case u.Is(lexicon.Rivalry):
		if p.at(i+1).says("with", "about") {
			objects = p.objects(i + 1)
		}
		if passive {
			objects = u.subject
		}
		if o.negated && len(objects) > 0 {
			o.Polarity = -1
			p.judge(o, objects, nil)
		}
	case u.Is(lexicon.Liking):
		switch {
		case passive:
			objects = u.subject
		case len(objects) == 0 && len(u.subject) == 1:
			// "the tone, which I love"
			if b := p.before(u.subject[0], relative|comma); p.at(b).is(nounPhrase) && !p.at(u.subject[0]-1).is(comma) && p.at(i+1).is(boundary|copula) {
				objects = []int{b}
			}
		}
		if len(objects) > 0 && !p.isTaste(i, objects[0]) {
			p.judge(o, objects, nil)
		}
	case o.Base == "lack" && len(objects) > 0:
		p.judge(o, objects, nil)
	case u.Is(lexicon.Behaviour):
		transitive := len(objects) > 0 && p.roleOf(objects[0]) != unrelated && o.Base != "exceed"
		if !transitive && len(u.subject) > 0 && !(p.at(i+1).says("in") && o.Base == "break") {
			p.judge(o, u.subject, nil)
		}
	case o.negated && len(u.subject) > 0 && !p.at(p.after(i, negator)).is(adverb|adjective):
		p.judge(o, u.subject, nil)
	}
}

// isTaste reports whether the verb at i tells of somebody's taste and not of
// the product: "I like heavy picks", "some people hate the color".
func (us units) isTaste(i, object int) bool {
	subject := us[i].subject
	if len(subject) == 0 {
		return false
	}
	np := us[object].phrase
	generic := np != nil && object > i && (np.determiner == "" && np.plural() || np.determiner == "a") && us[i].Base != "recommend"
	return generic || us[subject[0]].says("people", "folk", "other")
}

// advice records "try the soup", whose verb is at i.
func (p *parser) advice(i int) {
	o, objects := p.opinionAt(i), p.objects(i)
	lead := p.at(p.before(i, adverb))
	if len(objects) > 0 && p.units[objects[0]].is(nounPhrase) && p.units[objects[0]].phrase.definite() && (lead.is(edge|stop|comma) || lead.says("must", "please")) {
		o.Polarity = 1
		p.judge(o, objects, nil)
	}
}

// manner records the adverb at i, which says how something is done: "works well".
func (p *parser) manner(i int) {
	o := p.opinionAt(i)
	action := p.before(i, modifier)
	if p.at(action).is(and) && p.at(action-1).is(adverb) {
		action = p.before(action, modifier)
	}
	next := p.at(i + 1)
	switch {
	case next.is(verb) && (next.tag == "VBN" || next.tag == "VBD") && !p.at(action).is(pronoun|auxiliary):
		action = i + 1 // "reasonably priced"
	case p.units[i].Is(lexicon.Degree) && next.is(adjective|adverb), !p.at(action).is(verb):
		return
	}
	v := &p.units[action]
	hasty := o.Base == "easy" || o.Base == "quick" || o.Base == "fast"
	if v.Is(lexicon.Behaviour|lexicon.Liking) || hasty && v.Names == "" {
		return
	}
	alternative := property(v, o.Words)
	if action > i && v.Names == "price" {
		p.record(o, alternative)
		return
	}
	if action > i && p.about(v.subject, part) {
		o.Name, o.Span.End = o.Name+"_"+v.word, v.span.End
	}
	p.judge(o, v.subject, alternative)
}

// nounOpinion records the noun phrase at i if it is a verdict: "a problem with the fan".
func (p *parser) nounOpinion(i int) {
	np := p.units[i].phrase
	head := &np.name[len(np.name)-1]
	if !head.Is(lexicon.Noun) || p.excluded(i) || p.ofAnother(i) {
		return
	}
	o := opinion{Entry: head.Entry, Words: Words{head.word, head.span}}
	o.negated = np.determiner == "no" || np.determiner == "zero" || p.negated(i)
	governor, next := p.at(p.before(i, modifier)), p.at(i+1)
	switch {
	case o.Base == "ease":
		if next.says("of") && p.at(i+2).is(nounPhrase) {
			p.record(o, []Reading{reading(p.at(i+2).phrase.name, o.Words)})
		}
	case len(np.name) > 1 && np.name[len(np.name)-2].is(noun) && o.Polarity < 0:
		// "battery problems"
		if modifier := np.name[len(np.name)-2]; !modifier.Is(lexicon.Irrelevant|lexicon.Whole) && isName(modifier.word) {
			p.record(o, []Reading{reading(np.name[:len(np.name)-1], o.Words)})
		}
	case next.says("with", "about", "in") && len(p.objects(i+1)) > 0, next.says("of") && o.Base == "lack" && len(p.objects(i+1)) > 0:
		p.judge(o, p.objects(i+1), nil)
	case next.is(copula) && p.opens(i):
		// "My one complaint is the strap."
		if p.at(i + 2).says("with") {
			i++
		}
		if objects := p.objects(i + 1); len(objects) > 0 && !p.startsClause(objects[0]) {
			p.judge(o, objects, nil)
		}
	case (governor.is(copula) || governor.says("has", "have", "had", "having") || governor.Is(lexicon.Giving)) && len(governor.subject) > 0:
		p.judge(o, governor.subject, nil)
	}
}
