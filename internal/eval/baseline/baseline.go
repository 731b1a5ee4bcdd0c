// Package baseline holds the methods that Le & Lauw (2020, section 6.3) compare
// SEER with, apart from the text generators; random selection; and Profile.
//
// All learn from train reviews alone, and none writes more sentences than a
// request allows.
package baseline

import (
	"cmp"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

// Request asks for Demand[aspect] sentences on each aspect of an item.
type Request struct {
	User, Item string
	Demand     map[string]int
	// Length is the most sentences that the answer may have.
	Length int
}

// Aspects returns the demanded aspects, sorted.
func (r Request) Aspects() []string { return slices.Sorted(maps.Keys(r.Demand)) }

// Sentence is one sentence of a review or an explanation.
type Sentence struct {
	Text string
	// Reviewer is empty for an anonymous review's sentence, and for a template's.
	Reviewer string
	// Review tells reviews apart. It is 0 for a template's sentence.
	Review int
	// Polarities holds the summed polarity of its opinions of each aspect.
	Polarities map[string]int
	// Edit is nil unless a word of the reviewer's was replaced.
	Edit *Edit
	// Filled says that it takes a place of the demand that nothing could meet.
	Filled bool
	// Unlabelled says that its Polarities are as the rules of extraction read it, since a generator wrote it.
	Unlabelled bool
}

// Edit is the replacement of one opinion in a reviewer's sentence.
type Edit struct {
	Original, From, To string
	// AttestedBy has sentences of other reviews that use the new word.
	AttestedBy []string
}

// A Method explains one request. It is safe for concurrent use.
type Method func(Request) []Sentence

// Reviews returns the sentences of each of c's reviews that has some of these
// mentions, in order, and nil for the others.
func Reviews(c *corpus.Corpus, mentions []corpus.Mention) [][]Sentence {
	type identity struct {
		review, offset int
		text           string
	}
	reviews, places := make([][]Sentence, len(c.Reviews)), make(map[identity]int, len(mentions))
	for _, m := range mentions {
		id := identity{m.Review, m.Offset, m.Text}
		at, known := places[id]
		if !known {
			at = len(reviews[m.Review])
			places[id] = at
			reviews[m.Review] = append(reviews[m.Review], Sentence{Text: m.Readable().Text, Reviewer: c.Reviews[m.Review].User, Review: m.Review + 1, Polarities: map[string]int{}})
		}
		reviews[m.Review][at].Polarities[m.Aspect] += int(m.Polarity)
	}
	return reviews
}

// Library is the train reviews by item. It is safe for concurrent use.
type Library struct{ items map[string]*item }

// item holds an item's sentences, review after review.
type item struct {
	sentences []Sentence
	// reviews, byAspect and byReviewer hold indexes of sentences.
	reviews              [][]int
	byAspect, byReviewer map[string][]int
	// reviewOf has each sentence's index in reviews.
	reviewOf []int
	// signs has the polarity, from −1 to 1, of each sentence in byAspect.
	signs map[string][]int
	ranks func() ranks
}

// ranks holds an item's scores that do not depend on the demand.
type ranks struct {
	// centrality is each sentence's TextRank, and representation each review's cost.
	centrality, representation []float64
	// mostCentral has the sentences in descending order of centrality.
	mostCentral []int
}

// NewLibrary indexes the train reviews of c.
func NewLibrary(c *corpus.Corpus) *Library {
	l := &Library{map[string]*item{}}
	train := c.Only(corpus.Train)
	for r, sentences := range Reviews(train, train.Mentions) {
		if len(sentences) == 0 {
			continue
		}
		id := train.Reviews[r].Item
		if l.items[id] == nil {
			l.items[id] = newItem()
		}
		l.items[id].add(sentences)
	}
	return l
}

func newItem() *item {
	it := &item{byAspect: map[string][]int{}, byReviewer: map[string][]int{}, signs: map[string][]int{}}
	it.ranks = sync.OnceValue(func() ranks {
		texts := make([]string, len(it.sentences))
		for i, s := range it.sentences {
			texts[i] = s.Text
		}
		_, vectors := tfidf.Fit(texts)
		centrality := textRank(vectors)
		return ranks{centrality, it.representationCosts(vectors), descending(centrality)}
	})
	return it
}

func (it *item) add(review []Sentence) {
	indexes := make([]int, len(review))
	for i, s := range review {
		indexes[i] = len(it.sentences)
		it.sentences, it.reviewOf = append(it.sentences, s), append(it.reviewOf, len(it.reviews))
		it.byReviewer[s.Reviewer] = append(it.byReviewer[s.Reviewer], indexes[i])
		for aspect, polarity := range s.Polarities {
			it.signs[aspect] = append(it.signs[aspect], cmp.Compare(polarity, 0))
			it.byAspect[aspect] = append(it.byAspect[aspect], indexes[i])
		}
	}
	it.reviews = append(it.reviews, indexes)
}

// Has reports whether an item has any sentence.
func (l *Library) Has(item string) bool { return l.items[item] != nil }

// Candidates counts an item's sentences with an opinion of the very aspect.
func (l *Library) Candidates(item, aspect string) int {
	if it := l.items[item]; it != nil {
		return len(it.byAspect[aspect])
	}
	return 0
}

// Polarities returns a copy of the Polarities of one reviewer's sentence about an item. It
// is empty if there is no such sentence.
func (l *Library) Polarities(item, reviewer, text string) map[string]int {
	if it := l.items[item]; it != nil {
		for _, i := range it.byReviewer[reviewer] {
			if s := it.sentences[i]; s.Text == text {
				return maps.Clone(s.Polarities)
			}
		}
	}
	return map[string]int{}
}

// selecting makes a Method of a way to choose among an item's sentences. It
// shows them in the order in which they were written.
func (l *Library) selecting(choose func(*item, Request) []int) Method {
	return func(r Request) (sentences []Sentence) {
		it := l.items[r.Item]
		if it == nil || r.Length == 0 {
			return nil
		}
		for _, i := range slices.Sorted(slices.Values(choose(it, r))) {
			sentences = append(sentences, it.sentences[i])
		}
		return sentences
	}
}

// Random meets each aspect's demand with any of the item's sentences on it: it is
// the paper's selection with no costs. Without a demand it takes any sentences.
func (l *Library) Random(seed uint64) Method {
	return l.selecting(func(it *item, r Request) (chosen []int) {
		stream := fnv.New64a()
		stream.Write([]byte(r.User + "\x00" + r.Item))
		random := rand.New(rand.NewPCG(seed, stream.Sum64()))
		if len(r.Demand) == 0 {
			chosen = random.Perm(len(it.sentences))
		}
		for _, aspect := range r.Aspects() {
			free := slices.DeleteFunc(slices.Clone(it.byAspect[aspect]), func(i int) bool { return slices.Contains(chosen, i) })
			random.Shuffle(len(free), func(a, b int) { free[a], free[b] = free[b], free[a] })
			chosen = append(chosen, first(free, r.Demand[aspect])...)
		}
		return first(chosen, r.Length)
	})
}

// first returns at most n values.
func first[T any](values []T, n int) []T { return values[:min(n, len(values))] }

// descending returns the indexes of scores, the highest first and ties in order.
func descending(scores []float64) []int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	return order
}
