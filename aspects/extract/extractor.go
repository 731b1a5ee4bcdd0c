// Package extract finds aspects, opinions and their polarity in raw reviews,
// with no labels. Rules propose what each opinion is about; the corpus then
// settles which nouns are aspects, and its ratings what a word such as "long"
// says of each. docs/extraction.md has the method.
package extract

import (
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/aspects/extract/internal/parse"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Learnt is what a corpus taught, with the user's own lists. The zero Learnt is
// that of no corpus.
type Learnt struct {
	Custom lexicon.Custom `json:"custom"`
	// Aspects lists the aspects that are mentioned often enough, sorted. If it
	// is empty, any will do.
	Aspects []string `json:"aspects,omitempty"`
	// Products lists the brands, and the nouns that the products are called by,
	// sorted. An opinion of one of them names no aspect.
	Products []string `json:"products,omitempty"`
	// Effects has the sign of "long wait" and of "wait is long" where the ratings overruled the
	// lexicon. 0 is no verdict.
	Effects map[string]int8 `json:"effects,omitempty"`
	// Neutral lists the relative adjectives whose usual lean the ratings do not bear out, sorted.
	Neutral []string `json:"neutral,omitempty"`
}

// Extractor finds the mentions of single texts. It is safe for concurrent use.
type Extractor struct {
	learnt Learnt
	words  lexicon.Lexicon
}

// New returns an Extractor that applies what was learnt.
func New(learnt Learnt) *Extractor {
	return &Extractor{learnt, lexicon.English().With(learnt.Custom)}
}

// Mentions returns the mentions of an unrated review, in order. An opinion that
// names no aspect has an empty Aspect.
func (e *Extractor) Mentions(text string) []corpus.Mention {
	text = clean.Text(text)
	return e.resolve(text, parse.Text(e.words, text).Candidates, unknown)
}

// verdict is a candidate with its aspect and sign settled.
type verdict struct {
	parse.Candidate
	aspect, opinion parse.Words
}

// settle returns the verdict of a candidate, if it gives one.
func (e *Extractor) settle(c parse.Candidate) (v verdict, ok bool) {
	aspect, opinion, ok := e.choose(c)
	vetoes := e.learnt.Custom.NotOpinions
	if !ok || slices.Contains(vetoes, opinion.Name) || slices.Contains(vetoes, c.Base) {
		return v, false
	}
	if c.Relative {
		if c.Polarity = e.effect(useOf(c, aspect.Name)); c.Polarity == 0 {
			return v, false
		}
	}
	if c.Negated {
		c.Polarity = -c.Polarity
	}
	return verdict{c, aspect, opinion}, true
}

// resolve turns those of a text's candidates that are verdicts into mentions.
func (e *Extractor) resolve(text string, candidates []parse.Candidate, reviewer mood) []corpus.Mention {
	verdicts := make([]verdict, 0, len(candidates))
	for _, c := range candidates {
		if v, ok := e.settle(c); ok {
			verdicts = append(verdicts, v)
		}
	}
	var mentions []corpus.Mention
	sentence := 0 // where the mentions of the current sentence start
	for _, v := range reviewer.believe(verdicts) {
		if len(mentions) == 0 || mentions[sentence].Offset != v.Sentence.Start {
			sentence = len(mentions)
		}
		m := corpus.Mention{
			Offset: v.Sentence.Start, Aspect: v.aspect.Name, Opinion: v.opinion.Name, Polarity: v.Polarity, Negated: v.Negated,
			AspectSpan: within(v.Sentence, v.aspect.Span), OpinionSpan: within(v.Sentence, v.opinion.Span),
		}
		if sentence < len(mentions) {
			m.Text = mentions[sentence].Text
		} else {
			m.Text = strings.Clone(v.Sentence.Of(text)) // so as not to keep the whole review in memory
		}
		if !slices.Contains(mentions[sentence:], m) {
			mentions = append(mentions, m)
		}
	}
	return mentions
}

// choose takes the first of c's readings that names an aspect, in the longest
// form that is known. The aspect is empty if c is about the whole product.
func (e *Extractor) choose(c parse.Candidate) (aspect, opinion parse.Words, ok bool) {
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
func within(sentence, s corpus.Span) corpus.Span {
	if s.Empty() {
		return corpus.Span{}
	}
	return corpus.Span{Start: s.Start - sentence.Start, End: s.End - sentence.Start}
}
