package tagger

import (
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
	"github.com/seer-toolkit/seer/nn"
)

// span is the words [start, end) of a sentence.
type span struct{ start, end int }

func (s span) empty() bool          { return s.start >= s.end }
func (s span) has(word int) bool    { return s.start <= word && word < s.end }
func (s span) overlaps(t span) bool { return max(s.start, t.start) < min(s.end, t.end) }

// The two kinds of span.
const (
	aspect = iota
	opinion
)

// pair is an aspect and an opinion.
type pair [2]span

func (p pair) overlaps(q pair) bool {
	return p[aspect].overlaps(q[aspect]) && p[opinion].overlaps(q[opinion])
}

// between returns the words that part the aspect from the opinion.
func (p pair) between() span {
	return span{min(p[aspect].end, p[opinion].end), max(p[aspect].start, p[opinion].start)}
}

// proposal is one reading of a candidate of the rules. Its aspect is empty if there is no reading.
type proposal struct {
	pair
	// first is set for the likeliest reading.
	first     bool
	candidate *parse.Candidate
}

// sentence is all that the network sees of a text.
type sentence struct {
	words     []parse.Word
	proposals []proposal
	// vectors has the mean of each word's subwords.
	vectors nn.Matrix
}

func newSentence(parser *parse.Parser, text string, encoding infer.Encoding, width int) *sentence {
	annotated, candidates := parser.Annotate(text)
	s := &sentence{words: annotated, vectors: nn.NewMatrix(len(annotated), width)}
	for i, c := range candidates {
		if len(c.Readings) == 0 {
			s.proposals = append(s.proposals, proposal{pair{opinion: s.spanOf(corpus.Span(c.Opinion.Span))}, true, &candidates[i]})
		}
		for k, r := range c.Readings {
			s.proposals = append(s.proposals, proposal{s.pairOf(corpus.Span(r.Aspect[0].Span), corpus.Span(r.Opinion.Span)), k == 0, &candidates[i]})
		}
	}
	counts := make([]float32, len(annotated))
	for _, subword := range encoding.Subwords {
		covered := s.spanOf(corpus.Span{Start: subword.Start, End: subword.End})
		for i := covered.start; i < covered.end; i++ {
			vek32.Add_Inplace(s.vectors.Row(i), subword.Vector)
			counts[i]++
		}
	}
	for i, count := range counts {
		vek32.DivNumber_Inplace(s.vectors.Row(i), max(count, 1))
	}
	return s
}

// spanOf returns the words that overlap some bytes of the text.
func (s *sentence) spanOf(bytes corpus.Span) span {
	start, _ := slices.BinarySearchFunc(s.words, bytes.Start+1, func(w parse.Word, at int) int { return w.Span.End - at })
	end, _ := slices.BinarySearchFunc(s.words, bytes.End, func(w parse.Word, at int) int { return w.Span.Start - at })
	return span{start, max(start, end)}
}

func (s *sentence) pairOf(aspect, opinion corpus.Span) pair {
	return pair{s.spanOf(aspect), s.spanOf(opinion)}
}

// negationReach is how many words before an opinion may negate it, where the rules do not say so.
const negationReach = 3

// withoutNegation returns an opinion without the "not" or "isn't very" that it starts with.
func (s *sentence) withoutNegation(o span) span {
	for i := o.start; i < min(o.end-1, o.start+negationReach); i++ {
		if s.words[i].Is(lexicon.Negator) {
			o.start = i + 1
			for o.start < o.end-1 && (s.words[o.start].Is(lexicon.Degree|lexicon.Copula|lexicon.Negator) || s.words[o.start].Tag == "DT") {
				o.start++
			}
			break
		}
	}
	return o
}

// followsNegator reports whether a negator stands shortly before a word, in its clause.
func (s *sentence) followsNegator(word int) bool {
	for i := word - 1; i >= max(0, word-negationReach) && !s.words[i].Joins; i-- {
		if s.words[i].Is(lexicon.Negator) {
			return true
		}
	}
	return false
}

func (s *sentence) wordsOf(part span) []parse.Word { return s.words[part.start:part.end] }
