package english

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seer-toolkit/seer/internal/text/clean"
)

// MaxTokens is the length at which a sentence that never ends is cut.
const MaxTokens = 150

// Sentence is a sentence without the bullets and list numbers around it.
type Sentence struct {
	Span   Span
	Tokens []Token
}

// Sentences cuts a [clean.Text] into sentences, untagged. It expects what reviews are
// like: no space after a full stop, no capitals, and lists. A line break ends a sentence.
func Sentences(text string) []Sentence { return new(Splitter).Sentences(text) }

// Splitter cuts one text after another in the same memory.
type Splitter struct {
	tokens    []Token
	sentences []Sentence
}

// Sentences is [Sentences] with a result that lasts until the next call.
func (s *Splitter) Sentences(text string) []Sentence {
	tokens, sentences := slices.Grow(s.tokens[:0], len(text)/4+1), s.sentences[:0]
	at := 0
	for line := range strings.Lines(text) {
		from := len(tokens)
		for t := (Token{Span: Span{at, at}}); t.next(text[:at+len(line)]); {
			tokens = append(tokens, t)
		}
		at += len(line)
		for rest := tokens[from:]; len(rest) > 0; {
			rest = rest[leaderLength(rest):]
			n := sentenceLength(text, rest)
			if n > 0 {
				sentences = append(sentences, Sentence{Span{Start: rest[0].Span.Start, End: rest[n-1].Span.End}, rest[:n:n]})
			}
			rest = rest[n:]
		}
	}
	s.tokens, s.sentences = tokens, sentences
	return sentences
}

// leaderLength counts the dashes, bullets, smileys and list numbers that tokens start with.
func leaderLength(tokens []Token) int {
	for i, t := range tokens {
		var next Token
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		numbered := len(t.Word) <= 2 && t.isNumber() && (next.Word == "." || next.Word == ")")
		opens := (t.Word == `"` || t.Word == "(" || t.Word == "$") && next.IsWord() && touch(t, next)
		if t.IsWord() && !numbered || opens {
			return i
		}
	}
	return len(tokens)
}

// sentenceLength counts the tokens of the first sentence.
func sentenceLength(text string, tokens []Token) int {
	for i := 1; i < min(len(tokens)-1, MaxTokens); i++ {
		if first := tokens[i].Word[0]; 'a' <= first && first <= 'z' && !tokens[i].Capital {
			continue
		}
		before, t, next := tokens[i-1], tokens[i], tokens[i+1]
		if endsSentence(tokens, i) {
			n := i + 1
			for n < min(len(tokens), MaxTokens) && touch(tokens[n-1], tokens[n]) && strings.Trim(tokens[n].Word, `.!?"')]`) == "" {
				n++
			}
			return n
		}
		if endsAtEmoji(text, before, t) {
			return i
		}
		// The full stop was left out: "works fine The case is flimsy".
		if t.Capital && before.IsWord() && opensSentence(text[t.Span.Start:]) && (touch(before, t) || !before.Capital && !next.Capital) {
			return i
		}
	}
	return min(len(tokens), MaxTokens)
}

// endsSentence reports whether tokens[i], which has a token on either side, is a sentence's last mark.
func endsSentence(tokens []Token, i int) bool {
	before, t, next := tokens[i-1], tokens[i], tokens[i+1]
	switch {
	case t.Word[0] == '!' || t.Word[0] == '?':
		return next.Word != ")" || before.Word != "("
	case strings.HasPrefix(t.Word, "..") || t.Word == "…":
		return next.Capital || next.Word == "i"
	case t.Word != "." || next.Word == ",":
		return false
	case next.isNumber() && touch(t, next) && !touch(before, t):
		return false // ".73 mm"
	case !touch(before, t):
		return true
	}
	opens := next.Capital && slices.Contains(openers, next.Word) || next.Word == "i"
	unit := strings.TrimLeft(before.Word, "0123456789./-")
	measured := unit != before.Word || i > 1 && tokens[i-2].isNumber()
	switch {
	case slices.Contains(leadingAbbreviations, before.Word):
		return false
	case measured && slices.Contains(units, unit):
		// A name follows in "a 9 lb. Gibson", and a sentence in "It is 9 lb. Very heavy."
		article := slices.ContainsFunc(tokens[max(0, i-3):i], func(t Token) bool { return t.Word == "a" || t.Word == "the" || t.Word == "my" })
		return opens || next.Capital && !article
	case slices.Contains(trailingAbbreviations, before.Word):
		return opens || next.Capital
	case before.Word == "no":
		return !next.isNumber()
	case len(before.Word) == 1 && unicode.IsLetter(rune(before.Word[0])): // "e.g.", "J. Smith"
		return opens
	}
	return true
}

// Abbreviations that never end a sentence, those that may, and those that follow a number.
var (
	leadingAbbreviations  = strings.Fields("mr mrs ms dr prof st mt vs approx appx esp incl excl eg ie cf")
	trailingAbbreviations = strings.Fields("etc ft oz lb lbs min hr hrs inc ltd co corp jr sr ave blvd rd dept misc avg vol pkg qty mfg orig tbsp tsp")
	units                 = strings.Fields("in ft yd mm cm oz fl lb lbs kg gal qt pt sq sec min mins hr hrs wk wks mo mos yr yrs pc pcs")
)

// endsAtEmoji reports whether an emoji between two tokens stands for a full stop: "No hum 😍 Great tone".
func endsAtEmoji(text string, before, t Token) bool {
	between := text[before.Span.End:t.Span.Start]
	return t.Capital && strings.ContainsFunc(between, clean.IsEmoji) && !strings.ContainsAny(between, "®™") && !clean.Unfinished(before.Word)
}

// openers start a sentence wherever they have a capital.
var openers = []string{"the", "this", "these", "it", "they", "there", "if", "however", "overall", "pros", "cons"}

// opensSentence reports whether s starts with one of the openers.
func opensSentence(s string) bool {
	return slices.ContainsFunc(openers, func(word string) bool {
		after, _ := runeAt(s, len(word))
		return len(s) > len(word) && s[1:len(word)] == word[1:] && s[0]|0x20 == word[0] && !inWord(after)
	})
}

// touch reports whether nothing stands between a and b.
func touch(a, b Token) bool { return a.Span.End == b.Span.Start }
