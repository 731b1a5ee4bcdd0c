package serve

import "github.com/danielgtaylor/huma/v2"

// descriptions explains the keys that come from the library's types. A key has one
// meaning wherever it stands.
var descriptions = map[string]string{
	"solver":           "How sentences are selected: exactly (ilp, the default) or greedily.",
	"substitute":       "How opinions are reworded: only as other reviews attest (faithful, the default), as in the paper, or not at all.",
	"delta":            "How the representation cost compares two sentences: tfidf by default. sse and esim need a model that has their pair model.",
	"exact_aspects":    "Meet a demand only from mentions of the very word.",
	"min_support":      "Show only verdicts that at least so many reviews give.",
	"fill":             "Give each place of a demand that cannot be met to the best sentence on another aspect.",
	"coherence_weight": "The weight of the coherence cost: 1 by default.",
	"sentence_weight":  "The weight of each sentence's own cost: 1 by default.",
	"sources":          "Add to each sentence the review around it.",

	"title":       "The item's title, if the model was given one.",
	"personal":    "False if nothing is known of the user, who then gets the item's general explanation.",
	"understood":  "The aspects that the request's reviews were found to judge.",
	"unmet":       "The number of sentences lacking, by aspect.",
	"original":    "The sentence as its reviewer wrote it.",
	"edited":      "Whether the opinion was reworded. The text is then not its reviewer's, and must not be shown as their quote.",
	"attested_by": "For an edit, up to five sentences of other reviews that use the new word.",
	"confidence":  "The chance that the sentence's aspect and polarity are right.",
	"support":     "How many distinct reviews give this verdict on this aspect.",
	"via":         "How the sentence meets the demand. With fill, it is on another aspect, in a place that stays unmet.",
	"reviewer":    "Empty unless the server allows reviewers' ids.",
	"withheld":    "How many sentences on the aspect may not be shown. Their verdicts still count.",
	"unknown":     "The candidates that are not in the model.",
	"reviewed":    "The candidates that the user has reviewed, which are not recommended.",
}

func addDescriptions(schemas huma.Registry) {
	for _, schema := range schemas.Map() {
		for key, property := range schema.Properties {
			if property.Description == "" {
				property.Description = descriptions[key]
			}
		}
	}
}
