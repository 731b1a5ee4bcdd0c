package infer

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/parallel"
	"github.com/seer-toolkit/seer/internal/prior"
)

// Query asks which opinion of an aspect belongs in a slot.
type Query struct {
	Text string
	// Slot is the part of Text to fill, which is never read. If it is empty, none
	// of Text is.
	Slot   corpus.Span
	Aspect string
	// Z is the sentiment model's own score, and Sentiment its signed one, from −1 to 1.
	Z, Sentiment float32
	User, Item   *History
}

// Opinion is a word for a slot.
type Opinion struct {
	// Word is a corpus.Name.
	Word string `json:"word"`
	// Score is the word's probability, or under the paper recipe its cosine.
	Score float32 `json:"score"`
}

// score runs the network on queries, and calls visit with each one's encoding and scores.
func (r *Ranker) score(ctx context.Context, queries []Query, visit func(i int, q prior.Query, network []float32)) error {
	sentences := make([]encode.Sentence, len(queries))
	for i, q := range queries {
		if !q.Slot.Empty() && (q.Slot.Start < 0 || q.Slot.End > len(q.Text)) {
			return fmt.Errorf("query %d: the slot %v lies outside its text of %d bytes", i, q.Slot, len(q.Text))
		}
		if z := float64(q.Z); math.IsNaN(z) || math.IsInf(z, 0) || !(-1 <= q.Sentiment && q.Sentiment <= 1) {
			return fmt.Errorf("query %d: z %v must be finite, and sentiment %v from -1 to 1", i, q.Z, q.Sentiment)
		}
	}
	if err := parallel.TryBlocks(ctx, r.threads, len(queries), maxBatch, func(first, end int) error {
		for i, q := range queries[first:end] {
			sentences[first+i] = r.tables.Sentence(q.Text, q.Slot, q.Aspect, q.Z, q.Sentiment)
		}
		return nil
	}); err != nil {
		return err
	}
	return r.Run(ctx, sentences, func(i int, scores, _ []float32) {
		visit(i, prior.Query{Sentence: sentences[i], User: queries[i].User, Item: queries[i].Item}, scores)
	})
}

// Top returns the k best opinions for each query, best first.
func (r *Ranker) Top(ctx context.Context, queries []Query, k int) ([][]Opinion, error) {
	words, priors, tops := r.tables.Opinions(), r.tables.Priors, make([][]Opinion, len(queries))
	err := r.score(ctx, queries, func(i int, q prior.Query, scores []float32) {
		if priors != nil {
			priors.Combine(scores, &q)
			kernel.Softmax(scores)
		}
		tops[i] = best(words, scores, k)
	})
	if err != nil {
		return nil, err
	}
	return tops, nil
}

// best returns the k words of highest score. Of equal ones the earlier wins.
func best(words []string, scores []float32, k int) []Opinion {
	if k = min(k, len(words)); k <= 0 {
		return nil
	}
	top, least := make([]Opinion, 0, k), float32(math.Inf(-1))
	for i, score := range scores {
		if score <= least {
			continue
		}
		top = top[:min(len(top)+1, k)]
		at := len(top) - 1
		for ; at > 0 && top[at-1].Score < score; at-- {
			top[at] = top[at-1]
		}
		if top[at] = (Opinion{words[i], score}); len(top) == k {
			least = top[k-1].Score
		}
	}
	return top
}

// Ranks has the rank of one opinion among all, from 1. Ties count against it.
type Ranks struct {
	// Combined is its rank in Top, where the network and the priors rank together.
	Combined int
	// Network and Priors are its ranks by each alone. Without priors the latter is 0.
	Network, Priors int
}

// Rank returns where each of opinions ranks for the query of the same index.
func (r *Ranker) Rank(ctx context.Context, queries []Query, opinions []string) ([]Ranks, error) {
	if len(queries) != len(opinions) {
		return nil, fmt.Errorf("there are %d queries for %d opinions", len(queries), len(opinions))
	}
	truths, ranks := make([]int, len(opinions)), make([]Ranks, len(opinions))
	for i, opinion := range opinions {
		k, ok := r.tables.Opinion(r.tables.Word(opinion))
		if !ok {
			return nil, fmt.Errorf("%q is not an opinion that the network ranks", opinion)
		}
		truths[i] = int(k)
	}
	err := r.score(ctx, queries, func(i int, q prior.Query, scores []float32) {
		alone := metrics.Rank(scores, truths[i])
		ranks[i] = Ranks{Combined: alone, Network: alone}
		if priors := r.tables.Priors; priors != nil {
			priors.Combine(scores, &q)
			ranks[i].Combined = metrics.Rank(scores, truths[i])
			priors.ScoreAlone(scores, &q)
			ranks[i].Priors = metrics.Rank(scores, truths[i])
		}
	})
	if err != nil {
		return nil, err
	}
	return ranks, nil
}

// Embed returns a vector for each text: the scaled sum of the network's vectors of
// its words, for comparing by cosine. A text of no known word gets zeros.
func (r *Ranker) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	sentences, vectors := make([]encode.Sentence, len(texts)), make([][]float32, len(texts))
	for i, text := range texts {
		sentences[i] = r.tables.Whole(text)
	}
	if err := r.Run(ctx, sentences, func(i int, _, vector []float32) { vectors[i] = slices.Clone(vector) }); err != nil {
		return nil, err
	}
	return vectors, nil
}
