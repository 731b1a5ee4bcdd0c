package parse

import (
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// verbOpinion records the verb at i, if it evaluates.
func (p *parser) verbOpinion(i int) {
	u, lead := &p.units[i], p.before(i, modifier)
	// An infinitive is a purpose, unless it is "began to leak" or the like.
	if p.at(lead).is(to) && !p.at(p.before(lead, modifier)).says("started", "began", "tend", "tends", "seem", "seems", "have", "continues") {
		return
	}
	passive := (p.at(lead).is(copula) || p.at(lead).says("get", "gets", "got", "getting")) && !strings.HasSuffix(u.word, "ing")
	switch {
	case u.says("try"):
		p.advice(i)
	case u.Is(lexicon.NegatedOnly):
		p.negatedOnlyVerb(i, passive)
	case u.Is(lexicon.ObjectOpinion):
		p.objectOpinionVerb(i, passive)
	case u.Base == "lack" && len(p.objects(i)) > 0:
		p.lack(p.opinionAt(i), p.objects(i))
	case u.Is(lexicon.SubjectOpinion) && (!passive || u.Base != "suck"):
		p.subjectOpinionVerb(i)
	case u.Is(lexicon.FunctionVerb) && len(u.subject) > 0 && !passive && p.negated(i) && !p.qualified(i):
		p.recordForSubject(i) // "does not work"
	}
}

// qualified reports whether what follows the verb at i decides the verdict, as in
// "does not work very well" and "does not hold odors".
func (us units) qualified(i int) bool {
	for i++; us.at(i).is(modifier | adjective | nominal); i++ {
		if us[i].is(adjective) || us[i].Is(lexicon.Adverb) || us[i].is(nounPhrase) && us[i].phrase.class&lexicon.Undesirable != 0 {
			return true
		}
	}
	return false
}

// negatedOnlyVerb records "you cannot beat the price".
func (p *parser) negatedOnlyVerb(i int, passive bool) {
	o, objects := p.opinionAt(i), p.objects(i)
	if passive {
		objects = p.units[i].subject
	} else if p.at(i+1).says("with", "about") {
		objects = p.objects(i + 1)
	}
	if o.negated && len(objects) > 0 {
		p.recordFor(o, objects, nil)
	}
}

// objectOpinionVerb records "I love the tone" and "the tone, which I love".
func (p *parser) objectOpinionVerb(i int, passive bool) {
	subject, objects := p.units[i].subject, p.objects(i)
	if len(subject) == 1 && p.at(p.before(subject[0], relative)).says("what", "thing") {
		last := p.after(i, adverb|adjective) - 1
		if link := p.copulaAfter(p.chainEnd(last)); link > 0 {
			p.recordForComplement(p.opinionAt(i), link) // "What I like about it is the lid."
		}
		return
	}
	if passive {
		objects = subject
	} else if len(objects) == 0 && len(subject) == 1 && !p.at(subject[0]-1).is(comma) && p.at(i+1).is(boundary|copula) {
		if b := p.before(subject[0], relative|comma); p.at(b).is(nounPhrase) {
			objects = []int{b}
		}
	}
	if len(objects) > 0 && !p.statesPreference(i, objects[0]) {
		o := p.opinionAt(i)
		if p.couldNot(i) && slices.ContainsFunc(p.units[i:], func(u unit) bool { return u.says("enough") }) {
			o.negated = false // "I cannot recommend it enough."
		}
		p.recordFor(o, objects, nil)
	}
}

// subjectOpinionVerb records "the hinge broke".
func (p *parser) subjectOpinionVerb(i int) {
	u, objects := &p.units[i], p.objects(i)
	transitive := len(objects) > 0 && p.roleOf(objects[0]) != unrelated && u.Base != "exceed"
	if transitive || len(u.subject) == 0 {
		return
	}
	if (u.Base == "break" || u.Base == "broke") && p.at(i+1).says("in") && !p.at(i+2).is(nounPhrase|number) {
		return // "The leather broke in nicely."
	}
	if u.tag == "VBG" && p.at(p.before(i, modifier)).is(nominal|preposition) {
		return // "It keeps the pick from slipping."
	}
	if np := p.units[u.subject[0]].phrase; np == nil || np.determiner != "our" { // not so "our dryer died"
		p.recordForSubject(i)
	}
}

// recordForSubject records the verb at i as a verdict on its subject. One that names a property
// is a verdict on that: "it stopped working" must count where "it works well" does.
func (p *parser) recordForSubject(i int) {
	u, o := &p.units[i], p.opinionAt(i)
	p.recordFor(o, u.subject, property(u, o.Words))
}

// lack records that the objects are missing, which is praise if they are undesirable.
func (p *parser) lack(o opinion, objects []int) {
	for _, i := range objects {
		o.Polarity = -1
		if np := p.units[i].phrase; np != nil && np.class&lexicon.Undesirable != 0 {
			o.Polarity = 1
		}
		p.recordFor(o, []int{i}, nil)
	}
}

// statesPreference reports whether the verb at i tells of somebody's taste and not of
// the product: "I like heavy picks", "some people hate the color".
func (us units) statesPreference(i, object int) bool {
	subject := us[i].subject
	if len(subject) == 0 {
		return us.at(us.before(i, modifier|auxiliary)).says("some", "many")
	}
	np := us[object].phrase
	generic := np != nil && object > i && np.indefinite() && (us[i].Base != "recommend" || np.determiner != "")
	return generic || us[subject[0]].Is(lexicon.ThirdParty) || us.at(us.before(i, modifier|auxiliary)).says("who")
}

// advice records "try the soup", whose verb is at i.
func (p *parser) advice(i int) {
	o, objects := p.opinionAt(i), p.objects(i)
	lead := p.at(p.before(i, adverb))
	if len(objects) > 0 && p.units[objects[0]].is(nounPhrase) && p.units[objects[0]].phrase.definite() && (lead.is(edge|stop|comma) || lead.says("must", "please")) {
		o.Polarity = 1
		p.recordFor(o, objects, nil)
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
	if next.is(boundary) && (p.at(action).says("on", "in") || p.at(action).is(nominal) && p.at(action-1).Is(lexicon.FunctionVerb|lexicon.NounLikeVerb)) {
		action-- // "goes on smoothly", "fits my phone perfectly"
		o.negated = p.negated(action)
	}
	switch {
	case next.is(verb) && (next.tag == "VBN" || next.tag == "VBD") && !p.at(action).is(pronoun|auxiliary):
		action = i + 1 // "reasonably priced"
	case p.units[i].Is(lexicon.Degree) && next.is(adjective|adverb) && !next.Is(lexicon.Degree), !p.at(action).is(verb):
		return
	}
	v := &p.units[action]
	ofSpeed := o.Base == "easy" || o.Base == "quick" || o.Base == "fast"
	if v.Is(lexicon.SubjectOpinion|lexicon.ObjectOpinion) || ofSpeed && v.Names == "" && !v.Is(lexicon.FunctionVerb|lexicon.NounLikeVerb) {
		return
	}
	alternative := property(v, o.Words)
	if action > i && v.Names == "price" || v.Names == "delivery" && v.Is(lexicon.Linking) {
		p.record(o, alternative) // "the boots arrived quickly" is no verdict on the boots
		return
	}
	if action > i && p.about(v.subject, part) {
		o.Name, o.Span.End = o.Name+"_"+v.word, v.span.End
	}
	p.recordFor(o, v.subject, alternative)
	p.shareWithVerbs(o, action)
}
