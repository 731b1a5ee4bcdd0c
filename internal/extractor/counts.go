package extractor

import (
	"strings"

	"github.com/seer-toolkit/seer/internal/extractor/parse"
)

// Counts are all that [Counts.Learn] needs of a set of reviews. They are sums of whole
// numbers, so merging is exact, associative and commutative. The zero Counts are those of no reviews.
type Counts struct {
	// Reviews is by item, and Ratings has those of train reviews.
	Reviews Counter[string]
	Ratings Counter[float64]
	// Opinions counts the candidates, and Aspects those that may be about each noun or compound.
	Opinions int
	Aspects  Counter[string]
	// Capitalised and Lowercase count how each noun is written inside a sentence.
	Capitalised, Lowercase Counter[string]
	// AfterThis counts the nouns that follow "this" or "these", by noun and then by item.
	AfterThis map[string]Counter[string]
	// TitleHeads counts the reviews by the head noun of their item's title.
	TitleHeads Counter[string]
	// Rated counts the candidates of train reviews.
	Rated Counter[RatedOpinion]
}

// newCounts returns Counts with room for the usual words of so many reviews, since growing a map is slow.
func newCounts(reviews int) *Counts {
	return &Counts{
		Reviews: make(Counter[string], reviews), Aspects: make(Counter[string], 2*reviews),
		Capitalised: make(Counter[string], reviews), Lowercase: make(Counter[string], 6*reviews),
	}
}

// RatedOpinion is a candidate with its review's rating. With a Pair, Sign is -1 if that is negated, and else 1.
// With the zero Pair it stands for any candidate, and Sign is its polarity, or 0 if that depends on the aspect.
type RatedOpinion struct {
	Pair
	Sign   int8
	Rating float64
}

// Counter counts by key. A nil Counter is ready for use.
type Counter[K comparable] map[K]int

func (c *Counter[K]) add(key K, n int) {
	if *c == nil {
		*c = Counter[K]{}
	}
	(*c)[key] += n
}

// merge adds other to c, and stores its keys as clone copies them.
func (c *Counter[K]) merge(other Counter[K], clone func(K) K) {
	for key, n := range other {
		c.add(clone(key), n)
	}
}

func unchanged[K any](key K) K { return key }

// Merge adds other to c. It keeps none of the texts that other was counted from in memory.
func (c *Counts) Merge(other *Counts) {
	c.Reviews.merge(other.Reviews, unchanged)
	c.Ratings.merge(other.Ratings, unchanged)
	c.Opinions += other.Opinions
	c.Aspects.merge(other.Aspects, strings.Clone)
	c.Capitalised.merge(other.Capitalised, strings.Clone)
	c.Lowercase.merge(other.Lowercase, strings.Clone)
	for noun, items := range other.AfterThis {
		for item, n := range items {
			c.addAfterThis(noun, item, n)
		}
	}
	c.TitleHeads.merge(other.TitleHeads, strings.Clone)
	c.Rated.merge(other.Rated, func(key RatedOpinion) RatedOpinion {
		key.Adjective, key.Noun = strings.Clone(key.Adjective), strings.Clone(key.Noun)
		return key
	})
}

func (c *Counts) addAfterThis(noun, item string, n int) {
	if c.AfterThis == nil {
		c.AfterThis = map[string]Counter[string]{}
	}
	if c.AfterThis[noun] == nil {
		c.AfterThis[strings.Clone(noun)] = Counter[string]{}
	}
	c.AfterThis[noun][item] += n
}

// add counts one review. The keys are parts of its text, until Merge clones them.
func (c *Counts) add(r Review, title Title, candidates []parse.Candidate, nouns parse.Nouns) {
	if c.Reviews.add(r.Item, 1); hasTrainRating(r.Review) {
		c.Ratings.add(r.Rating, 1)
	}
	if r.Repost {
		return
	}
	if title.Head != "" {
		c.TitleHeads.add(title.Head, 1)
	}
	for _, noun := range nouns.AfterThis {
		c.addAfterThis(noun, r.Item, 1)
	}
	for _, noun := range nouns.Capitalised {
		c.Capitalised.add(noun, 1)
	}
	for _, noun := range nouns.Lowercase {
		c.Lowercase.add(noun, 1)
	}
	c.Opinions += len(candidates)
	for _, candidate := range candidates {
		for _, reading := range candidate.Readings {
			for _, form := range reading.Aspect {
				c.Aspects.add(form.Name, 1)
			}
		}
	}
	if hasTrainRating(r.Review) {
		c.addRated(candidates, r.Rating)
	}
}

// addRated counts the candidates of a train review, and each of its pairs once.
func (c *Counts) addRated(candidates []parse.Candidate, rating float64) {
	counted := map[Pair]bool{}
	for _, candidate := range candidates {
		sign := int8(1)
		if candidate.Negated {
			sign = -1
		}
		if !candidate.Relative {
			c.Rated.add(RatedOpinion{Sign: sign * candidate.Polarity, Rating: rating}, 1)
			continue
		}
		if c.Rated.add(RatedOpinion{Rating: rating}, 1); len(candidate.Readings) == 0 {
			continue
		}
		nouns := []string{candidate.Readings[0].Aspect[0].Name}
		if !candidate.Attributive {
			nouns = append(nouns, anyNoun)
		}
		for _, noun := range nouns {
			if pair := pairOf(candidate, noun); !counted[pair] {
				counted[pair] = true
				c.Rated.add(RatedOpinion{pair, sign, rating}, 1)
			}
		}
	}
}
