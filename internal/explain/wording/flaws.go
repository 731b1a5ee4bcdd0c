package wording

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Flaws is the set of reasons why a sentence reads badly on its own.
type Flaws uint8

// The flaws that FindFlaws finds.
const (
	// TooLong is a sentence of more than maxWords words.
	TooLong Flaws = 1 << iota
	// Fragment is too short to say anything, is cut off, or is part of a list or an aside.
	Fragment
	// Question asks and does not tell.
	Question
	// Anaphoric needs the sentence before it: "That one was worse."
	Anaphoric
)

const (
	maxWords = 32
	// minWords passes "Great tone for jazz" and not "Great tone".
	minWords = 4
	// maxOpeningWords is the length of the longest anaphoric opening.
	maxOpeningWords = 4
)

// FindFlaws returns the flaws of a sentence, given its text and its corpus.Tokens.
func FindFlaws(text string, tokens []string) Flaws {
	words := Words(tokens)
	var flaws Flaws
	if len(words) > maxWords {
		flaws |= TooLong
	}
	if len(words) < minWords {
		flaws |= Fragment
	}
	if len(words) < 2 {
		return flaws
	}
	if cutOff(text, tokens) || words[0] == "is" || words[0] == "are" {
		flaws |= Fragment
	}
	if slices.ContainsFunc(tokens, func(t string) bool { return t[0] == '?' }) || auxiliaries[words[0]] && subjects[words[1]] {
		flaws |= Question
	}
	if connectives[words[0]] || opensAnaphorically(words) {
		flaws |= Anaphoric
	}
	return flaws
}

func cutOff(text string, tokens []string) bool {
	first, last := tokens[0], tokens[len(tokens)-1]
	return !IsWord(first) && first != `"` ||
		danglingWords[last] || strings.Trim(last, ",:;-") == "" ||
		strings.Count(text, "(") != strings.Count(text, ")") || strings.Count(text, `"`)%2 == 1
}

func opensAnaphorically(words []string) bool {
	for n := range min(len(words), maxOpeningWords) {
		if anaphoricOpenings[strings.Join(words[:n+1], " ")] {
			return true
		}
	}
	return false
}

// Untidy reports whether a sentence lacks its capital or its closing mark, has a
// run of marks, or is shouted. It is fit to show, but a tidy one looks better.
func Untidy(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	return !unicode.IsUpper(first) || !strings.ContainsRune(`.!")`, last) || !strings.ContainsFunc(text, unicode.IsLower) ||
		strings.Contains(text, "..") || strings.Contains(text, "!!") || strings.Contains(text, ",,")
}

// Hedged reports whether a sentence qualifies its verdict or turns to another
// product, which makes the verdict easier to misread.
func Hedged(tokens []string) bool {
	return slices.ContainsFunc(tokens, hedges.Has)
}
