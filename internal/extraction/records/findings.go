package records

import (
	"context"
	"encoding/json"
)

// Findings are what extraction found in a corpus. As JSON they are a file's last record.
type Findings struct {
	// Learnt is an extractor.Learnt.
	Learnt json.RawMessage `json:"learnt"`
	// Titles are those that extraction was given, by item.
	Titles map[string]string `json:"titles,omitempty"`
	Omitted
	// Mentions yields the encoded mentions of each review, in order. Omitted is final once it returns.
	Mentions func(ctx context.Context, yield func(encoded []byte) error) error `json:"-"`
}

// Omitted has the counts of an extract.Summary that its mentions do not show.
type Omitted struct {
	Rejected   int `json:"rejected"`
	Garbled    int `json:"garbled_sentences"`
	NotEnglish int `json:"reviews_not_english"`
}

// Add adds the counts of further reviews.
func (o *Omitted) Add(more Omitted) {
	*o = Omitted{o.Rejected + more.Rejected, o.Garbled + more.Garbled, o.NotEnglish + more.NotEnglish}
}

// Holder is embedded in corpus.Input, so that this module's other packages can
// reach its Findings without their becoming part of the public API.
type Holder struct{ findings *Findings }

type holder interface{ self() *Holder }

func (h *Holder) self() *Holder { return h }

// Of returns the Findings of a *corpus.Input, or nil if its mentions are still to be extracted.
func Of(input holder) *Findings { return input.self().findings }

// Set gives a *corpus.Input its Findings, which extract.Run then replays.
func Set(input holder, findings *Findings) { input.self().findings = findings }
