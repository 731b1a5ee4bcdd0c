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

	// The word lists are model-written.
	connectives = " and but or so also however then plus yet though although otherwise besides anyway anyways " +
		"therefore thus hence instead which because nor second secondly third thirdly finally lastly again " +
		"additionally moreover furthermore nevertheless nonetheless meanwhile either neither except whereas " +
		"still unlike likewise similarly consequently especially both he she his her "
	hedges            = " but however although though if would perhaps maybe might unless except until other others another previous either "
	danglingWords     = " a an the and but or with of to for because than my your their very "
	auxiliaries       = " is are was were do does did can could would should will has have "
	subjects          = " i you it they we there anyone "
	anaphoricOpenings = "that one|that said|that being|having said|other than|on the other|in addition|" +
		"as a result|because of this|because of that|for that reason|for this reason|that is why|that 's why|this is why|" +
		"with that|the other|the former|the latter|the same|same with|same goes|another|even so|even then|after that|" +
		"for example|for instance|once again|the only one|since then|in fact|in conclusion|" +
		"that way|this way|that was|those|as i said|like i said|as mentioned|as i mentioned|not only that|aside from that"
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
	if slices.ContainsFunc(tokens, func(t string) bool { return t[0] == '?' }) || Among(words[0], auxiliaries) && Among(words[1], subjects) {
		flaws |= Question
	}
	if Among(words[0], connectives) || opensAnaphorically(words) {
		flaws |= Anaphoric
	}
	return flaws
}

func cutOff(text string, tokens []string) bool {
	first, last := tokens[0], tokens[len(tokens)-1]
	return !IsWord(first) && first != `"` ||
		Among(last, danglingWords) || strings.Trim(last, ",:;-") == "" ||
		strings.Count(text, "(") != strings.Count(text, ")") || strings.Count(text, `"`)%2 == 1
}

func opensAnaphorically(words []string) bool {
	opening := strings.Join(words[:min(len(words), 4)], " ") + " "
	for phrase := range strings.SplitSeq(anaphoricOpenings, "|") {
		if rest, ok := strings.CutPrefix(opening, phrase); ok && rest[0] == ' ' {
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
	return slices.ContainsFunc(tokens, func(token string) bool { return Among(token, hedges) })
}
