package seer

import "github.com/seer-toolkit/seer/internal/explain"

// What a Model answers. `go doc ./internal/explain Explanation`, and so on, lists the fields.
type (
	// Explanation is the Sentences chosen for one user about one item, with the evidence
	// for them by Aspects, the Unmet demand, and any Notices. Its Text is one paragraph.
	Explanation = explain.Explanation
	// Sentence is one sentence of an explanation. Its Text is what to show.
	Sentence = explain.Sentence
	// Source is the review Before and After a sentence.
	Source = explain.Source
	// Aspect is one aspect of the demand, and what reviewers made of it.
	Aspect = explain.Aspect
	// Cost is the selection's cost, in its parts.
	Cost = explain.Cost
	// Via is the way in which a sentence meets a demand.
	Via = explain.Via

	// Result is the Explanation or the Err of one of several requests.
	Result = explain.Result
	// Recommendation is an Item for a user, with its Score, predicted Rating and Explanation.
	Recommendation = explain.Recommendation
	// Ranking is the recommended Items among some candidates, and the Unknown and Reviewed ones that were left out.
	Ranking = explain.Ranking
	// Completed is the Opinions that answer a Completion, the best first.
	Completed = explain.Completed
)

// The values of Via, in the order in which they are tried.
const (
	ViaAspect  = explain.ViaAspect  // its opinion is of the aspect itself
	ViaSynonym = explain.ViaSynonym // of a synonym
	ViaImplied = explain.ViaImplied // it implies the aspect
	ViaMention = explain.ViaMention // it only has the aspect's word
	ViaChild   = explain.ViaChild   // its opinion is of a part or a kind of the aspect
	ViaFill    = explain.ViaFill    // it is on another aspect, under Options.Fill
)
