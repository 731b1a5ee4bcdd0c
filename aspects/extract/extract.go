// Package extract finds aspects, opinions and their polarity in raw reviews,
// with no labels. Rules propose what each opinion is about. Counts over the corpus then
// decide which nouns are aspects, and its ratings what a word such as "long"
// says of each. docs/extraction.md has the method.
package extract

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extractor"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Options are the settings of a run. The zero Options are the defaults.
type Options struct {
	Custom Custom
	// Progress, if set, is told how many reviews have been parsed.
	Progress func(done, total int)
}

// Custom is what a user adds to the lexicon and vetoes. Its fields are lists of
// lower-case words, with "_" inside a phrase: Aspects and NotAspects, in the singular,
// and Positive, Negative, NotOpinions and Withhold.
type Custom = lexicon.Custom

// Learnt is what a run learnt from its corpus, as plain JSON data. Its zero value is that of no corpus.
type Learnt = extractor.Learnt

// Extractor finds the mentions of single texts. It is safe for concurrent use.
type Extractor struct{ steps *extractor.Extractor }

// New returns an Extractor that applies what was learnt.
func New(learnt Learnt) *Extractor { return &Extractor{extractor.New(learnt)} }

// Mentions returns the mentions of an unrated review, in order. An opinion that
// names no aspect has an empty Aspect.
func (e *Extractor) Mentions(text string) []corpus.Mention { return e.steps.Mentions(text) }

// Result is what a run found and learnt.
type Result struct {
	Summary Summary `json:"summary"`
	Learnt  Learnt  `json:"learnt"`
}

// Summary counts what a run found. Only Unattached counts opinions that name no aspect.
type Summary struct {
	Reviews int `json:"reviews"`
	// Silent is the number of reviews with no mention.
	Silent int `json:"reviews_without_mentions"`
	// NotEnglish counts those of the silent reviews that are in another language.
	NotEnglish int `json:"reviews_not_english"`
	// Garbled counts the sentences that were left out for their wrongly decoded characters.
	Garbled    int `json:"garbled_sentences"`
	Mentions   int `json:"mentions"`
	Positive   int `json:"positive"`
	Negative   int `json:"negative"`
	Aspects    int `json:"aspects"`
	Opinions   int `json:"opinions"`
	Unattached int `json:"unattached"`
}

// LeftOut says how much text could not be read, or is empty if all could.
func (s Summary) LeftOut() string {
	var parts []string
	if s.NotEnglish > 0 {
		parts = append(parts, fmt.Sprintf("%d of %s for not being in English", s.NotEnglish, english.Plural(s.Reviews, "review", "")))
	}
	if s.Garbled > 0 {
		parts = append(parts, english.Plural(s.Garbled, "sentence", "")+" for garbled characters, the mark of a wrong encoding")
	}
	if parts == nil {
		return ""
	}
	return "left out " + strings.Join(parts, ", and ")
}
