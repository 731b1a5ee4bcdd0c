package seer

import "github.com/seer-toolkit/seer/internal/explain"

// What a caller asks. `go doc ./internal/explain Request`, and so on, lists the fields.
type (
	// Request asks for the explanation of one Item for one User. It may state a Demand,
	// bring the Reviews of a new user, and set Options.
	Request = explain.Request
	// Review is the Text of a review that a new user wrote, and perhaps its Item and Rating.
	Review = explain.Review
	// Options says how to explain. The zero Options are the defaults.
	Options = explain.Options
	// Completion asks which opinions of an Aspect fit the Blank in a Text.
	Completion = explain.Completion

	// Solver is a way to select sentences.
	Solver = explain.Solver
	// Substitution is a way to reword opinions.
	Substitution = explain.Substitution
	// Delta is a way to measure δ, the cost of having one sentence represent another.
	Delta = explain.Delta
)

// The values of Solver, Substitution and Delta. The first of each is the default.
const (
	ILP    = explain.ILP    // exact, with a proof
	Greedy = explain.Greedy // Algorithm 1, then a swap search

	Faithful = explain.Faithful // only by specific words that other reviews attest
	Paper    = explain.Paper    // Algorithm 2 as written, which can change the claim
	Off      = explain.Off

	TFIDF   = explain.TFIDF   // by tf-idf vectors, fitted on the item's sentences
	Network = explain.Network // by the trained network's sentence vectors
	Encoder = explain.Encoder // by the sentence encoder's, as stored in training
	SSE     = explain.SSE     // by a pair model, which the folder must have
	ESIM    = explain.ESIM    // likewise
)

// Defaults and limits.
const (
	DefaultSentences   = explain.DefaultSentences   // in an automatic demand
	DefaultTimeLimit   = explain.DefaultTimeLimit   // of one request
	MaxDemand          = explain.MaxDemand          // sentences, and aspects, in one request
	MaxWeight          = explain.MaxWeight          // of CoherenceWeight and SentenceWeight
	MaxReviewBytes     = explain.MaxReviewBytes     // of text in a request's Reviews
	MaxSourceBytes     = explain.MaxSourceBytes     // on each side of a sentence in its Source
	MaxCompletions     = explain.MaxCompletions     // words from Complete
	MaxRecommendations = explain.MaxRecommendations // items from Recommend
)

// Blank marks the place of the opinion in a Completion's text.
const Blank = explain.Blank

// The errors that are the request's fault and not the model's. Test for them with errors.Is.
var (
	ErrInvalid     = explain.ErrInvalid
	ErrUnknownItem = explain.ErrUnknownItem
)
