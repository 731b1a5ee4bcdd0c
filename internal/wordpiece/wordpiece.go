// Package wordpiece splits text into the subwords of a BERT vocabulary, as
// Hugging Face's tokenizers library does, and keeps each one's place in the text.
package wordpiece

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Token is a subword: its row in the vocabulary, and the bytes [Start, End) of
// the text that it stands for.
type Token struct {
	ID         int32
	Start, End int
}

// Tokeniser is a WordPiece vocabulary with its normalisation. It is safe for
// concurrent use.
type Tokeniser struct {
	// CLS and SEP are the ids that a model expects before and after a text.
	CLS, SEP int32
	// Size is one more than the largest id.
	Size int

	initial, continuing map[string]int32 // subwords that start a word, and the others less their prefix
	unknown             int32
	maxWordRunes        int

	clean, splitCJK, stripAccents, lowercase bool
}

// Tokenise returns the subwords of text, without CLS and SEP. The name of a
// special token in the text, such as "[SEP]", is text like any other.
func (t *Tokeniser) Tokenise(text string) []Token {
	s := scanner{Tokeniser: t}
	for start := 0; start < len(text); {
		r, size := utf8.DecodeRuneInString(text[start:])
		s.read(r, start, start+size)
		start += size
	}
	s.endWord()
	return s.tokens
}

// scanner is the state of one call of Tokenise.
type scanner struct {
	*Tokeniser
	tokens  []Token
	word    []byte   // the normalised word so far
	letters []letter // its runes
}

// letter is a rune of a normalised word.
type letter struct {
	offset     int // in the word
	start, end int // of the rune of the text that it came from
}

// read normalises one rune of the text.
func (s *scanner) read(r rune, start, end int) {
	if s.clean && isDropped(r) {
		return
	}
	alone := s.splitCJK && unicode.Is(ideographs, r)
	if alone {
		s.endWord()
	}
	if s.stripAccents && r >= utf8.RuneSelf {
		for _, part := range norm.NFD.String(string(r)) {
			if !unicode.Is(unicode.Mn, part) {
				s.add(part, start, end)
			}
		}
	} else {
		s.add(r, start, end)
	}
	if alone {
		s.endWord()
	}
}

// add puts a rune in the word. Spaces end a word, and a punctuation mark is one.
func (s *scanner) add(r rune, start, end int) {
	if unicode.IsSpace(r) {
		s.endWord()
		return
	}
	alone := unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
	if alone {
		s.endWord()
	}
	if s.lowercase {
		if r == 'İ' { // the one capital whose lower case is two runes
			s.add('i', start, end)
			r = '\u0307'
		}
		r = unicode.ToLower(r)
	}
	s.letters = append(s.letters, letter{len(s.word), start, end})
	s.word = utf8.AppendRune(s.word, r)
	if alone {
		s.endWord()
	}
}

// endWord emits the word's subwords, or the unknown token if it has no spelling in them.
func (s *scanner) endWord() {
	before, n := len(s.tokens), len(s.letters)
	if n > s.maxWordRunes || !s.spell() {
		s.tokens = append(s.tokens[:before], Token{s.unknown, s.letters[0].start, s.letters[n-1].end})
	}
	s.word, s.letters = s.word[:0], s.letters[:0]
}

// spell emits the longest subword that starts the rest of the word, until none is left.
func (s *scanner) spell() bool {
	vocabulary := s.initial
	for first := 0; first < len(s.letters); vocabulary = s.continuing {
		last, end := len(s.letters)-1, len(s.word)
		for {
			if id, ok := vocabulary[string(s.word[s.letters[first].offset:end])]; ok {
				s.tokens = append(s.tokens, Token{id, s.letters[first].start, s.letters[last].end})
				break
			}
			if last == first {
				return false
			}
			last, end = last-1, s.letters[last].offset
		}
		first = last + 1
	}
	return true
}

// isDropped says whether cleaning removes r. Bytes that are not UTF-8 are removed too.
func isDropped(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

// ideographs are the CJK blocks in which BERT takes each character for a word.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}
