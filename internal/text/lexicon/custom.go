package lexicon

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/wordlist"
)

// Custom is what a user adds to the lexicon and vetoes. Its words are names as
// [corpus.Name] makes them, and its aspects are singular.
type Custom struct {
	Aspects     []string `json:"aspects,omitempty"`
	NotAspects  []string `json:"not_aspects,omitempty"`
	Positive    []string `json:"positive,omitempty"`
	Negative    []string `json:"negative,omitempty"`
	NotOpinions []string `json:"not_opinions,omitempty"`
	// Withhold lists words and phrases that keep a sentence from being shown.
	Withhold []string `json:"withhold,omitempty"`
}

// maxPhrase is the most words that a user's aspect or opinion may have.
const maxPhrase = 8

// opposites pairs the kinds of line that cannot both hold one word.
var opposites = [][2]string{{"aspect", "not_aspect"}, {"positive", "negative"}, {"positive", "not_opinion"}, {"negative", "not_opinion"}}

// ReadCustom reads a file of lines such as these, where # starts a comment:
//
//	aspect: neck profile, headstock
//	not aspect: shipping
//	positive: twangy
//	negative: ice picky
//	not opinion: cool
//	withhold: acme, free sample
func ReadCustom(path string) (Custom, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Custom{}, err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return Custom{}, fmt.Errorf("%s: %w", path, err)
	}
	var c Custom
	lists := map[string]*[]string{
		"aspect": &c.Aspects, "not_aspect": &c.NotAspects, "positive": &c.Positive, "negative": &c.Negative, "not_opinion": &c.NotOpinions,
		"withhold": &c.Withhold,
	}
	listed := map[[2]string]int{} // the line that has a word under a kind
	for _, line := range wordlist.Parse(text) {
		kind, names, err := customEntries(line)
		if err == nil && len(names) > 0 && lists[kind] == nil {
			err = fmt.Errorf("%q is not one of aspect, not aspect, positive, negative, not opinion, withhold", corpus.Spoken(kind))
		}
		if err != nil {
			return Custom{}, fmt.Errorf("%s:%d: %w", path, line.Number, err)
		}
		for _, name := range names {
			listed[[2]string{kind, name}] = line.Number
			for _, pair := range opposites {
				if a, b := listed[[2]string{pair[0], name}], listed[[2]string{pair[1], name}]; a > 0 && b > 0 {
					return Custom{}, fmt.Errorf("%s:%d: line %d says the opposite of %q", path, line.Number, min(a, b), corpus.Spoken(name))
				}
			}
			*lists[kind] = append(*lists[kind], name)
		}
	}
	return c, nil
}

// customEntries returns the kind of a line of a user's list, and its entries as names.
func customEntries(line wordlist.Line) (kind string, names []string, err error) {
	label := strings.Join(line.Words, ", ")
	if all := strings.Join(slices.Concat(line.Words, line.Values), " "); !utf8.ValidString(all) {
		return "", nil, fmt.Errorf("%q is not UTF-8; save the file as UTF-8", all)
	}
	if line.Values == nil {
		return "", nil, fmt.Errorf("%q has no colon; a line is like `aspect: neck profile, headstock`", label)
	}
	kind = english.Singular(corpus.Name(label))
	for _, words := range line.Values {
		name := corpus.Name(words)
		if strings.Count(name, "_") >= maxPhrase {
			return "", nil, fmt.Errorf("%q has more than %d words; put commas between entries", corpus.Spoken(name), maxPhrase)
		}
		if strings.HasSuffix(kind, "aspect") {
			name = english.Singular(name)
		}
		names = append(names, name)
	}
	return kind, names, nil
}

// With returns l with the aspects and opinions that c adds, which replace what
// l knows of them. l is not changed.
func (l Lexicon) With(c Custom) Lexicon {
	if len(c.Aspects)+len(c.Positive)+len(c.Negative) == 0 {
		return l
	}
	added := Lexicon{}
	for _, word := range c.Aspects {
		added.addForms(word, Entry{Class: FixedNoun})
	}
	for _, word := range c.Positive {
		added.addForms(word, Entry{Class: Adjective | FromUser, Polarity: 1})
	}
	for _, word := range c.Negative {
		added.addForms(word, Entry{Class: Adjective | FromUser, Polarity: -1})
	}
	l = maps.Clone(l)
	for word, e := range added {
		longest := max(e.Longest, l[word].Longest)
		if e.Class == 0 { // it only starts a phrase
			e = l[word]
		}
		e.Longest = longest
		l[word] = e
	}
	return l
}
