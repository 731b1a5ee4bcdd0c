package substitute

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// maxGap is how many tokens may stand between an adjective and its noun.
const maxGap = 3

// Faithful returns the edits of a mention that leave its claim as it was. The
// new word is evaluative, like the old one; has its polarity, strength and
// degree; fits the slot; and is one for which attested reports that a reviewer
// of this item used it of this aspect, to the same effect.
func Faithful(m *corpus.Mention, attested func(opinion string) bool) []Edit {
	written := m.OpinionSpan.Of(m.Text)
	word := strings.ToLower(written)
	class := classes[word]
	if class == nil || m.Polarity == 0 || m.Negated {
		return nil
	}
	before, after := m.Text[:m.OpinionSpan.Start], m.Text[m.OpinionSpan.End:]
	var edits []Edit
	for _, other := range class.words {
		// A word that is there already would be said twice.
		if other != word && attested(other) && !strings.Contains(strings.ToLower(m.Text), other) {
			cased := inCaseOf(written, other)
			edits = append(edits, splice(withArticle(before, cased), other, cased, after))
		}
	}
	if len(edits) == 0 || !plainSlot(m, class) {
		return nil
	}
	return edits
}

// plainSlot reports whether the opinion is an ordinary adjective that is simply
// asserted, so that any word of its class would do as well.
func plainSlot(m *corpus.Mention, class *class) bool {
	before, after := m.Text[:m.OpinionSpan.Start], m.Text[m.OpinionSpan.End:]
	left, right := corpus.Tokens(before), corpus.Tokens(after)
	word, previous, next := m.OpinionSpan.Of(m.Text), last(left), ""
	if len(right) > 0 {
		next = right[0]
	}
	switch {
	case slices.ContainsFunc(left, negations.Has),
		slices.Contains(left, "mean"), slices.Contains(right, "mean"), // "great, and I mean great"
		strings.Count(before, `"`)%2 == 1, strings.Count(before, "“") > strings.Count(before, "”"), previous == "'", // a quotation
		strings.HasSuffix(before, "-"), previous == "/", strings.HasPrefix(next, "-"), next == "/", // a compound
		wording.IsWord(previous) && word != strings.ToLower(word) && word != strings.ToUpper(word), // a name
		comparisons[previous], idioms[next],
		next != "" && unicode.IsDigit(rune(next[0])), // "a good 10 feet"
		next == "and" && !class.extreme:              // "nice and tight"
		return false
	}
	for anyAdverbs[last(left)] || gradableAdverbs[last(left)] {
		if class.extreme && gradableAdverbs[last(left)] {
			return false
		}
		left = left[:len(left)-1]
	}
	return links[last(left)] || beforeItsNoun(m)
}

func beforeItsNoun(m *corpus.Mention) bool {
	if m.AspectSpan.Empty() || m.AspectSpan.Start < m.OpinionSpan.End {
		return false
	}
	gap := corpus.Tokens(m.Text[m.OpinionSpan.End:m.AspectSpan.Start])
	return len(gap) <= maxGap && !slices.ContainsFunc(gap, func(token string) bool {
		return !wording.IsWord(token) || breaks[token]
	})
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
	if lower := strings.ToLower(word); strings.ContainsRune("aeiou", rune(lower[0])) && !strings.HasPrefix(lower, "use") {
		if shouted := article == "A" && word == strings.ToUpper(word); shouted {
			article += "N"
		} else {
			article += "n"
		}
	}
	return stem + article + before[len(trimmed):]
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
