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
}

// Resolve returns the mentions of a parsed review, in order, with Mention.Review
// left at 0 and the rules' Confidence. An opinion that names no aspect has an empty Aspect.
func (e *Extractor) Resolve(p Parsed) (mentions []corpus.Mention) {
	verdicts := make([]verdict, 0, len(p.Candidates))
	for _, c := range p.Candidates {
		if v, ok := e.verdictOf(c); ok {
			verdicts = append(verdicts, v)
		}
	}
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
		if !slices.ContainsFunc(mentions[sentence:], func(earlier corpus.Mention) bool { earlier.Scores = m.Scores; return earlier == m }) {
			m.Scores.Confidence = confidences[i]
			mentions = append(mentions, m)
		}
	}
	return mentions
}

// verdictOf returns the verdict of a candidate, if it gives one.
func (e *Extractor) verdictOf(c parse.Candidate) (v verdict, ok bool) {
	aspect, opinion, ok := e.chooseReading(c)
	vetoes := e.learnt.Custom.NotOpinions
	if !ok || slices.Contains(vetoes, opinion.Name) || slices.Contains(vetoes, c.Base) {
		return v, false
	}
	if c.Relative {
		if c.Polarity = e.learnt.polarity(pairOf(c, aspect.Name), c.Attributive); c.Polarity == 0 {
			return v, false
		}
	}
	if c.Negated {
		c.Polarity = -c.Polarity
	}
	return verdict{c, aspect, opinion}, true
}

// chooseReading takes the first of c's readings that names an aspect, in the longest
// form that is known. The aspect is empty if c is about the whole product.
func (e *Extractor) chooseReading(c parse.Candidate) (aspect, opinion parse.Words, ok bool) {
	whole := true
	for _, r := range c.Readings {
		if slices.ContainsFunc(r.Aspect, func(w parse.Words) bool { return slices.Contains(e.learnt.Custom.NotAspects, w.Name) }) {
			return aspect, opinion, false
		}
		if listed(e.learnt.Products, r.Aspect[len(r.Aspect)-1].Name) {
			continue
		}
		for _, form := range r.Aspect {
			if len(e.learnt.Aspects) == 0 || listed(e.learnt.Aspects, form.Name) {
				return form, r.Opinion, true
			}
		}
		whole = false
	}
	return aspect, c.Opinion, whole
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
