// Package pos tags parts of speech with the averaged perceptron of github.com/jdkato/prose, which was
// trained on the English Web Treebank. It gives the same tags as that library, several times as
// fast: a word's features are looked up once, and not at each use, and it sums dense rows of weights.
package pos

import (
	"cmp"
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

// Word has the rows of a word's features, each under the feature's name.
type Word struct {
	// tag is the word's only tag, or -1.
	tag int8
	// These apply where the word is tagged,
	suffix2, suffix3, suffix4, prefix1, prefix2, prefix3, form, shape row
	// and these where a word near it is.
	before1, before1Suffix, before2, after1, after1Suffix, after2 row
	tag1AndForm, tag1AndSuffix                                    *byTag
}

// tagger is the model, with what it needs of each tag.
type tagger struct {
	*model
	// start and end stand on either side of a sentence.
	start, end [2]*Word
	bias       row
	tag1, tag2 byTag
	bothTags   []*byTag // by the earlier tag
}

var english = sync.OnceValue(func() *tagger {
	m := readModel(aptagmodel.English)
	t := &tagger{model: m, bias: m.rows[bias]}
	t.start = [2]*Word{new(m.asContext(firstTag)), new(m.asContext(tagBeforeFirst))}
	t.end = [2]*Word{new(m.asContext("-END-")), new(m.asContext("-END2-"))}
	for i, tag := range m.tags {
		t.tag1[i], t.tag2[i], t.bothTags = m.rows[tag1+tag], m.rows[tag2+tag], append(t.bothTags, m.paired(bothTags, tag))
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
	w := window[2]
	var cells [featureCount]kernel.Cell
	for i, r := range &[featureCount]row{
		t.bias, w.suffix3, w.prefix1, t.tag1[previous], t.tag2[earlier], t.bothTags[earlier][previous], w.form, w.tag1AndForm[previous],
		window[1].before1, window[1].before1Suffix, window[0].before2, window[3].after1, window[3].after1Suffix, window[4].after2,
		w.suffix2, w.suffix4, w.prefix2, w.prefix3, w.shape, w.tag1AndSuffix[previous],
	} {
		cells[i] = kernel.Cell{Column: int32(r), Value: 1}
	}
	var scores [kernel.Tile]float32
	kernel.SparseRow(&scores, t.weights, t.classes, cells[:])
	return slices.Index(scores[:], vek32.Max(scores[:t.classes]))
}

func (m *model) number(tag string) int { return slices.Index(m.tags, tag) }

var noRows byTag

func (m *model) paired(letter, value string) *byTag {
	return cmp.Or(m.afterTag[[2]string{letter, value}], &noRows)
}

// Describe looks up all the features of a word in lower case. That takes longer than tagging it, so callers keep the result.
func Describe(text string) Word {
	m, normal := english(), formOf(text)
	if text == "i" {
		text = "I"
	}
	w := m.asContext(normal)
	if tag, ok := fixedTags[text]; ok {
		w.tag = int8(m.number(tag))
	} else if strings.HasPrefix(text, "@") {
		w.tag = int8(m.number("NN"))
	} else if tag, ok := m.unambiguous[text]; ok {
		w.tag = int8(tag)
	}
	w.suffix2, w.suffix3, w.suffix4 = m.rows[suffix2+last(text, 2)], m.rows[suffix3+last(text, 3)], m.rows[suffix4+last(text, 4)]
	w.prefix1, w.prefix2, w.prefix3 = m.rows[prefix1+first(text, 1)], m.rows[prefix2+first(text, 2)], m.rows[prefix3+first(text, 3)]
	w.form, w.shape = m.rows[form+normal], m.rows[shape+shapeOf(text)]
	w.tag1AndForm, w.tag1AndSuffix = m.paired(tag1AndForm, normal), m.paired(tag1AndSuffix, last(text, 3))
	return w
}

// asContext looks up the features that a word of some form gives to those near it.
func (m *model) asContext(form string) Word {
	return Word{
		tag:     -1,
		before1: m.rows[before1+form], before1Suffix: m.rows[before1Suffix+last(form, 3)], before2: m.rows[before2+form],
		after1: m.rows[after1+form], after1Suffix: m.rows[after1Suffix+last(form, 3)], after2: m.rows[after2+form],
	}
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
