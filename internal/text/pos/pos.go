// Package pos tags parts of speech with the averaged perceptron of github.com/jdkato/prose, which was
// trained on the English Web Treebank. It gives the same tags as that library several times as fast, since
// a word's features are looked up and summed once, and not at each use. It takes longer to load.
package pos

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/jdkato/prose/v3/tag/aptagmodel"
	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// What the model sees before a sentence's first word, as its tags.
const firstTag, tagBeforeFirst = "-START-", "-START2-"

// fixedTags has the tokens that the library tags without its model: the treebank's own marks, and emoticons.
var fixedTags = map[string]string{"-": "-", "0": "-NONE-", "*": "-NONE-", "o_o": "SYM", "o_0": "SYM", "v_v": "SYM"}

// Word is what the model needs of a word.
type Word struct {
	// tag is its only tag, or -1.
	tag int8
	// rows has the features of its form, among them those that it gives to the words near it.
	rows valueRows
	// own is the sum of the features that depend on nothing but the word.
	own [maxTags]float32
}

// tagger is the model, with what it needs of each tag.
type tagger struct {
	*model
	// start and end stand on either side of a sentence.
	start, end [2]*Word
	// afterTags has a row that sums the features of two tags, by the previous one and the one before that.
	afterTags [maxTags]byTag
}

var english = sync.OnceValue(func() *tagger {
	t := &tagger{model: readModel(aptagmodel.English)}
	t.start = [2]*Word{new(t.wordOfForm(firstTag)), new(t.wordOfForm(tagBeforeFirst))}
	t.end = [2]*Word{new(t.wordOfForm("-END-")), new(t.wordOfForm("-END2-"))}
	for i, previous := range t.tags {
		for j, earlier := range t.tags {
			var sum scores
			t.sum(&sum, t.rowsOf("")[bias], t.rowsOf(previous)[tag1], t.rowsOf(earlier)[tag2], t.paired[t.rowsOf(earlier)[bothTags]][i])
			t.afterTags[i][j] = t.addRow(&sum)
		}
	}
	return t
})

// Tag calls set with the Penn Treebank tag of each of a sentence's n words. It gives up, and returns false,
// where two tags tie, which is rare: which one the library takes depends on its rounding.
// Tag is safe for concurrent use.
func Tag(n int, word func(i int) *Word, set func(i int, tag string)) bool {
	t := english()
	words := append(make([]*Word, 0, 64), t.start[:]...)
	for i := range n {
		words = append(words, word(i))
	}
	words = append(words, t.end[:]...)
	previous, earlier := t.classes, t.classes+1 // firstTag and tagBeforeFirst
	for i := range n {
		tag := int(words[i+2].tag)
		if tag < 0 {
			if tag = t.predict((*[5]*Word)(words[i:]), previous, earlier); tag < 0 {
				return false
			}
		}
		set(i, t.tags[tag])
		previous, earlier = tag, previous
	}
	return true
}

// tieMargin is half the step between scores, since the weights have three decimals.
const tieMargin = 0.0005

// predict returns the best tag for the middle one of five words, given the two tags before it, or -1 for a tie.
func (t *tagger) predict(window *[5]*Word, previous, earlier int) int {
	var all scores
	w := window[2]
	t.sum(&all, t.afterTags[previous][earlier], t.paired[w.rows[tag1AndForm]][previous], t.paired[w.rows[tag1AndSuffix]][previous],
		window[1].rows[before1], window[1].rows[before1Suffix], window[0].rows[before2],
		window[3].rows[after1], window[3].rows[after1Suffix], window[4].rows[after2])
	kernel.Axpy(all[:maxTags], 1, w.own[:])
	least, best, ties := vek32.Max(all[:t.classes])-tieMargin, -1, -1
	for tag, score := range all[:t.classes] {
		if score > least {
			best, ties = tag, ties+1
		}
	}
	if ties > 0 {
		return -1
	}
	return best
}

// Describe looks up all the features of a word in lower case. That takes longer than tagging it, so callers keep the result.
func Describe(text string) Word {
	m := english()
	w := m.wordOfForm(formOf(text))
	if text == "i" {
		text = "I"
	}
	if tag, ok := fixedTags[text]; ok {
		w.tag = int8(slices.Index(m.tags, tag))
	} else if strings.HasPrefix(text, "@") {
		w.tag = int8(slices.Index(m.tags, "NN"))
	} else if tag, ok := m.unambiguous[text]; ok {
		w.tag = int8(tag)
	}
	var own scores
	m.sum(&own, w.rows[form], m.rowsOf(shapeOf(text))[shape],
		m.rowsOf(last(text, 2))[suffix2], m.rowsOf(last(text, 3))[suffix3], m.rowsOf(last(text, 4))[suffix4],
		m.rowsOf(first(text, 1))[prefix1], m.rowsOf(first(text, 2))[prefix2], m.rowsOf(first(text, 3))[prefix3])
	w.own, w.rows[tag1AndSuffix] = [maxTags]float32(own[:]), m.rowsOf(last(text, 3))[tag1AndSuffix]
	return w
}

// wordOfForm returns a Word in which only the features that follow from its form are right.
func (m *model) wordOfForm(form string) Word {
	w, ofSuffix := Word{tag: -1, rows: *m.rowsOf(form)}, m.rowsOf(last(form, 3))
	w.rows[before1Suffix], w.rows[after1Suffix] = ofSuffix[before1Suffix], ofSuffix[after1Suffix]
	return w
}

// formOf returns a word as the model knows it, with one form for all compounds, one for years and one for other numbers.
func formOf(text string) string {
	switch pastDigits := strings.TrimLeft(text, "0123456789"); {
	case strings.Contains(text, "-") && text[0] != '-':
		return "!HYPHEN"
	case len(text) == len("1999") && pastDigits == "":
		return "!YEAR"
	case pastDigits != text:
		return "!DIGITS"
	}
	return text
}

// shapeOf returns the model's name for the kind of characters that a word has.
func shapeOf(text string) string {
	has := func(kind func(rune) bool) bool { return strings.ContainsFunc(text, kind) }
	switch {
	case has(unicode.IsLower):
		return "xx"
	case has(unicode.IsUpper):
		return "XX"
	case has(unicode.IsDigit):
		return "d"
	case has(unicode.IsPunct), has(unicode.IsSymbol):
		return "p"
	}
	return "o"
}

// first returns the first n characters of text, or all.
func first(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i]
		}
	}
	return text
}

// last returns the last n characters of text, or all.
func last(text string, n int) string { return text[len(first(text, utf8.RuneCountInString(text)-n)):] }
