package substitute

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Replaceable reports whether a mention's opinion is a generic adjective that is simply
// asserted of a named aspect, and on which nothing else in the sentence depends.
func Replaceable(m *corpus.Mention) bool {
	written := m.OpinionSpan.Of(m.Text)
	if !replaceable[m.Opinion] || !strings.EqualFold(written, m.Opinion) || m.Polarity == 0 || m.Negated || m.AspectSpan.Empty() {
		return false
	}
	tokens := corpus.Tokens(m.Text)
	if slices.ContainsFunc(tokens, dependent.Has) || limitingOpenings[tokens[0]] || strings.ContainsAny(m.Text, `"“”?/(`) {
		return false
	}
	left := corpus.Tokens(m.Text[:m.OpinionSpan.Start])
	if wording.IsWord(last(left)) && written != m.Opinion && written != strings.ToUpper(written) { // part of a name
		return false
	}
	if intensifiers[last(left)] {
		left = left[:len(left)-1]
	}
	if attributive(m) {
		return (len(left) == 0 || beforeAttributes[last(left)] || last(left) == ",") && endsClause(m.Text[m.AspectSpan.End:])
	}
	// The aspect is the verb ("sounds great"), or stands right before it.
	between := corpus.Tokens(m.Text[min(m.AspectSpan.End, m.OpinionSpan.Start):m.OpinionSpan.Start])
	return m.AspectSpan.End <= m.OpinionSpan.Start && linkingVerbs[last(left)] && len(between) <= 2 &&
		unmodified(m.Text[:m.AspectSpan.Start]) && !coordinated(m.Text[:m.AspectSpan.Start]) && endsClause(m.Text[m.OpinionSpan.End:])
}

// unmodified reports whether the words before an aspect leave it whole. What others say
// of "the room" need not be true of "the massage room".
func unmodified(before string) bool {
	previous := last(corpus.Tokens(before))
	return !wording.IsWord(previous) || subjects[previous] || previous == "and" || previous == "our"
}

// coordinated reports whether the words before an aspect join it to another, which
// shares its opinion: "the tone and price are great", "it looks and sounds great".
func coordinated(before string) bool {
	left := corpus.Tokens(before)
	for len(left) > 0 && last(left) != "and" && last(left) != "&" && last(left) != "," && last(left) != "of" {
		left = left[:len(left)-1]
	}
	// A verb before the conjunction shows that it joins two clauses.
	return len(left) > 0 && (last(left) == "of" || len(left) < 4 || linkingVerbs[left[len(left)-2]] || !slices.ContainsFunc(left, linkingVerbs.Has))
}

// attributive reports whether the opinion stands right before its aspect.
func attributive(m *corpus.Mention) bool {
	return m.AspectSpan.Start > m.OpinionSpan.End && strings.TrimSpace(m.Text[m.OpinionSpan.End:m.AspectSpan.Start]) == ""
}

// endsClause reports whether the rest of a sentence is nothing, or a clause of its own.
// Anything else would qualify the opinion ("good for jazz") or explain it ("great, very bright").
func endsClause(rest string) bool {
	right := corpus.Tokens(rest)
	if !slices.ContainsFunc(right, wording.IsWord) {
		return true
	}
	joined := false
	for len(right) > 1 && (right[0] == "," || right[0] == "and") {
		right, joined = right[1:], joined || right[0] != ","
	}
	if joined {
		return subjects[right[0]] || verbs[right[0]]
	}
	// After a bare comma, only a verdict on something else: "good strings, great price".
	return strings.HasPrefix(rest, ",") && (right[0] == "the" || replaceable[right[0]] && len(right) > 1 && wording.IsWord(right[1]) && !limitingOpenings[right[1]])
}

// Attests reports whether a mention plainly says that its aspect is as its opinion, an
// adjective, describes, so that the word can stand in another reviewer's sentence.
func Attests(m *corpus.Mention, words lexicon.Lexicon) bool {
	entry := words[m.Opinion]
	if m.Negated || m.AspectSpan.Empty() || !entry.Is(lexicon.Adjective|lexicon.Relative) || entry.Base != m.Opinion ||
		corpus.Name(m.OpinionSpan.Of(m.Text)) != m.Opinion {
		return false
	}
	left, right := corpus.Tokens(m.Text[:m.OpinionSpan.Start]), corpus.Tokens(m.Text[m.OpinionSpan.End:])
	return !qualifiers[last(left)] && (len(right) == 0 || right[0] != "enough" && right[0] != "to" && right[0] != "for")
}

// Specific puts an opinion in the place of a Replaceable mention's. It reports false if
// the sentence has the word already, or if a phrase would stand before a noun or after "very".
func Specific(m *corpus.Mention, opinion string) (Edit, bool) {
	word := corpus.Spoken(opinion)
	if strings.Contains(strings.ToLower(m.Text), word) || word != opinion && (attributive(m) || intensifiers[last(corpus.Tokens(m.Text[:m.OpinionSpan.Start]))]) {
		return Edit{}, false
	}
	cased := inCaseOf(m.OpinionSpan.Of(m.Text), word)
	return splice(withArticle(m.Text[:m.OpinionSpan.Start], cased), opinion, cased, m.Text[m.OpinionSpan.End:]), true
}

func last(tokens []string) string {
	if len(tokens) == 0 {
		return ""
	}
	return tokens[len(tokens)-1]
}

// withArticle makes an "a" or "an" at the end of before agree with word, which
// is in the letter case that it will be written in.
func withArticle(before, word string) string {
	trimmed := strings.TrimRightFunc(before, unicode.IsSpace)
	stem := strings.TrimRightFunc(trimmed, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	article := trimmed[len(stem):]
	if !strings.EqualFold(article, "a") && !strings.EqualFold(article, "an") {
		return before
	}
	article = article[:1]
	if lower := strings.ToLower(word); startsWithVowelSound(lower) {
		if shouted := article == "A" && word == strings.ToUpper(word); shouted {
			article += "N"
		} else {
			article += "n"
		}
	}
	return stem + article + before[len(trimmed):]
}

func startsWithVowelSound(word string) bool {
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
	}
	return startsWith("a", "e", "i", "o", "u", "honest") && !startsWith("us", "uniq", "unif", "univ", "eu")
}

// inCaseOf writes word in the letter case of model.
func inCaseOf(model, word string) string {
	switch {
	case model == strings.ToUpper(model):
		return strings.ToUpper(word)
	case unicode.IsUpper(rune(model[0])):
		return strings.ToUpper(word[:1]) + word[1:]
	}
	return word
}
