// Package models predicts what a user will think of each aspect of an item,
// z(user, item, aspect) in the SEER paper, and how much they will care.
//
// A fitted model is a small global part, the Model, and one Params for each user
// and item, so that a caller loads only the records that a request needs.
package models

import "github.com/seer-toolkit/seer/corpus"

// Kind names a way of predicting sentiment.
type Kind string

// The kinds of model.
const (
	Calibrated Kind = "calibrated"
	EFM        Kind = "efm"
	MTER       Kind = "mter"
	// Table is z as another recommender exported it.
	Table Kind = "table"
)

// Aspect is an aspect's id in one Model. AddAspects keeps it.
type Aspect int32

// Unknown stands for any aspect that a Model has not seen.
const Unknown Aspect = -1

// Prediction is what a user is expected to think of one aspect of an item.
type Prediction struct {
	// Z is the model's own score. It is on no fixed scale, except that it equals
	// Sentiment in a Calibrated model, and in a signed Table from −1 to 1.
	Z float64
	// Sentiment is 2·Probability − 1, so from −1 to 1.
	Sentiment float64
	// Probability is the chance that the user, if they judge the aspect, praises it.
	Probability float64
}

// Model is the global part of a fitted model. It is read-only and safe for
// concurrent use.
//
// A nil user or item is unknown, and gets the prediction for the average
// one. The methods with a dst fill its first len(aspects) or len(items)
// places, and do not allocate.
type Model interface {
	// Aspects returns the names of the known aspects: that of
	// Aspect a is at index a. The caller must not change them.
	Aspects() []string
	// Aspect returns the id of a name, or Unknown.
	Aspect(name string) Aspect
	// Predict gives the user's sentiment on each aspect of the item.
	Predict(dst []Prediction, user, item *Params, aspects []Aspect)
	// Taste gives the vector whose cosine with another user's makes the
	// coherence cost θ = (1 − cos)/2. It may be zero.
	Taste(dst []float64, user, item *Params, aspects []Aspect)
	// Care gives the chance that the user's review of the item would mention each aspect.
	Care(dst []float64, user, item *Params, aspects []Aspect)
	// Rating predicts a rating on the input's own scale. It reports false if
	// the model was fitted without ratings.
	Rating(user, item *Params) (float64, bool)
	// Scores gives each item's score for a top-N list: the higher, the better.
	// Leaving out what the user already has is the caller's job.
	Scores(dst []float64, user *Params, items []*Params)
	// FoldIn returns the Params of a new user who wrote these reviews, oldest
	// first, or nil if there are none. Nothing is retrained.
	FoldIn(reviews []Review) *Params
}

// Review is one review by a user who is to be folded in.
type Review struct {
	// Item is nil if the model does not know the item.
	Item *Params
	// Rating is on the scale of the model's input, and means nothing unless Rated.
	Rating float64
	Rated  bool
	// Mentions are read for their Aspect and Polarity only.
	Mentions []corpus.Mention
}
