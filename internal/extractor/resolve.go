package extractor

import (
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/text/english"
)

// verdict is a candidate whose aspect is chosen, and whose Polarity is final, negation included.
type verdict struct {
	parse.Candidate
	aspect, opinion parse.Words
	// ofProduct is set where aspect is only the product's own name. That still decides what "heavy" means.
	ofProduct bool
	// taggerOdds is what the tagger adds to the log odds that it is right.
	taggerOdds float64
	// ceiling, unless 0, is the most confidence that the judge may give it.
	ceiling float32
}

// Resolve returns the mentions of a parsed review, in order, with Mention.Review
// left at 0 and the rules' Confidence. An opinion that names no aspect has an empty Aspect.
func (e *Extractor) Resolve(p Parsed) []corpus.Mention { return e.mentions(e.verdicts(p), p) }

// verdicts returns those of a review's candidates, in order.
func (e *Extractor) verdicts(p Parsed) []verdict {
	verdicts := make([]verdict, 0, len(p.Candidates))
	namesItem := e.itemNames(p)
	for _, c := range p.Candidates {
		if v, ok := e.verdictOf(c, p, namesItem); ok {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// mentions returns the mentions of those verdicts that are consistent with their review.
func (e *Extractor) mentions(verdicts []verdict, p Parsed) (mentions []corpus.Mention) {
	sentence, text := 0, "" // where the mentions of the current sentence start, and its text
	verdicts = e.dropInconsistent(verdicts, p.Review)
	confidences := e.confidences(verdicts, p)
	for i, v := range verdicts {
		if len(mentions) == 0 || mentions[sentence].Offset != v.Sentence.Start {
			sentence, text = len(mentions), strings.Clone(v.Sentence.Of(p.Text)) // so as not to keep the whole review in memory
		}
		m := corpus.Mention{
			Text: text, Offset: v.Sentence.Start, Aspect: v.aspect.Name, Opinion: v.opinion.Name, Polarity: v.Polarity, Negated: v.Negated,
			AspectSpan: within(v.Sentence, v.aspect.Span), OpinionSpan: within(v.Sentence, v.opinion.Span),
		}
		if v.ofProduct {
			m.Aspect, m.AspectSpan = "", corpus.Span{}
		}
		if !slices.ContainsFunc(mentions[sentence:], func(earlier corpus.Mention) bool { earlier.Scores = m.Scores; return earlier == m }) {
			m.Scores.Confidence = confidences[i]
			mentions = append(mentions, m)
		}
	}
	return mentions
}

// verdictOf returns the verdict of a candidate, if it gives one.
func (e *Extractor) verdictOf(c parse.Candidate, p Parsed, namesItem func(noun string) bool) (v verdict, ok bool) {
	v, ok = e.chooseReading(c, p, namesItem)
	vetoes := e.learnt.Custom.NotOpinions
	if !ok || slices.Contains(vetoes, v.opinion.Name) || slices.Contains(vetoes, c.Base) {
		return v, false
	}
	if c.Relative {
		if v.Polarity = e.learnt.polarity(pairOf(c, v.aspect.Name), c.Attributive); v.Polarity == 0 {
			return v, false
		}
	}
	if c.Negated {
		v.Polarity = -v.Polarity
	}
	return v, true
}

// chooseReading takes the first of c's readings that names an aspect, in the longest
// form that is known. If c is about the whole product, the aspect is its name or empty.
func (e *Extractor) chooseReading(c parse.Candidate, p Parsed, namesItem func(noun string) bool) (v verdict, ok bool) {
	v, whole := verdict{Candidate: c, opinion: c.Opinion}, true
	for _, r := range c.Readings {
		if slices.ContainsFunc(r.Aspect, func(w parse.Words) bool { return slices.Contains(e.learnt.Custom.NotAspects, w.Name) }) {
			return v, false
		}
		if head := r.Aspect[len(r.Aspect)-1].Name; listed(e.learnt.Products, head) || namesItem(head) {
			if e.namesRival(r, p) {
				return v, false
			}
			if !e.learnt.isBrand(head) {
				v.aspect, v.ofProduct = r.Aspect[0], true
			}
			continue
		}
		for _, form := range r.Aspect {
			if len(e.learnt.Aspects) == 0 || listed(e.learnt.Aspects, form.Name) {
				return verdict{Candidate: c, aspect: form, opinion: r.Opinion}, true
			}
		}
		whole = false
	}
	return v, whole
}

func listed(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// within returns s as a part of the sentence.
func within(sentence, s english.Span) corpus.Span {
	if s.End <= s.Start {
		return corpus.Span{}
	}
	return corpus.Span{Start: s.Start - sentence.Start, End: s.End - sentence.Start}
}
