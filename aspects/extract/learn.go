package extract

import (
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/aspects/extract/internal/parse"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

const (
	// An aspect needs √(opinions in the corpus / supportScale) mentions, rounded
	// up: 1 in a small corpus, and 4 among 40,000 opinions.
	supportScale = 3000
	// A noun is a brand if it has a capital more often than not, and at least minBrand times.
	minBrand = 3
	// A noun is what the products are called if it follows "this" once in
	// callRate reviews and minCalls times, for items that have half the reviews.
	callRate = 100
	minCalls = 4
)

// tally counts what the rules found in a corpus.
type tally struct {
	reviews  []corpus.Review
	opinions int
	nouns    map[string]*nounCount
	ratings  ratings
	seen     map[[2]uint32]bool // the hashes of each user and text
	// ranks has the rank, from 0 to 1, of each rating among those of train reviews.
	ranks map[float64]float64
}

type nounCount struct {
	mentions, capitals, smalls, calls int
	items                             map[string]bool // those that it was called for
}

func newTally(reviews []corpus.Review) *tally {
	return &tally{
		reviews: reviews, ranks: ranksOf(reviews), seen: map[[2]uint32]bool{},
		nouns: map[string]*nounCount{}, ratings: ratings{uses: map[use]*[2]moments{}},
	}
}

func (t *tally) noun(name string) *nounCount {
	count := t.nouns[name]
	if count == nil {
		count = &nounCount{}
		t.nouns[strings.Clone(name)] = count
	}
	return count
}

// add counts one review, unless its user has posted the same text before. Only a
// train review's rating is looked at.
func (t *tally) add(review int, found parse.Review) {
	r := &t.reviews[review]
	posting := [2]uint32{crc32.ChecksumIEEE([]byte(r.User)), found.Hash}
	if t.seen[posting] && r.User != "" {
		return
	}
	t.seen[posting] = true
	for _, name := range found.Called {
		count := t.noun(name)
		if count.calls++; count.items == nil {
			count.items = map[string]bool{}
		}
		count.items[r.Item] = true
	}
	if teaches(r) {
		t.ratings.add(found.Candidates, t.ranks[r.Rating])
	}
	for _, name := range found.Names {
		t.noun(name).capitals++
	}
	for _, name := range found.Nouns {
		t.noun(name).smalls++
	}
	for _, c := range found.Candidates {
		t.opinions++
		for _, reading := range c.Readings {
			for _, form := range reading.Aspect {
				t.noun(form.Name).mentions++
			}
		}
	}
}

func (t *tally) learn(custom lexicon.Custom) Learnt {
	learnt := Learnt{Custom: custom}
	learnt.Effects, learnt.Neutral = t.ratings.learn()
	support := int(math.Ceil(math.Sqrt(float64(t.opinions) / supportScale)))
	reviewsOf := map[string]int{}
	for _, r := range t.reviews {
		reviewsOf[r.Item]++
	}
	for name, count := range t.nouns {
		switch {
		case count.mentions == 0 || slices.Contains(custom.Aspects, name):
		case t.isBrand(name), t.namesProducts(count, reviewsOf):
			learnt.Products = append(learnt.Products, name)
		case support > 1 && count.mentions >= support && !slices.ContainsFunc(strings.Split(name, "_"), t.isBrand):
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

func (t *tally) isBrand(word string) bool {
	count := t.nouns[word]
	return count != nil && count.capitals >= minBrand && count.capitals > count.smalls
}

// namesProducts reports whether a noun is the name of the category, as
// "laptop" is among laptops. One that most opinions are about stays an aspect,
// since little would be left without it.
func (t *tally) namesProducts(count *nounCount, reviewsOf map[string]int) bool {
	if count.calls < max(minCalls, len(t.reviews)/callRate) || 2*count.mentions > t.opinions {
		return false
	}
	reviews := 0
	for item := range count.items {
		reviews += reviewsOf[item]
	}
	return 2*reviews >= len(t.reviews)
}
