package extractor

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/ratingscale"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

const (
	// An aspect needs √(opinions in the corpus / supportScale) mentions, rounded
	// up: 1 in a small corpus, and 4 among 40,000 opinions.
	supportScale = 3000
	// A noun is a brand if it has a capital more often than not, and at least minBrand times.
	minBrand = 3
	// A noun names the category if it follows "this" at least minAfterThis times and once
	// in reviewsPerThis reviews, for items that together have half the reviews.
	reviewsPerThis, minAfterThis = 100, 4
)

// Learnt is what was learnt from a corpus, with the user's own lists. The zero Learnt is that of no corpus.
type Learnt struct {
	Custom lexicon.Custom `json:"custom"`
	// Aspects lists the aspects that are mentioned often enough, sorted. If it is empty, any will do.
	Aspects []string `json:"aspects,omitempty"`
	// Products lists the brands and the names of the category, sorted. An opinion of one has no aspect.
	Products []string `json:"products,omitempty"`
	// Kinds has the nouns that name some items, or all. In those items' reviews an opinion of one has no aspect.
	Kinds map[string]Kind `json:"kinds,omitempty"`
	// Effects has the polarity of "long wait" and of "wait is long" where the ratings overruled the
	// lexicon. 0 is no verdict.
	Effects map[string]int8 `json:"effects,omitempty"`
	// Neutral lists the relative adjectives whose prior polarity the ratings contradict, sorted.
	Neutral []string `json:"neutral,omitempty"`
	// Scale is that of the train ratings, or zero if they do not differ.
	Scale ratingscale.Scale `json:"rating_scale,omitzero"`
	// Shares has each common aspect's share of all opinions.
	Shares map[string]float32 `json:"shares,omitempty"`
	// Encoder is the encoder that judged the mentions, if any did, and Networks the weights over it.
	Encoder  *infer.EncoderInfo `json:"encoder,omitempty"`
	Networks *Networks          `json:"networks,omitempty"`
}

// Learn decides which nouns are aspects, and the polarity of relative adjectives.
func (c *Counts) Learn(custom lexicon.Custom) Learnt {
	learnt := Learnt{Custom: custom}
	if len(c.Ratings) > 1 {
		var ratings []float64
		for rating, n := range c.Ratings {
			ratings = append(ratings, slices.Repeat([]float64{rating}, n)...)
		}
		learnt.Scale = ratingscale.Find(ratings)
		learnt.Effects, learnt.Neutral = c.learnPolarities()
	}
	support, categoryNames := c.support(), c.categoryNames()
	// A name that most opinions are about stays an aspect, since little would be left without it.
	maps.DeleteFunc(categoryNames, func(name string, names bool) bool { return !names || 2*c.Aspects[name] > c.Opinions })
	learnt.Kinds = c.learnKinds(categoryNames)
	for name, mentions := range c.Aspects {
		if share := float32(mentions) / float32(c.Opinions); share > minShare {
			if learnt.Shares == nil {
				learnt.Shares = map[string]float32{}
			}
			learnt.Shares[name] = share
		}
		switch {
		case slices.Contains(custom.Aspects, name):
		case c.isBrand(name), categoryNames[name]:
			learnt.Products = append(learnt.Products, name)
		case support > 1 && mentions >= support && !slices.ContainsFunc(strings.Split(name, "_"), c.isBrand):
			learnt.Aspects = append(learnt.Aspects, name)
		}
	}
	if len(learnt.Aspects) > 0 {
		learnt.Aspects = append(learnt.Aspects, custom.Aspects...)
	}
	slices.Sort(learnt.Aspects)
	slices.Sort(learnt.Products)
	return learnt
}

// Extend returns what was learnt earlier, with the new aspects among some further reviews: the
// nouns that would be aspects if those reviews were all. A compound of a known aspect stays with that aspect.
func (c *Counts) Extend(earlier Learnt) Learnt {
	if len(earlier.Aspects) == 0 {
		return earlier
	}
	var more []string
	for name, mentions := range c.Aspects {
		words := strings.Split(name, "_")
		if mentions >= c.support() && !listed(earlier.Aspects, words[len(words)-1]) && !slices.ContainsFunc(words, c.isBrand) {
			more = append(more, name)
		}
	}
	earlier.Aspects = slices.Sorted(slices.Values(slices.Concat(earlier.Aspects, more)))
	return earlier
}

// support returns how many mentions an aspect needs.
func (c *Counts) support() int { return int(math.Ceil(math.Sqrt(float64(c.Opinions) / supportScale))) }

func (c *Counts) isBrand(word string) bool {
	return c.Capitalised[word] >= minBrand && c.Capitalised[word] > c.Lowercase[word]
}

// categoryNames returns the nouns that stand for the product itself, as "laptop" does among laptops.
func (c *Counts) categoryNames() map[string]bool {
	total := 0
	for _, n := range c.Reviews {
		total += n
	}
	names := map[string]bool{}
	for noun, items := range c.AfterThis {
		times, reviews := 0, 0
		for item, n := range items {
			times, reviews = times+n, reviews+c.Reviews[item]
		}
		names[noun] = times >= max(minAfterThis, total/reviewsPerThis) && 2*reviews >= total
	}
	return names
}
