package parse

import (
	"slices"

	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// markIrrealis marks what is wished for, supposed or hearsay: from the word that
// says so to the end of its clause.
func (us units) markIrrealis() {
	var until kind // the kinds that end the irrealis scope, or 0 outside one
	for i := range us {
		u := &us[i]
		reportsThat := u.says("that") && us.at(i-1).Is(lexicon.Irrealis) // "I feared that"
		if u.is(until) && !reportsThat && (!u.is(comma|and) || us.startsClause(i+1)) {
			until = 0
		}
		switch {
		case u.Is(lexicon.Irrealis) && u.says("wish", "wished", "hope", "hoping", "hopefully", "yeah_right"):
			until = stop | contrast
		case u.says("had") && us.firstInClause(i) && us.at(i+1).is(nominal) && us.at(us.after(us.chainEnd(i+1), modifier)).says("been"):
			until = stop | contrast | comma // "Had the lid been tight, ..."
		case u.Is(lexicon.Irrealis) && us.opensIrrealis(i) && u.says("if", "unless", "whether", "when_you", "whenever_you"):
			until = stop | contrast | comma
		case until == 0 && u.Is(lexicon.Reporting) && us.reported(i):
			until = stop | contrast
		case until == 0 && (u.Is(lexicon.Irrealis) || u.is(auxiliary) && u.Is(lexicon.Modal)) && us.opensIrrealis(i):
			until = stop | joiner | subordinator
		}
		u.irrealis = until != 0
		if us.sarcasticCondition(i) {
			for j := i - 1; !us.at(j).is(edge | stop | contrast); j-- {
				us[j].irrealis = true
			}
		}
	}
}

// sarcasticCondition reports whether an absurd condition starts at i, and
// cancels the praise before it: "Great, if you enjoy static."
func (us units) sarcasticCondition(i int) bool {
	if !us[i].says("if") || !us.at(i+1).says("you") || !us.at(i+2).says("like", "enjoy", "love") {
		return false
	}
	for j := i + 3; !us.at(j).is(boundary); j++ {
		words := us[j : j+1]
		if np := us[j].phrase; np != nil {
			words = np.name
			if slices.ContainsFunc(np.opinions, func(o opinion) bool { return o.Is(lexicon.Adjective) && o.Polarity < 0 }) {
				return true
			}
		}
		if slices.ContainsFunc(words, func(u unit) bool { return u.Is(lexicon.Undesirable) || u.Polarity < 0 && !u.Is(lexicon.Relative) }) {
			return true
		}
	}
	return false
}

// opensIrrealis reports whether the modal or the like at i makes what follows irrealis.
func (us units) opensIrrealis(i int) bool {
	u, next := &us[i], us.at(us.after(i, modifier|auxiliary|copula))
	if !u.Is(lexicon.Modal) {
		// Not so "just what I needed" or "better than expected".
		return u.is(verb|subordinator) && (!us.at(i+1).is(boundary) || us.at(i+1).says("that"))
	}
	// "Would not charge" tells what happened, and "would not have broken" does not.
	underNeither := u.Is(lexicon.Negator) || us.at(i+1).is(negator)
	return !underNeither && !next.says("recommend", "say", "admit", "add", "try") || underNeither && (u.says("should") || u.says("would") && us.at(i+2).says("have"))
}

// reported reports whether the verb at i reports what third parties say: "some reviewers complain".
func (us units) reported(i int) bool {
	subject := us.at(us.before(i, modifier|auxiliary))
	return us[i].is(verb) && (subject.Is(lexicon.ThirdParty) || subject.says("they")) &&
		!us.at(us.before(i, modifier|auxiliary|nominal)).says("as", "like")
}

// startsClause reports whether a subject or a verb comes next, from i on.
func (us units) startsClause(i int) bool {
	i = us.after(i-1, modifier|and)
	return us.at(i).is(verbal|subordinator) || us.at(i).is(nominal) && us.at(us.after(us.chainEnd(i), modifier)).is(verbal)
}

// chainEnd returns the last noun phrase of "the tone of the amp in my room", given the first.
func (us units) chainEnd(i int) int {
	for us.at(i+1).is(preposition) && us.at(i+2).is(nominal) {
		i += 2
	}
	return i
}

// chainStart is the inverse of chainEnd.
func (us units) chainStart(i int) int {
	for us.at(i-1).is(preposition) && us.at(i-2).is(nounPhrase) && !us[i].says("i", "we", "they", "he", "she") {
		i -= 2
	}
	return i
}

// firstInClause reports whether the noun phrase at i is the first thing in its clause.
func (us units) firstInClause(i int) bool { return us.at(us.before(i, adverb)).is(boundary) }

// findSubjects gives each unit the subject of the last verb before it.
func (us units) findSubjects() {
	var subject []int
	waiting := -1 // a subject whose own verb comes after another: "the case it came in is"
	for i := range us {
		u := &us[i]
		switch b := us.before(i, modifier); {
		case u.is(stop) && !us.at(us.after(i, modifier)).is(adjective):
			subject, waiting = nil, -1
		case u.is(nounPhrase) && us.firstInClause(i) && us.interrupted(us.chainEnd(i)):
			waiting = i
		case !u.is(verbal) || us.at(b).is(auxiliary|to) && !u.says("is", "was", "are") || us.at(b).is(copula) && !u.is(copula):
		case us.at(b).says("which") && u.says("is") && us.at(us.after(i, modifier|determiner)).says("nice", "good", "great", "cool", "fine", "plus", "bonus"):
			subject = nil // "It folds into a bag, which is nice."
		case us.at(b).is(relative):
			if antecedent := us.before(b, comma); us.at(antecedent).is(nominal) && antecedent < b-1 {
				subject = []int{us.chainStart(antecedent)}
			} else if us.at(antecedent).is(nominal) {
				subject = []int{antecedent}
			}
		case us.at(b).is(nominal):
			start := us.chainStart(b)
			if waiting >= 0 && start != waiting && !u.is(verb) && us.at(us.before(start, adverb)).is(verbal|preposition|to) {
				subject, waiting = us.conjuncts(waiting), -1
			} else {
				subject = us.conjuncts(start)
			}
		case waiting >= 0 && u.is(copula|auxiliary) && !us.at(b).is(and|contrast):
			subject, waiting = us.conjuncts(waiting), -1
		case us.at(b).is(subordinator) && !u.tagged("VBG"):
			subject = nil
		}
		u.subject = subject
	}
}

// interrupted reports whether something stands between the noun phrase at i and its verb.
func (us units) interrupted(i int) bool {
	next := us.at(i + 1)
	return next.is(relative|pronoun) || next.is(nounPhrase) && next.phrase.definite() || next.says("however", "though") || next.tag == "VBN" || next.tag == "VBG" ||
		next.is(comma) && (us.at(i+2).is(relative|contrast|preposition|adverb) || us.at(i+2).tag == "VBN" || us.at(i+2).tag == "VBD")
}

// conjuncts returns the parts of the subject "food, drinks and service", given the last.
func (us units) conjuncts(last int) []int {
	parts := []int{last}
	if !us.at(last-1).is(and) || !us[last].is(nounPhrase) {
		return parts
	}
	for i := last; us.at(i - 1).is(and | comma); {
		end := us.before(i, and|comma)
		i = us.chainStart(end)
		if !us.at(end).is(nounPhrase) || !us.firstInClause(i) || len(us[i].phrase.opinions) > 0 || us[i].phrase.determiner == "no" {
			break
		}
		parts = append(parts, i)
		if !us.at(i - 1).is(and | comma) {
			slices.Reverse(parts)
			return parts
		}
	}
	// The list may be the object of an earlier verb, unless its own verb is plural.
	if !us.at(us.after(us.chainEnd(last), modifier)).says("are", "were") {
		return parts[:1]
	}
	slices.Reverse(parts)
	return parts
}

// objects returns the noun phrases listed after unit i.
func (us units) objects(i int) []int {
	i = us.after(i, adverb)
	if !us.at(i).is(nominal) {
		return nil
	}
	return us.list(i)
}

// list returns the noun phrases of "tone, feel and finish", given the first.
func (us units) list(i int) []int {
	list := []int{i}
	for us[i].is(nounPhrase) {
		end := us.chainEnd(i)
		i = us.after(end, and|comma|adverb)
		if !us.at(end+1).is(and|comma) || !us.at(i).is(nounPhrase) || us.startsClause(i) || len(us[i].phrase.opinions) > 0 {
			break
		}
		list = append(list, i)
	}
	return list
}

// antecedent returns what the "it" or "they" at i stands for, if the sentence
// has named it, and otherwise i.
func (us units) antecedent(i int) int {
	if !us[i].says("it", "they", "them") {
		return i
	}
	for j := i - 1; j >= 0; j-- {
		u := &us[j]
		if u.is(pronoun) && u.says("this", "these") {
			break
		}
		if !u.is(nounPhrase) || u.phrase.plural() == us[i].says("it") || u.phrase.class&lexicon.NonAspect != 0 {
			continue
		}
		definite := u.phrase.determiner == "the" || u.phrase.determiner == "this" || u.phrase.otherProduct
		if us.firstInClause(j) && us.startsClause(j) || definite && us.at(j-1).is(verb|auxiliary) {
			return j
		}
	}
	return i
}
