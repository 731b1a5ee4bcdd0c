package explain

import "strings"

// Explanation is the sentences chosen for one user about one item, with the
// evidence for them.
type Explanation struct {
	User string `json:"user"`
	Item string `json:"item"`
	// Title is the item's, if the model was given one.
	Title string `json:"title,omitempty"`
	// Personal is false if nothing is known of the user, who then gets the
	// item's general explanation.
	Personal bool `json:"personal"`
	// Understood lists the aspects that the request's Reviews were found to judge.
	Understood []string `json:"understood,omitempty"`
	// Sentences of one review stand together, in the review's order.
	Sentences []Sentence `json:"sentences"`
	// Aspects is the demand, the most important first.
	Aspects []Aspect `json:"aspects"`
	// Unmet is the demand for which the item's reviews have no sentence to show.
	Unmet map[string]int `json:"unmet"`
	Cost  Cost           `json:"cost"`
	// Optimal says that no selection costs less, and that this was proven. If
	// not, Gap is the largest share of the cost that a better one could save.
	Optimal bool    `json:"optimal"`
	Gap     float64 `json:"gap"`
	// Notices are for the caller: that the user or an aspect is unknown.
	Notices []string `json:"notices,omitempty"`
}

// Sentence is one sentence of an explanation.
type Sentence struct {
	// Text is what to show. It is Original, as its reviewer wrote it, unless Edited.
	Text     string `json:"text"`
	Original string `json:"original"`
	Edited   bool   `json:"edited"`
	// AttestedBy has, for an edit, up to five sentences of other reviews that use the new
	// word. An edited sentence is not its Reviewer's, and must not be shown as their quote.
	AttestedBy []string `json:"attested_by,omitempty"`
	// Confidence is the chance, from 0 to 1, that its aspect and its polarity are right.
	Confidence float64 `json:"confidence"`
	// Support is how many distinct reviews give its verdict on its aspect, its own among them.
	Support int `json:"support"`
	// Aspect is the demand that it meets, and Via says how. About is the aspect
	// that its opinion is of, which differs unless Via is ViaAspect.
	Aspect string `json:"aspect"`
	Via    Via    `json:"via"`
	About  string `json:"about"`
	// Opinion is the opinion in Text, and OriginalOpinion that in Original.
	Opinion         string `json:"opinion"`
	OriginalOpinion string `json:"original_opinion"`
	// Sentiment is what the reviewer's sentence says: 1 for praise, -1 for a
	// complaint, 0 for a description.
	Sentiment int8 `json:"sentiment"`
	// AspectSpan and OpinionSpan are half-open byte ranges of Text. They are
	// empty where the place is not known, or the aspect is only implied.
	AspectSpan  [2]int `json:"aspect_span"`
	OpinionSpan [2]int `json:"opinion_span"`
	// Reviewer is the author's id, or empty for an anonymous review.
	// Review numbers the explanation's reviews from 1.
	Reviewer string `json:"reviewer"`
	Review   int    `json:"review"`
	// Source is set if Options.Sources asks for it.
	Source *Source `json:"source,omitempty"`
}

// Source is the review around a sentence. A model trained on a profile has only
// the review's other sentences that hold an opinion. What may not be shown is
// masked, and each side is clipped to MaxSourceBytes, with "…" for the rest.
type Source struct {
	Before string   `json:"before"`
	After  string   `json:"after"`
	Rating *float64 `json:"rating,omitempty"`
}

// Via is the way in which a sentence meets a demand.
type Via string

// The ways, in the order in which they are tried.
const (
	ViaAspect  Via = "aspect"  // its opinion is of the aspect itself, singular or plural
	ViaSynonym Via = "synonym" // of a synonym: "tone" for "sound"
	ViaImplied Via = "implied" // it implies the aspect: "too heavy" for "weight"
	ViaMention Via = "mention" // it has the aspect's word, or a synonym's or a child's
	ViaChild   Via = "child"   // its opinion is of a part or a kind of the aspect
	ViaFill    Via = "fill"    // it is on another aspect, in a place that stays Unmet
)

// Aspect is one aspect of the demand, and what reviewers made of it.
type Aspect struct {
	Name   string `json:"name"`
	Demand int    `json:"demand"`
	// Predicted is the sentiment expected of this user, from -1 to 1.
	Predicted float64 `json:"predicted"`
	// Positive and Negative count the other reviews that, on balance, praise it
	// or complain of it: under this name, by a synonym or by implication. Where no
	// sentence names or implies it, they count those of its parts.
	Positive int `json:"positive"`
	Negative int `json:"negative"`
	// Withheld counts the sentences on it that may not be shown: for contact details or swearing,
	// or as too unsure. Their verdicts still count.
	Withheld int `json:"withheld,omitempty"`
}

// Cost is the selection's cost, in its parts.
type Cost struct {
	// Coherence is Σθ over the reviews used, before its weight.
	Coherence float64 `json:"coherence"`
	// Representation is Σ min δ over the candidates, after the paper's substitution.
	Representation float64 `json:"representation"`
	// Sentences is the sum of the chosen sentences' own costs.
	Sentences float64 `json:"sentences"`
}

// Text returns the explanation as one paragraph.
func (e *Explanation) Text() string {
	texts := make([]string, len(e.Sentences))
	for i, s := range e.Sentences {
		texts[i] = s.Text
	}
	return strings.Join(texts, " ")
}
