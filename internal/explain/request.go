package explain

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/seer-toolkit/seer/corpus"
)

// Request asks for the explanation of one item for one user.
type Request struct {
	// User may be empty or unknown. Without Reviews, they then get the item's
	// general explanation.
	User string `json:"user"`
	Item string `json:"item"`
	// Demand is the number of sentences wanted on each aspect. If it is empty,
	// the aspects are those that the user cares about most among the ones that
	// the item's reviews discuss.
	Demand map[string]int `json:"demand,omitempty"`
	// Reviews are the user's own, oldest first, for a user whom the model has
	// not seen. They take the place of whatever it knows of User.
	Reviews []Review `json:"reviews,omitempty"`
	Options
}

// Review is a review that a new user wrote. Only Text is needed.
type Review struct {
	Text string `json:"text"`
	Item string `json:"item,omitempty"`
	// Rating is on the scale that the model was trained on.
	Rating *float64 `json:"rating,omitempty"`
}

// Options says how to explain. The zero Options are the defaults.
type Options struct {
	Solver     Solver       `json:"solver,omitempty"`
	Substitute Substitution `json:"substitute,omitempty"`
	Delta      Delta        `json:"delta,omitempty"`
	// Sentences is the number of aspects in an automatic demand, each of which
	// gets one sentence. It is DefaultSentences if 0.
	Sentences int `json:"sentences,omitempty"`
	// ExactAspects meets a demand only from mentions of the very word, as the
	// paper does, and not through the hierarchy.
	ExactAspects bool `json:"exact_aspects,omitempty"`
	// MinSupport shows only verdicts that at least so many reviews give.
	MinSupport int `json:"min_support,omitempty"`
	// Fill gives each place of a stated demand that cannot be met to the best sentence on another aspect.
	Fill bool `json:"fill,omitempty"`
	// CoherenceWeight multiplies the coherence cost θ. Nil stands for 1.
	CoherenceWeight *float64 `json:"coherence_weight,omitempty"`
	// SentenceWeight multiplies the cost of each chosen sentence, which passes
	// over those that read badly, go against the user or hide a majority. Nil
	// stands for 1, and 0 is the paper's objective.
	SentenceWeight *float64 `json:"sentence_weight,omitempty"`
	// Sources adds to each sentence the rest of its review.
	Sources bool `json:"sources,omitempty"`
	// TimeLimit ends the search for a selection, as the context's deadline does,
	// with the best one so far. It is DefaultTimeLimit if 0.
	TimeLimit time.Duration `json:"-"`
}

// Solver is a way to select sentences.
type Solver string

// The solvers.
const (
	ILP    Solver = "ilp"    // exact, with a proof; the default
	Greedy Solver = "greedy" // Algorithm 1, then a swap search
)

// Substitution is a way to reword opinions.
type Substitution string

// The kinds of substitution.
const (
	Faithful Substitution = "faithful" // only by specific words that other reviews attest; the default
	Paper    Substitution = "paper"    // Algorithm 2 as written, which can change the claim
	Off      Substitution = "off"
)

// Delta is a way to measure δ, the cost of having one sentence represent another.
type Delta string

// The measures of δ. The first three are (1 − cos)/2 of two vectors. The others are the
// probability, by a pair model, that one sentence does not represent the other.
const (
	TFIDF   Delta = "tfidf"   // the default
	Network Delta = "network" // the trained network's sentence vectors
	Encoder Delta = "encoder" // the sentence encoder's, as stored in training
	SSE     Delta = "sse"
	ESIM    Delta = "esim"
)

func (d Delta) byPairModel() bool { return d == SSE || d == ESIM }

// Defaults and limits of a request.
const (
	DefaultSentences = 3
	DefaultTimeLimit = 2 * time.Second
	// MaxDemand is the most sentences, and the most aspects, that one request may ask for.
	MaxDemand = 1000
	// MaxWeight is the largest CoherenceWeight or SentenceWeight.
	MaxWeight = 100
	// MaxReviewBytes is the most text that a request's Reviews may hold in all.
	MaxReviewBytes = 1 << 20
	// MaxSourceBytes is the most of a review that a Source has on each side of its sentence.
	MaxSourceBytes = 1000
)

// The errors that are the request's fault and not the model's. Test for them with errors.Is.
var (
	ErrInvalid     = errors.New("invalid request")
	ErrUnknownItem = errors.New("is not in this model")
)

// Validate reports everything that is wrong with r, whatever the model.
func (r *Request) Validate() error {
	var faults []error
	if r.Item == "" {
		faults = append(faults, errors.New("it names no item"))
	}
	return r.validate(faults)
}

func (r *Request) validate(faults []error) error {
	fault := func(format string, args ...any) { faults = append(faults, fmt.Errorf(format, args...)) }
	if len(r.Demand) > MaxDemand {
		fault("the demand has %d aspects, and the limit is %d", len(r.Demand), MaxDemand)
	} else {
		total := 0
		for _, aspect := range slices.Sorted(maps.Keys(r.Demand)) {
			if n := r.Demand[aspect]; corpus.Name(aspect) == "" {
				fault("an aspect of the demand has no name")
			} else if n < 0 {
				fault("the demand for %q is %d, which is negative", aspect, n)
			} else {
				total += min(n, MaxDemand+1)
			}
		}
		if total > MaxDemand {
			fault("the demand is over the limit of %d sentences", MaxDemand)
		}
	}
	text := 0
	for _, review := range r.Reviews {
		text += len(review.Text)
		if rating := review.Rating; rating != nil && (math.IsNaN(*rating) || math.IsInf(*rating, 0)) {
			fault("a review has the rating %g", *rating)
		}
	}
	if text > MaxReviewBytes || len(r.Reviews) > MaxDemand {
		fault("the reviews are over the limit of %d reviews and %d bytes", MaxDemand, MaxReviewBytes)
	}
	if r.Sentences < 0 || r.Sentences > MaxDemand {
		fault("sentences is %d, and must be from 1 to %d", r.Sentences, MaxDemand)
	}
	if r.MinSupport < 0 {
		fault("the least support, %d, is negative", r.MinSupport)
	}
	if r.TimeLimit < 0 {
		fault("the time limit %s is negative", r.TimeLimit)
	}
	return invalid(errors.Join(append(faults,
		oneOf("solver", r.Solver, ILP, Greedy),
		oneOf("substitute", r.Substitute, Faithful, Paper, Off),
		oneOf("delta", r.Delta, TFIDF, Network, Encoder, SSE, ESIM),
		checkWeight("coherence", r.CoherenceWeight),
		checkWeight("sentence", r.SentenceWeight))...))
}

func invalid(err error) error {
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return nil
}

func oneOf[T ~string](name string, value T, choices ...T) error {
	if value != "" && !slices.Contains(choices, value) {
		return fmt.Errorf("%s %q is not one of %q", name, value, choices)
	}
	return nil
}

func checkWeight(name string, weight *float64) error {
	if w := orOne(weight); w >= 0 && w <= MaxWeight {
		return nil
	}
	return fmt.Errorf("the %s weight is %g, and must be from 0 to %d", name, *weight, MaxWeight)
}

func orOne(weight *float64) float64 {
	if weight == nil {
		return 1
	}
	return *weight
}
