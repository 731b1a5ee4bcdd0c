package parse

import (
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Word is a token with what the rules make of it.
type Word struct {
	english.Token
	// Entry is that of the word, or of the set phrase that it is part of.
	lexicon.Entry
	// Category is its syntactic category, and Role that of its noun phrase to the review, or 0.
	// They are codes, to be compared and no more.
	Category, Role int
	// Unit is where its noun phrase or set phrase starts in the text, or else the word itself.
	// Subjects has the Unit of each subject of its clause.
	Unit     int
	Subjects []int
	// InName is set within the name that a noun phrase would give an aspect.
	InName bool
	// Joins is set for a mark or a conjunction, which may end a clause.
	Joins             bool
	Negated, Irrealis bool
}

// Annotate returns the words of a sentence, and the candidates that it has when it stands alone.
func (r *Parser) Annotate(text string) (annotated []Word, candidates []Candidate) {
	p := parser{words: r.words}
	for _, s := range english.Sentences(text) {
		tokens := r.taggedTokens(s)
		annotated = slices.Grow(annotated, len(tokens))
		for _, t := range tokens {
			annotated = append(annotated, Word{Token: t.Token, Unit: t.Span.Start})
		}
		main, parentheticals := splitParentheticals(tokens)
		for _, tokens := range append([][]token{main}, parentheticals...) {
			p.parse(tokens)
			p.annotate(annotated)
		}
	}
	return annotated, p.found.Candidates
}

// taggedTokens looks up and tags the words of a sentence.
func (r *Parser) taggedTokens(s english.Sentence) []token {
	tokens := make([]token, len(s.Tokens))
	for i, t := range s.Tokens {
		tokens[i] = token{t, r.vocabulary.Get(t.Word)}
	}
	tag(tokens)
	return tokens
}

// annotate describes those of the words that were last parsed.
func (p *parser) annotate(words []Word) {
	each := func(s english.Span, do func(*Word)) {
		i, _ := slices.BinarySearchFunc(words, s.Start, func(w Word, start int) int { return w.Span.Start - start })
		for ; i < len(words) && words[i].Span.Start < s.End; i++ {
			do(&words[i])
		}
	}
	for _, u := range p.flat {
		each(u.span, func(w *Word) { w.Entry, w.Category, w.Joins = u.Entry, int(u.kind), u.is(boundary) })
	}
	for i, u := range p.units {
		described := Word{Negated: p.opinionAt(i).negated}
		for _, subject := range u.subject {
			described.Subjects = append(described.Subjects, p.units[p.antecedent(subject)].span.Start)
		}
		if u.is(nounPhrase) {
			described.Role = 1 + int(p.roleOf(i))
			described.Negated = described.Negated || u.phrase.determiner == "no"
			for _, part := range u.phrase.name {
				each(part.span, func(w *Word) { w.InName = true })
			}
		}
		each(u.span, func(w *Word) {
			w.Unit, w.Subjects, w.Role, w.Negated, w.Irrealis = u.span.Start, described.Subjects, described.Role, described.Negated, u.irrealis
		})
	}
}

// Name returns the name of a run of words, and its place.
func Name(words []Word) Words {
	parts := make([]string, len(words))
	for i, w := range words {
		parts[i] = w.Word
	}
	return Words{strings.Join(parts, "_"), english.Span{Start: words[0].Span.Start, End: words[len(words)-1].Span.End}}
}

// ReadingOf pairs an opinion with the aspect that some words name, in the forms that the rules
// would give it. sure is set if the rules too would take the words for a part or a property.
func ReadingOf(words []Word, opinion Words) (r Reading, sure bool) {
	if first := words[0]; first.Names != "" && !first.InName && first.Unit == words[len(words)-1].Unit {
		return property(&unit{Entry: first.Entry, span: Name(words).Span}, opinion)[0], true
	}
	// The head of "wine by the glass" is "wine".
	end := len(words)
	if i := slices.IndexFunc(words, func(w Word) bool { return kind(w.Category) == preposition && w.Word != "of" }); i > 0 {
		end = i
	}
	name := make(units, end)
	for i, w := range words[:end] {
		name[i] = unit{word: w.Word, span: w.Span, kind: kind(w.Category), capital: w.Capital}
		if name[i].is(determiner | joiner) {
			name[i].kind = preposition // no shorter form starts with it
		}
	}
	if r = reading(name, opinion); end < len(words) || len(r.Aspect) == 0 {
		r.Aspect = slices.Insert(r.Aspect, 0, Name(words))
	}
	head := words[end-1]
	if head.InName {
		return r, role(head.Role-1) == part && isName(head.Word)
	}
	return r, kind(head.Category)&(noun|adjective|verb) != 0 && !head.Is(lexicon.WholeProduct|lexicon.NonAspect|lexicon.Opinions) && isName(head.Word)
}
