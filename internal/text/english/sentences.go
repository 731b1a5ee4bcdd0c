package english

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seer-toolkit/seer/corpus"
)

// MaxTokens is the length at which a sentence that never ends is cut.
const MaxTokens = 150

// wrapWidth is the least length, in bytes, of a line that may have been broken
// by word wrap rather than by its writer.
const wrapWidth = 60

// Sentence is a sentence without the markup, bullets and list numbers around it.
type Sentence struct {
	Span   corpus.Span
	Tokens []Token
}

// Sentences cuts text into sentences, untagged. It expects what reviews are
// like: no space after a full stop, no capitals, HTML, and lists. A line break
// or a piece of markup ends a sentence.
func Sentences(text string) []Sentence {
	var sentences []Sentence
	tokens := make([]Token, 0, len(text)/4+1)
	for at := 0; at < len(text); {
		from := len(tokens)
		tokens, at = scanParagraph(tokens, text, at)
		for rest := tokens[from:]; len(rest) > 0; {
			rest = rest[leaderLength(rest):]
			n := sentenceLength(text, rest)
			if n > 0 {
				sentences = append(sentences, Sentence{corpus.Span{Start: rest[0].Span.Start, End: rest[n-1].Span.End}, rest[:n:n]})
			}
			rest = rest[n:]
		}
	}
	return sentences
}

// scanParagraph appends the tokens from text[at:] up to a line break or a piece
// of markup, and returns the place after that.
func scanParagraph(tokens []Token, text string, at int) ([]Token, int) {
	for line := at; at < len(text); {
		r, size := runeAt(text, at)
		switch {
		case r == '\n':
			if next, _ := runeAt(text, at+size); at-line < wrapWidth || !unicode.IsLower(next) {
				return tokens, at + size
			}
			at += size
			line = at
		case unicode.IsSpace(r):
			at += size
		case (r == '<' || r == '[') && markupLength(text[at:]) > 0:
			return tokens, at + markupLength(text[at:])
		default:
			t := tokenAt(text, at)
			tokens, at = append(tokens, t), t.Span.End
		}
	}
	return tokens, at
}

// leaderLength counts the dashes, bullets, smileys and list numbers that tokens start with.
func leaderLength(tokens []Token) int {
	for i, t := range tokens {
		var next Token
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		numbered := len(t.Word) <= 2 && unicode.IsDigit(rune(t.Word[0])) && (next.Word == "." || next.Word == ")")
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
		before, t, next := tokens[i-1], tokens[i], tokens[i+1]
		if endsSentence(before, t, next) {
			n := i + 1
			for n < min(len(tokens), MaxTokens) && touch(tokens[n-1], tokens[n]) && strings.Trim(tokens[n].Word, `.!?"')]`) == "" {
				n++
			}
			return n
		}
		// The full stop was left out: "works fine The case is flimsy".
		if t.Capital && before.IsWord() && opensSentence(text[t.Span.Start:]) && (touch(before, t) || !before.Capital && !next.Capital) {
			return i
		}
	}
	return min(len(tokens), MaxTokens)
}

// endsSentence reports whether t, between before and next, is a sentence's last mark.
func endsSentence(before, t, next Token) bool {
	switch {
	case t.Word[0] == '!' || t.Word[0] == '?':
		return next.Word != ")" || before.Word != "("
	case strings.HasPrefix(t.Word, "..") || t.Word == "…":
		return next.Capital || next.Word == "i"
	case t.Word != "." || next.Word == ",":
		return false
	case unicode.IsDigit(rune(next.Word[0])) && touch(t, next) && !touch(before, t):
		return false // ".73 mm"
	case !touch(before, t):
		return true
	}
	switch before.Word {
	case "mr", "mrs", "ms", "dr", "st", "vs", "approx", "esp", "incl", "mt", "www":
		return false
	case "etc", "ft", "oz", "lb", "lbs", "min", "hr", "hrs", "inc", "jr", "ave":
		return next.Capital || next.Word == "i"
	case "no":
		return !unicode.IsDigit(rune(next.Word[0]))
	}
	if len(before.Word) == 1 && unicode.IsLetter(rune(before.Word[0])) { // "e.g.", "J. Smith"
		return next.Capital && slices.Contains(openers, next.Word) || next.Word == "i"
	}
	return !touch(t, next) || !slices.Contains([]string{"com", "net", "org", "edu"}, next.Word)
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
