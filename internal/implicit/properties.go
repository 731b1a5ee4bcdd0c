package implicit

import (
	_ "embed" // properties.txt
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/wordlist"
)

//go:embed properties.txt
var propertiesText string

// properties gives the property that an opinion implies.
var properties = sync.OnceValue(func() map[string]string {
	byOpinion := map[string]string{}
	for _, line := range wordlist.Parse(propertiesText) {
		for _, opinion := range line.Values {
			byOpinion[opinion] = line.Words[0]
		}
	}
	return byOpinion
})

// maxSenseVerbGap is how many tokens may stand between a verb of the senses and
// its opinion: "sounds really very good".
const maxSenseVerbGap = 2

// propertyOf returns the property that a mention's words alone imply, or "": that
// of its verb ("it smells awful"), or else of its opinion ("it's too heavy").
func propertyOf(m corpus.Mention, before []string) string {
	own := properties()[strings.TrimPrefix(strings.TrimPrefix(m.Opinion, "too_"), "overly_")]
	for _, word := range slices.Backward(before[max(0, len(before)-maxSenseVerbGap-1):]) {
		switch word {
		case "sound", "sounds", "sounded":
			return "sound"
		case "look", "looks", "looked":
			return "appearance"
		case "smell", "smells", "smelled":
			return "smell"
		case "taste", "tastes", "tasted":
			return "taste"
		case "like", "and", "&", "but", ",", "is", "are", "was", "were", "'s", "to":
			return own // any verb before this is not the opinion's
		}
	}
	return own
}

// modifiesOtherProduct reports whether an opinion stands before a noun to pick out some other
// product: "the expensive ones", "with fragile gear", "a heavier model".
func modifiesOtherProduct(opinion string, before, after []string) bool {
	if len(before) == 0 || len(after) == 0 {
		return false
	}
	if !slices.Contains([]string{"the", "with", "more", "less"}, before[len(before)-1]) && !strings.HasSuffix(opinion, "er") {
		return false
	}
	switch after[0] {
	case "than", "then", "and", "but", "or", "to", "for", "in", "on", "at", "with", "when", "because", "as", "so", "too", "though", "now":
		return false
	}
	first, _ := utf8.DecodeRuneInString(after[0])
	return unicode.IsLetter(first)
}
