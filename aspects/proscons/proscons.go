// Package proscons tells aspects from other nouns by the pros and cons that
// reviewers list, where nearly every noun phrase is an aspect. With no examples
// of what is not one, the classifier is a one-class SVM (Yu, Zha, Wang, Wang and
// Chua, 2011).
package proscons

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/table"
	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// outliers is ν: at most this share of the listed phrases are classed as not aspects.
const outliers = 0.2

// maxNouns is how many of a phrase's last nouns count.
const maxNouns = 3

// Classifier knows the aspects of one category. It is safe for concurrent use.
type Classifier struct {
	// Lines and Phrases count what it was learnt from.
	Lines, Phrases int

	ids map[string]int
	w   []float64
	rho float64
}

// Fit learns from files that have one reviewer's pros, or cons, on each line.
// Tags such as <Pros> are ignored. progress, if not nil, counts the lines.
func Fit(ctx context.Context, paths []string, progress func(done, total int)) (*Classifier, error) {
	c, counts := &Classifier{ids: map[string]int{}}, map[string]int{}
	for _, path := range paths {
		before := c.Phrases
		err := table.Lines(path, table.Options{}, func(_ int, line string) error {
			for _, phrase := range nounPhrases(line) {
				counts[phrase]++
				c.Phrases++
			}
			if c.Lines++; progress != nil {
				progress(c.Lines, 0)
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		if c.Phrases == before {
			return nil, fmt.Errorf("%s has no noun phrase; it should have one review's pros or cons on each line", table.Name(path))
		}
	}
	if len(counts) == 0 {
		return nil, errors.New("no file of pros or cons was given")
	}
	var points []point
	for _, phrase := range slices.Sorted(maps.Keys(counts)) {
		for _, name := range featuresOf(phrase) {
			if _, ok := c.ids[name]; !ok {
				c.ids[name] = len(c.ids)
			}
		}
		p := c.point(phrase)
		p.count = counts[phrase]
		points = append(points, p)
	}
	var err error
	c.w, c.rho, err = oneClassSVM(ctx, points, len(c.ids), outliers)
	return c, err
}

// nounPhrases returns the noun phrases of a line without their adjectives, which are opinions.
func nounPhrases(line string) (phrases []string) {
	for _, sentence := range english.Sentences(clean.Text(line)) {
		english.Tag(sentence.Tokens)
		for _, phrase := range english.NounPhrases(sentence.Tokens) {
			var nouns []string
			for i, token := range phrase {
				// In such terse text the tagger takes many an adjective for a noun.
				if i == len(phrase)-1 || token.IsNoun() && !lexicon.English()[token.Word].Is(lexicon.Adjective|lexicon.Relative) {
					nouns = append(nouns, token.Word)
				}
			}
			phrases = append(phrases, english.Singular(strings.Join(nouns[max(0, len(nouns)-maxNouns):], "_")))
		}
	}
	return phrases
}

// featuresOf returns a name's distinct words, in the singular.
func featuresOf(name string) []string {
	words := strings.Split(name, "_")
	for i, word := range words {
		words[i] = english.Singular(word)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func (c *Classifier) point(name string) point {
	features := featuresOf(name)
	p := point{value: 1 / math.Sqrt(float64(len(features)))}
	for _, feature := range features {
		if id, ok := c.ids[feature]; ok {
			p.at = append(p.at, id)
		}
	}
	return p
}

// Accepts reports whether a name, in the form of corpus.Name, is an aspect.
func (c *Classifier) Accepts(name string) bool { return c.point(name).dot(c.w) >= c.rho }

// Dropped counts what Reject takes out.
type Dropped struct {
	Aspects  int `json:"aspects"`
	Mentions int `json:"mentions"`
}

// minKept is the least share of the mentions that Reject may leave. Fewer are a
// sign that the pros and cons are of other products.
const minKept = 0.25

// Reject returns the aspects that c does not accept, given the number of mentions
// of each. It fails where those have most of the mentions.
func (c *Classifier) Reject(mentions map[string]int) (rejected map[string]bool, dropped Dropped, err error) {
	rejected, all := map[string]bool{}, 0
	for aspect, n := range mentions {
		if all += n; !c.Accepts(aspect) {
			rejected[aspect], dropped = true, Dropped{Aspects: dropped.Aspects + 1, Mentions: dropped.Mentions + n}
		}
	}
	if float64(all-dropped.Mentions) < minKept*float64(all) {
		return nil, Dropped{}, fmt.Errorf("the pros and cons reject %d of %d mentions; give more of them, and for this kind of product", dropped.Mentions, all)
	}
	return rejected, dropped, nil
}
