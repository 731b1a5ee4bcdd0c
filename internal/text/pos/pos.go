// Package pos tags parts of speech with the averaged perceptron of github.com/jdkato/prose, which was
// trained on the English Web Treebank. It gives the same tags as that library, several times as
// fast: a word's features are looked up once, and not at each use, and it sums dense rows of weights.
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
	// rows has those of its own features, and those that it gives to the words near it.
	rows valueRows
	// tag is its only tag, or -1.
	tag int8
}

// tagger is the model, with what it needs of each tag.
type tagger struct {
	*model
	// start and end stand on either side of a sentence.
	start, end [2]*Word
	// ofTag has the rows of the features whose value is a tag.
	ofTag []valueRows
	bias  row
}

var english = sync.OnceValue(func() *tagger {
	m := readModel(aptagmodel.English)
	t := &tagger{model: m, bias: m.rowsOf("")[bias]}
	t.start = [2]*Word{new(m.wordOfForm(firstTag)), new(m.wordOfForm(tagBeforeFirst))}
	t.end = [2]*Word{new(m.wordOfForm("-END-")), new(m.wordOfForm("-END2-"))}
	for _, tag := range m.tags {
		t.ofTag = append(t.ofTag, *m.rowsOf(tag))
	}
	return t
})

// Tag calls set with the Penn Treebank tag of each of a sentence's n words.
// It is safe for concurrent use.
func Tag(n int, word func(i int) *Word, set func(i int, tag string)) {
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
			tag = t.predict((*[5]*Word)(words[i:]), previous, earlier)
		}
		set(i, t.tags[tag])
		previous, earlier = tag, previous
	}
}

// predict returns the best tag for the middle one of five words, given the two tags before it.
// It sums in the library's order, so that rounding breaks ties in the same way.
func (t *tagger) predict(window *[5]*Word, previous, earlier int) int {
	w, ofEarlier := &window[2].rows, &t.ofTag[earlier]
	var cells [featureCount]kernel.Cell
	for i, r := range &[featureCount]row{
		t.bias, w[suffix3], w[prefix1], t.ofTag[previous][tag1], ofEarlier[tag2], t.paired[ofEarlier[bothTags]][previous],
		w[form], t.paired[w[tag1AndForm]][previous],
		window[1].rows[before1], window[1].rows[before1Suffix], window[0].rows[before2],
		window[3].rows[after1], window[3].rows[after1Suffix], window[4].rows[after2],
		w[suffix2], w[suffix4], w[prefix2], w[prefix3], w[shape], t.paired[w[tag1AndSuffix]][previous],
	} {
		cells[i] = kernel.Cell{Column: int32(r), Value: 1}
	}
	var scores [kernel.Tile]float32
	kernel.SparseRow(&scores, t.weights, t.classes, cells[:])
	return slices.Index(scores[:], vek32.Max(scores[:t.classes]))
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
	for feature, value := range [featureCount]string{
		suffix2: last(text, 2), suffix3: last(text, 3), suffix4: last(text, 4), tag1AndSuffix: last(text, 3),
		prefix1: first(text, 1), prefix2: first(text, 2), prefix3: first(text, 3), shape: shapeOf(text),
	} {
		if value != "" {
			w.rows[feature] = m.rowsOf(value)[feature]
		}
	}
	return w
}

// wordOfForm returns a Word in which only the features that follow from its form are right.
func (m *model) wordOfForm(form string) Word {
	w, ofSuffix := Word{*m.rowsOf(form), -1}, m.rowsOf(last(form, 3))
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
