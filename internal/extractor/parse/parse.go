// Package parse finds the opinions of a sentence and what each is about, by
// rules over noun phrases and clauses. It needs no corpus, and leaves to its
// caller what only a corpus can tell: which nouns are aspects, and what "long"
// says of each.
package parse

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
	"github.com/seer-toolkit/seer/internal/text/memo"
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

// Parser parses texts with one lexicon. It is safe for concurrent use.
type Parser struct {
	words      lexicon.Lexicon
	vocabulary *memo.Cache[wordInfo]
}

// New returns a Parser, which gets quicker as it meets the common words.
func New(words lexicon.Lexicon) *Parser { return &Parser{words, newVocabulary(words)} }

// workspace is the memory that one call of Text leaves to the next.
type workspace struct {
	parser
	splitter  english.Splitter
	written   []string
	infos     []*wordInfo
	tokens    []token
	sentences [][]token
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Text finds the opinions of a [clean.Text], in order. title has the words of the item's
// title, in the singular: a name among them is no other product's.
func (r *Parser) Text(text string, title ...string) (Result, Nouns) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	if !w.readEnglish(text, r.vocabulary) {
		return Result{NotEnglish: true}, Nouns{}
	}
	p := &w.parser
	*p = parser{
		words: r.words, title: title, units: p.units, flat: p.flat,
		found: Result{Candidates: p.found.Candidates[:0], Sentences: p.found.Sentences[:0]}, nouns: Nouns{Lowercase: p.nouns.Lowercase[:0]},
	}
	for _, tokens := range w.sentences {
		p.parseSentence(text, tokens)
	}
	found, nouns := p.found, p.nouns
	found.Candidates, found.Sentences, nouns.Lowercase = slices.Concat(found.Candidates), slices.Concat(found.Sentences), slices.Concat(nouns.Lowercase)
	return found, nouns
}

// readEnglish sets w.sentences to the English ones of a text, and reports whether the text as a whole is English.
func (w *workspace) readEnglish(text string, vocabulary *memo.Cache[wordInfo]) bool {
	var whole lexicon.LanguageEvidence
	sentences := w.splitter.Sentences(text)
	w.written, w.tokens, w.sentences = w.written[:0], w.tokens[:0], w.sentences[:0]
	for _, s := range sentences {
		for i := range s.Tokens {
			w.written = append(w.written, s.Tokens[i].Word)
		}
	}
	w.infos = vocabulary.AppendAll(w.infos[:0], w.written)
	for _, s := range sentences {
		var evidence lexicon.LanguageEvidence
		for i, t := range s.Tokens {
			info := w.infos[len(w.tokens)]
			w.tokens = append(w.tokens, token{t, info})
			evidence.Add(t.Word, info.language, t.Capital && i > 0)
		}
		if whole.Merge(evidence); !evidence.NotEnglish() {
			w.sentences = append(w.sentences, w.tokens[len(w.tokens)-len(s.Tokens):])
		}
	}
	return !whole.NotEnglish()
}

func (p *parser) parseSentence(text string, tokens []token) {
	p.sentence = english.Span{Start: tokens[0].Span.Start, End: tokens[len(tokens)-1].Span.End}
	if clean.Garbled(p.sentence.Of(text)) {
		p.found.Garbled++
		return
	}
	if slices.ContainsFunc(tokens[max(0, len(tokens)-2):], func(t token) bool { return t.Word[0] == '?' }) {
		return // a question gives no verdict
	}
	tag(tokens)
	p.found.Sentences = append(p.found.Sentences, p.sentence)
	p.onFormerProduct = p.onFormerProduct && isPast(tokens)
	p.onOtherProduct = p.onFormerProduct
	p.collectNouns(tokens)
	from := len(p.found.Candidates)
	main, parentheticals := splitParentheticals(tokens)
	p.parse(main)
	for _, parenthetical := range parentheticals {
		p.parse(parenthetical)
	}
	slices.SortStableFunc(p.found.Candidates[from:], func(a, b Candidate) int {
		return cmp.Compare(a.Opinion.Span.Start, b.Opinion.Span.Start)
	})
}

// isPast reports whether the first verb of a sentence is in the past tense.
func isPast(tokens []token) bool {
	first := slices.IndexFunc(tokens, token.IsVerb)
	return first >= 0 && tokens[first].Tag == "VBD"
}

// collectNouns notes which nouns have capitals, unless the sentence is in title case.
func (p *parser) collectNouns(tokens []token) {
	if !slices.ContainsFunc(tokens, func(t token) bool { return !t.Capital && !t.IsNoun() && len(t.Word) > 1 && t.IsWord() }) {
		return
	}
	for i := range tokens[1:] {
		switch t := &tokens[i+1]; {
		case !t.isWord || !strings.HasPrefix(t.Tag, "NN"):
		case !t.Capital:
			p.nouns.Lowercase = append(p.nouns.Lowercase, t.singular)
		case tokens[i].IsWord() || tokens[i].Word == ",":
			p.nouns.Capitalised = append(p.nouns.Capitalised, t.singular)
		}
	}
}

// splitParentheticals takes what stands in brackets out of tokens.
func splitParentheticals(tokens []token) (main []token, parentheticals [][]token) {
	for {
		from, length := indexOf(tokens, "("), -1
		if from >= 0 {
			length = indexOf(tokens[from+1:], ")")
		}
		if length < 0 {
			if main == nil {
				return tokens, parentheticals
			}
			return append(main, tokens...), parentheticals
		}
		main, parentheticals = append(main, tokens[:from]...), append(parentheticals, tokens[from+1:][:length])
		tokens = tokens[from+length+2:]
	}
}

func indexOf(tokens []token, word string) int {
	for i := range tokens {
		if tokens[i].Word == word {
			return i
		}
	}
	return -1
}

func (p *parser) parse(tokens []token) {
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
