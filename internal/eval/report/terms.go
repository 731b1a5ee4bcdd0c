package report

import "github.com/seer-toolkit/seer/internal/eval"

// term is a word of the page with its definition.
type term struct{ Name, Meaning string }

// measureTerms names and defines each measure of explanations.
var measureTerms = map[eval.Measure]term{
	eval.Similarity: {"similarity", "How alike the explanation and the user's whole review are in their words, from 0 to 1. Rare words count most (tf-idf cosine). " +
		"Three sentences share little with a whole review, so all values are low: compare the rows."},
	eval.OwnUserWins: {"own-user wins", "How often the user's explanation is more similar to their review than the one made for a random other user. " +
		"A tie is a half, so 0.5 means not personal."},
	eval.SameAsOther:       {"same as other", "How often those two users get the same sentences. Lower is better."},
	eval.FMR:               {"aspects named", "The share of the aspects in the user's review that the explanation names (the feature matching ratio, FMR)."},
	eval.Coverage:          {"coverage", "The share of the demand met by sentences that have the aspect's own word, singular or plural. A filler sentence meets none."},
	eval.HierarchyCoverage: {"wider coverage", "Coverage that also counts a sentence on a synonym or a part of the aspect, or one that implies it, as “too heavy” implies weight."},
	eval.Rouge1:            {"ROUGE-1", "The overlap of single words with what the user wrote, from 0 to 1."},
	eval.Rouge2:            {"ROUGE-2", "The overlap of word pairs with what the user wrote, from 0 to 1."},
	eval.RougeL:            {"ROUGE-L", "The overlap with what the user wrote, by the most words that both have in the same order, from 0 to 1."},
	eval.BLEU:              {"BLEU", "The overlap of runs of one to four words, over all the explanations together."},
	eval.PolarityAgreement: {"same verdict", "Where both judge an aspect, how often the explanation agrees with the user. Most verdicts are praise, so always praising scores high."},
	eval.PolarityRecall:    {"verdicts found", "The share of the user's verdicts that the explanation also gives. Silence on an aspect is a miss."},
	eval.Attested:          {"attested", "The share of its claims (praise or a complaint of an aspect) that some review of the item also makes, as seer reads the reviews."},
	eval.AttestedInTrain:   {"attested in train", "The share of its claims that a train review of the item makes, and so that a shopper could have checked."},
	eval.Answered:          {"answered", "The share of requests that got at least one sentence."},
	eval.Distinct:          {"distinct", "The share of different texts among the explanations."},
	eval.Words:             {"words", "The mean length of an explanation that is not empty."},
	eval.Reviews:           {"reviews", "How many reviews such an explanation draws on."},
}

// methodMeanings says in a line what each method does.
var methodMeanings = map[string]string{
	eval.Product:         "this model",
	eval.NoFill:          "this model, with no filler sentences",
	eval.PaperILP:        "the paper's method, solved exactly",
	eval.PaperGreedy:     "the paper's method, solved greedily",
	eval.PaperNetwork:    "the paper's, comparing sentences by the network",
	"seer-paper-encoder": "the paper's, comparing sentences by the sentence encoder",
	"seer-paper-sse":     "the paper's, comparing sentences by SSE, a neural sentence encoder",
	"seer-paper-esim":    "the paper's, comparing sentences by ESIM, a neural model of pairs",
	"seer-network":       "this model, comparing sentences by the network",
	"seer-encoder":       "this model, comparing sentences by the sentence encoder",
	"seer-sse":           "this model, comparing sentences by SSE",
	"seer-esim":          "this model, comparing sentences by ESIM",
	eval.PaperBare:       "the paper's, with no regard to the user and no edits",
	"efm-template":       "a fixed sentence on each aspect, filled in by the EFM recommender",
	"mter-template":      "a fixed sentence on each aspect, filled in by the MTER recommender",
	"profile":            "the sentences whose words are most like the item's and the user's reviews",
	"textrank":           "the sentences most like the item's other sentences",
	"representative":     "the one review that is most like all the others",
	"comprehensive":      "the one review that meets most of the demand",
	"characteristic":     "the one review with the most typical verdicts",
	"characteristic+":    "the one review with the most typical verdicts on the demand",
	"att2seq":            "sentences written by a network from the user, the item and the likely rating",
	"expansionnet":       "sentences written by a network from the user, the item and each aspect's name",
	"ap-ref2seq":         "sentences written by a network from each aspect and the user's and the item's sentences",
	"random":             "sentences of the item, drawn at random",
}
