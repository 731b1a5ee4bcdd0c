package parse

import (
	"strings"

	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// predicate records the adjective at i, which stands before no noun.
func (p *parser) predicate(i int) {
	u, o := &p.units[i], p.opinionAt(i)
	if u.Is(lexicon.Emotion) {
		p.emotion(o, i)
		return
	}
	if b := p.before(i, adverb); p.at(b).says("nothing", "anything") && p.at(i+1).says("with", "about") {
		// "Nothing wrong with the lid", "I cannot say anything bad about the lid".
		if objects := p.objects(i + 1); o.Is(lexicon.Adjective) && len(objects) > 0 && (o.negated || p.negated(b)) {
			o.negated = true
			p.recordFor(o, objects, nil)
		}
		return
	}
	targets, link, ok := p.predicateTargets(i)
	if !ok || !o.Is(adjectival) || u.Is(lexicon.Relative) && p.at(i+1).says("of") { // "full of typos"
		return
	}
	var alternative []Reading
	next, object := p.at(i+1), p.at(i+2)
	switch {
	case next.is(to) && object.is(verb|nounPhrase) && (u.Is(lexicon.TakesInfinitive) || object.says("use")):
		o, alternative = withInfinitive(o, object)
		if len(targets) > 0 && p.units[targets[0]].says("it") {
			if len(alternative) > 0 || !p.at(i+3).is(nominal) {
				p.record(o, alternative)
			}
			return // this "it" stands for no earlier noun
		}
	case next.is(to) && object.is(verbal) || next.says("that") && !next.is(relative):
		if len(targets) == 0 || p.units[targets[0]].is(pronoun) {
			return // "It is nice to have a spare."
		}
	case u.says("worth", "well_worth"):
		alternative = p.price(i+1, o)
	case next.says("for") && u.Is(lexicon.Relative) && p.price(i+2, o) == nil:
		// "Too heavy for hiking" is about the weight.
	case next.says("in", "for") && object.is(nounPhrase) && p.roleOf(i+2) == part && object.phrase.determiner == "" && !object.phrase.plural():
		alternative = []Reading{reading(object.phrase.name, o.Words)} // "light in weight", "great for travel"
	case next.says("for") && object.tag == "VBG" && !object.Is(lexicon.PossessionVerb) && p.at(i+3).is(boundary):
		alternative = []Reading{reading(p.units[i+2:i+3], o.Words)}
	default:
		alternative = p.forPrice(i+1, o)
	}
	if link.is(verb) && link.Is(lexicon.PropertyVerb) && (link.Names != "delivery" || u.says("late", "fast", "quick")) {
		alternative = property(link, o.Words)
		if strings.HasPrefix(link.word, "run") && lexicon.PairPolarity(o.Base, "fit") < 0 { // "runs small"
			alternative[0].Aspect[0].Name = "fit"
		}
		// "The keyboard feels cheap" says what "a cheap feel" says.
		if known := lexicon.PairPolarity(o.Base, alternative[0].Aspect[0].Name); known != 0 && o.Is(lexicon.Relative) {
			o.fixPolarity(known)
		}
	}
	if o.Base == "cheap" && o.Is(lexicon.Relative) && p.about(targets, part) {
		o.Polarity = 0 // said of a part, it means poorly made as often as inexpensive
	}
	p.recordFor(o, targets, alternative)
	p.shareWithVerbs(o, p.before(i, modifier))
	if len(targets) > 0 {
		if more := p.elidedSubjects(i); len(more) > 0 {
			p.recordFor(o, more, nil)
		}
	}
}

// shareWithVerbs gives o to the verbs that are listed before the one at i: "it looks and feels great".
func (p *parser) shareWithVerbs(o opinion, i int) {
	for p.at(i).is(verb) && p.at(i-1).is(and|comma) {
		if i = p.before(i, and|comma); p.at(i).is(verb) && p.at(i).Is(lexicon.PropertyVerb) {
			p.recordFor(o, p.at(i).subject, property(p.at(i), o.Words))
		}
	}
}

// withInfinitive makes the phrase "easy to use" of o and the verb after its "to", and
// returns it with the reading in which that verb names the aspect.
func withInfinitive(o opinion, action *unit) (opinion, []Reading) {
	if o.Base == "hard" || o.Base == "tough" {
		o.fixPolarity(-1)
	}
	if action.is(nounPhrase) { // the tagger took "use" for a noun
		action = &action.phrase.name[0]
	}
	if action.Is(lexicon.Undesirable) || action.Is(lexicon.SubjectOpinion) && action.Polarity < 0 {
		o.Polarity = -o.Polarity // "easy to break"
	}
	var alternative []Reading
	if action.Is(lexicon.ActivityVerb) {
		alternative = property(action, o.Words)
	}
	o.Name, o.Span.End = o.Name+"_to_"+action.word, action.span.End
	return o, alternative
}

// elidedSubjects returns what else the adjective at i is said of: "good, as is the
// case" or "good, especially the case".
func (us units) elidedSubjects(i int) []int {
	i = us.after(i, comma|and)
	switch {
	case us.at(i).says("as", "so") && us.at(i+1).is(copula):
		return us.objects(i + 1)
	case us.at(i).says("especially", "particularly", "including") && !us.startsClause(i+1):
		return us.objects(i)
	}
	return nil
}

// predicateTargets returns what the adjective at i is said of, and the verb that says it.
func (us units) predicateTargets(i int) (targets []int, link *unit, ok bool) {
	b := us.before(i, modifier|determiner|adjective)
	if us.at(b).says("of", "among") { // "one of the best"
		b = us.before(b, modifier|nounPhrase|determiner)
	}
	if us.at(b).says("be") && us.at(b-1).is(to) && us.at(b-2).is(nominal) && us.at(us.chainStart(b-2)-1).says("find", "found") {
		b -= 2 // "I found the neck to be rough"
	}
	link = us.at(b)
	switch {
	case link.is(copula), link.is(auxiliary) && us[i].tag == "VBN", link.is(verb) && (link.Is(lexicon.Linking|lexicon.PropertyVerb) || link.tag == "VBN"):
		return link.subject, link, true
	case link.is(nominal):
		// "Service slow", "I found the neck rough", "not only is it loud".
		start := us.chainStart(b)
		judged := us.at(start-1).says("find", "found", "make", "makes", "made", "making", "keep", "keeps", "call") ||
			us.at(start-1).is(copula) && (len(us[start-1].subject) == 0 || us.at(start-2).says("nor", "neither"))
		return []int{start}, link, judged || us.firstInClause(start) && !us.at(i-1).is(determiner)
	case link.is(joiner | stop):
		b = us.before(b, joiner|stop|modifier|adjective)
		bare := len(link.subject) == 0 && us.at(b).is(nounPhrase) && len(us[b].phrase.opinions) == 0
		if bare || us.at(b).is(nounPhrase) && us.personal(link.subject) && !link.is(and) {
			return []int{us.chainStart(b)}, link, true // "The screen: dim."
		}
		if link.is(contrast) { // "sounds great but overpriced" is no verdict on the sound
			return link.subject, link, !us.at(i - 1).is(determiner)
		}
		return link.subject, us.at(b), !us.at(i - 1).is(determiner)
	case link.is(edge):
		return nil, link, true
	case link.says("how") && us.at(i+1).is(nominal):
		return []int{i + 1}, link, true
	}
	return nil, link, false
}

// emotion records "happy with the tone".
func (p *parser) emotion(o opinion, i int) {
	link := p.after(i, adverb)
	if !p.at(link).says("with", "by", "in", "about", "at", "of") {
		if link = i; !strings.Contains(o.Name, "_") || !p.personal(p.units[i].subject) { // "I am a fan of the lid."
			return
		}
	}
	if objects := p.objects(link); len(objects) > 0 {
		p.recordFor(o, objects, nil)
	}
}
