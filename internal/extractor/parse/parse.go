// Package parse finds the opinions of a sentence and what each is about, by
// rules over noun phrases and clauses. It needs no corpus, and leaves to its
// caller what only a corpus can tell: which nouns are aspects, and what "long"
// says of each.
package parse

import (
	"cmp"
	"slices"

	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Result is what was found in one text. All spans point into that text.
type Result struct {
	Candidates []Candidate
	// Sentences has those that were read, which leaves out questions.
	Sentences []english.Span
	// NotEnglish is set for a text in another language, which has no candidates.
	NotEnglish bool
	// Garbled counts the sentences that were passed over for their wrongly decoded characters.
	Garbled int
}

// Nouns lists a text's nouns, in the singular, by how they are used.
type Nouns struct {
	// AfterThis may name the product itself: "this kettle", "these socks".
	AfterThis []string
	// Capitalised and Lowercase leave out the first word of a sentence.
	Capitalised, Lowercase []string
}

// Candidate is an opinion that may become a mention.
type Candidate struct {
	Sentence english.Span
	// Readings are what the opinion may be about, the likeliest first. If there
	// are none, it is about the product as a whole.
	Readings []Reading
	// Opinion is the opinion as it stands where no reading is taken.
	Opinion Words
	// Base is the opinion's plain form, and Polarity its sign in the lexicon.
	Base     string
	Polarity int8
	// Relative is set where the sign depends on the aspect, and Polarity is only a prior.
	Relative bool
	// Attributive is "a long cable", as against "the cable is long".
	Attributive bool
	Negated     bool
	Certainty   Certainty
}

// Certainty is how far the wording shows a verdict to be about the product.
type Certainty int8

// The certainties, from the least.
const (
	Doubtful Certainty = iota // "It hides the awful smell."
	Likely                    // "The lid was loose."
	Sure                      // "The lid is loose."
)

// Words is a name as corpus.Name makes it, and its place.
type Words struct {
	Name string
	Span english.Span
}

// Reading pairs an aspect with an opinion. "The tuner is easy to use" has the
// readings (tuner, easy to use) and (use, easy).
type Reading struct {
	// Aspect is singular, and followed by its shorter forms: "volume_knob", "knob".
	Aspect  []Words
	Opinion Words
}

// parser holds the state of one call of Text.
type parser struct {
	units
	flat     units // the units before noun phrases were made of them
	words    lexicon.Lexicon
	title    []string
	sentence english.Span
	found    Result
	nouns    Nouns
	// onOtherProduct is set while the sentence's topic is another product.
	// Complaints made there are most likely about that one.
	onOtherProduct bool
	// onFormerProduct is set where the reviewer used to own that product. It stays
	// the topic for as long as the following sentences are in the past tense.
	onFormerProduct bool
	// current is the unit whose opinions are being read.
	current int
}

// Text finds the opinions of a [clean.Text], in order. title has the words of the item's
// title, in the singular: a name among them is no other product's.
func Text(words lexicon.Lexicon, text string, title ...string) (Result, Nouns) {
	p := parser{words: words, title: title}
	sentences, ok := words.InEnglish(english.Sentences(text))
	if !ok {
		return Result{NotEnglish: true}, Nouns{}
	}
	for _, s := range sentences {
		if clean.Garbled(s.Span.Of(text)) {
			p.found.Garbled++
			continue
		}
		if slices.ContainsFunc(s.Tokens[max(0, len(s.Tokens)-2):], func(t english.Token) bool { return t.Word[0] == '?' }) {
			continue // a question gives no verdict
		}
		english.Tag(s.Tokens)
		p.found.Sentences = append(p.found.Sentences, s.Span)
		p.onFormerProduct = p.onFormerProduct && isPast(s.Tokens)
		p.sentence, p.onOtherProduct = s.Span, p.onFormerProduct
		p.collectNouns(s.Tokens)
		from := len(p.found.Candidates)
		main, parentheticals := splitParentheticals(s.Tokens)
		p.parse(main)
		for _, parenthetical := range parentheticals {
			p.parse(parenthetical)
		}
		slices.SortStableFunc(p.found.Candidates[from:], func(a, b Candidate) int {
			return cmp.Compare(a.Opinion.Span.Start, b.Opinion.Span.Start)
		})
	}
	return p.found, p.nouns
}

// isPast reports whether the first verb of a sentence is in the past tense.
func isPast(tokens []english.Token) bool {
	first := slices.IndexFunc(tokens, english.Token.IsVerb)
	return first >= 0 && tokens[first].Tag == "VBD"
}

// collectNouns notes which nouns have capitals, unless the sentence is in title case.
func (p *parser) collectNouns(tokens []english.Token) {
	if !slices.ContainsFunc(tokens, func(t english.Token) bool { return !t.Capital && !t.IsNoun() && len(t.Word) > 1 && t.IsWord() }) {
		return
	}
	for i, t := range tokens[1:] {
		switch {
		case !t.IsNoun():
		case !t.Capital:
			p.nouns.Lowercase = append(p.nouns.Lowercase, english.Singular(t.Word))
		case tokens[i].IsWord() || tokens[i].Word == ",":
			p.nouns.Capitalised = append(p.nouns.Capitalised, english.Singular(t.Word))
		}
	}
}

// splitParentheticals takes what stands in brackets out of tokens.
func splitParentheticals(tokens []english.Token) (main []english.Token, parentheticals [][]english.Token) {
	for {
		from := slices.IndexFunc(tokens, func(t english.Token) bool { return t.Word == "(" })
		length := slices.IndexFunc(tokens[from+1:], func(t english.Token) bool { return t.Word == ")" })
		if from < 0 || length < 0 {
			if main == nil {
				return tokens, parentheticals
			}
			return append(main, tokens...), parentheticals
		}
		main, parentheticals = append(main, tokens[:from]...), append(parentheticals, tokens[from+1:][:length])
		tokens = tokens[from+length+2:]
	}
}

func (p *parser) parse(tokens []english.Token) {
	p.flat = lookUp(slices.Grow(p.flat[:0], len(tokens)), p.words, tokens)
	p.units = p.flat.chunk(slices.Grow(p.units[:0], len(tokens)), p.words)
	p.markIrrealis()
	p.findSubjects()
	for i := range p.units {
		p.current = i
		p.trackTopic(i)
		switch u := &p.units[i]; {
		case u.irrealis:
		case u.is(nounPhrase):
			p.attribute(i)
			p.nounOpinion(i)
		case u.is(adjective):
			p.predicate(i)
		case u.is(verb):
			p.verbOpinion(i)
		case u.is(adverb) && u.Is(lexicon.Adverb):
			p.manner(i)
		}
	}
}
