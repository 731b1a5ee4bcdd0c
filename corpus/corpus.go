// Package corpus holds reviews and the mentions found in them, with their
// readers, their writer and the split into train, validation and test.
package corpus

// Split says which part of the data a review belongs to.
type Split uint8

// The parts of the data.
const (
	Train Split = iota
	Validation
	Test
)

// String returns the name that a profile's split column has for s.
func (s Split) String() string {
	return [...]string{"train", "validation", "test"}[s]
}

// Review is one user's review of one item, without its text.
type Review struct {
	// User is empty for an anonymous review, which counts for its item and is in
	// no user's history.
	User, Item string
	// Rating is on the input's own scale, and means nothing unless Rated.
	Rating float64
	Rated  bool
	// Time orders a user's reviews: Unix seconds, or the row's place in the
	// input where that has no times.
	Time  int64
	Split Split
}

// Span is the half-open byte range [Start, End) of a text. The zero Span says
// that the place is unknown.
type Span struct{ Start, End int }

// Empty reports whether s covers nothing.
func (s Span) Empty() bool { return s.End <= s.Start }

// Of returns the part of text that s covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Mention is one aspect with one opinion in one sentence.
type Mention struct {
	// Review indexes Corpus.Reviews.
	Review int
	// Text is the sentence, byte for byte as it stands in the review once that is
	// cleaned of markup and escapes. For a profile that lacks the original it is the profile's tokens.
	Text string
	// Offset is where Text starts in the cleaned review, or 0 if that is unknown.
	Offset int
	// Aspect and Opinion are names as a profile has them: lower case, with the
	// words of a phrase joined by "_".
	Aspect, Opinion string
	// AspectSpan and OpinionSpan point into Text.
	AspectSpan, OpinionSpan Span
	// Polarity is what the sentence says of the aspect, negation included:
	// +1, -1, or 0 for a description ("acoustic").
	Polarity int8
	// Negated is set where the sentence turns the opinion round ("not bad").
	Negated bool
	// Scores are zero for a mention from a profile that has none. The rules alone give only a Confidence.
	Scores Scores
	// Vector stands for the meaning of Text, with a signed byte for each dimension, or is ""
	// with no encoder. Compare vectors by their cosine, and only within one model.
	Vector string
}

// Scores are the probabilities that extraction gives a mention, each from 0 to 1.
type Scores struct {
	// Confidence is that its aspect and its polarity are right, and about the reviewed item.
	Confidence float32
	// Standalone is that its sentence makes sense alone.
	Standalone float32
	// Specific is that its sentence tells a shopper something that a star rating does not.
	Specific float32
	// Unsafe is that its sentence insults a person or makes a health claim.
	Unsafe float32
}

// What a mention needs to be shown.
const (
	// minShown is for Confidence × Standalone. The rules alone cannot be as sure, so
	// their Confidence needs only minShownByRules.
	minShown, minShownByRules = 0.9, 0.8
	maxShownUnsafe            = 0.3
)

// Showable reports whether a mention is sure and safe enough for a shop's page. One that was not judged is.
func (s Scores) Showable() bool {
	if s.Standalone == 0 {
		return (s.Confidence == 0 || s.Confidence >= minShownByRules) && s.Unsafe <= maxShownUnsafe
	}
	return s.Confidence*s.Standalone >= minShown && s.Unsafe <= maxShownUnsafe
}

// Corpus is the reviews of one category and what was found in them. A user has
// at most one review of an item.
type Corpus struct {
	Reviews []Review
	// Mentions of one review keep the order that they have in it.
	Mentions []Mention
	// Unattached holds opinions that name no aspect ("it's too heavy"): their
	// Aspect is empty. Only raw reviews give any.
	Unattached []Mention
	// ByTime is set where users wrote too few reviews to split each one's, so
	// that all reviews were split by time and scoring keeps unseen users.
	ByTime bool
}
