package implicit

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/seer-toolkit/seer/corpus"
)

// propertyWords lists the opinions that speak of one property whatever the
// product is. It is model-written. Words that have another common sense in
// reviews ("cheap", "light", "fast", "short") are left to be learnt.
const propertyWords = `
weight: heavy heavier heaviest lightweight light_weight light-weight weighty hefty featherweight
size: bulky compact tiny small smaller large larger big bigger oversized undersized roomy spacious
price: expensive inexpensive pricey pricy overpriced costly affordable cheaper cheapest economical
durability: durable sturdy flimsy fragile rugged indestructible breakable brittle robust well_built well_made well-built well-made
durability: broke break breaks fell_apart fall_apart falls_apart falling_apart came_apart wore_out wear_out wears_out cracked shattered
reliability: reliable unreliable dependable died dies failed fails malfunctioned malfunctions gave_out went_dead
appearance: beautiful gorgeous ugly stylish sleek elegant attractive unattractive handsome cute
comfort: comfortable uncomfortable comfy cozy itchy scratchy
speed: slow slower sluggish speedy snappy laggy
noise: noisy noisier quiet quieter silent noiseless
volume: loud louder
taste: tasty delicious bland yummy flavorful tasteless salty
smell: smelly fragrant stinky odorless
accuracy: accurate inaccurate precise imprecise
portability: portable
cleanliness: filthy spotless unclean grimy
ease_of_use: intuitive unintuitive user_friendly user-friendly easy_to_use
`

var properties = sync.OnceValue(func() map[string]string {
	byOpinion := map[string]string{}
	for line := range strings.Lines(propertyWords) {
		property, opinions, _ := strings.Cut(line, ":")
		for opinion := range strings.FieldsSeq(opinions) {
			byOpinion[opinion] = property
		}
	}
	return byOpinion
})

// senseVerbReach is how many tokens may stand between a verb of the senses and
// its opinion: "sounds really very good".
const senseVerbReach = 2

// propertyOf returns the property that a mention's words alone imply, or "": that
// of its verb ("it smells awful"), or else of its opinion ("it's too heavy").
func propertyOf(m corpus.Mention, before []string) string {
	own := properties()[strings.TrimPrefix(strings.TrimPrefix(m.Opinion, "too_"), "overly_")]
	for _, word := range slices.Backward(before[max(0, len(before)-senseVerbReach-1):]) {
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

// isOfAnother reports whether an opinion stands before a noun to pick out some other
// product: "the expensive ones", "with fragile gear", "a heavier model".
func isOfAnother(opinion string, before, after []string) bool {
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
