// Package extract finds aspects, opinions and their polarity in raw reviews,
// with no labels. Rules propose what each opinion is about. Counts over the corpus then
// decide which nouns are aspects, and its ratings what a word such as "long"
// says of each. docs/extraction.md has the method.
package extract

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/extractor"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Options are the settings of a run. The zero Options are the defaults.
type Options struct {
	Custom Custom
	// Encoder, unless nil, finds further mentions and judges them all. It stays the caller's to close.
	Encoder *infer.Encoder
	// Labels are the user's own labelled sentences, from which the tagger learns. They need an Encoder.
	Labels []LabelledSentence
	// Titles has the titles of any items, by id. A title tells the product's own name and brand.
	Titles map[string]string
	// Progress, if set, is told how many reviews have been parsed.
	Progress func(done, total int)
	// Judging, if set, is told how many reviews the Encoder has judged.
	Judging func(done, total int)
}

// Custom is what a user adds to the lexicon and vetoes. Its fields are lists of
// lower-case words, with "_" inside a phrase: Aspects and NotAspects, in the singular,
// and Positive, Negative, NotOpinions and Withhold.
type Custom = lexicon.Custom

// Learnt is what a run learnt from its corpus, as plain JSON data. Its zero value is that of no corpus.
type Learnt = extractor.Learnt

// Extractor finds the mentions of single texts. It is safe for concurrent use.
type Extractor struct{ steps *extractor.Extractor }

// New returns an Extractor that applies the rules with what was learnt. It needs no encoder.
func New(learnt Learnt) *Extractor { return &Extractor{extractor.New(learnt)} }

// Mentions returns the mentions of an unrated review, in order. An opinion that
// names no aspect has an empty Aspect.
func (e *Extractor) Mentions(text string) []corpus.Mention { return e.steps.Mentions(text) }

// Judge finds the mentions of further reviews just as the run that learnt it would have, with
// that run's encoder if it had one. It is safe for concurrent use.
type Judge struct{ steps *extractor.Extractor }

// NewJudge returns a Judge. The encoder must be that of learnt.Encoder, and may be nil if that is.
func NewJudge(learnt Learnt, encoder *infer.Encoder) (*Judge, error) {
	steps, err := extractor.Open(learnt, encoder)
	if err != nil {
		return nil, err
	}
	return &Judge{steps}, nil
}

// Mentions returns the mentions of a review's raw text, in order.
func (j *Judge) Mentions(ctx context.Context, review corpus.Review, text string) ([]corpus.Mention, error) {
	parsed, _ := j.steps.Parse([]extractor.Review{{Review: review, Text: text}})
	mentions, _, err := j.steps.Extract(ctx, parsed[0])
	return mentions, err
}

// Vector returns the Vector that a mention in this sentence would have.
func (j *Judge) Vector(ctx context.Context, sentence string) (string, error) {
	return j.steps.Vector(ctx, sentence)
}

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
	// Encoder names the encoder, if there was one. Rejected counts the opinions, with an aspect
	// or none, that it dropped as probably wrong.
	Encoder  string `json:"encoder,omitempty"`
	Rejected int    `json:"rejected"`
	// Distilled is set where the corpus was too large to encode, so that a student of the encoder judged it.
	Distilled bool `json:"distilled,omitempty"`
}

// Judged says what judged the mentions, and how many it dropped.
func (s Summary) Judged() string {
	if s.Encoder == "" {
		return "no encoder, so the rules alone judged the mentions"
	}
	by := "the encoder " + s.Encoder
	if s.Distilled {
		by = "a student distilled from " + by
	}
	return fmt.Sprintf("%s dropped %d of %s as probably wrong", by, s.Rejected, english.Plural(s.Mentions+s.Unattached+s.Rejected, "opinion", ""))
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
