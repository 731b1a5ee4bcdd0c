package models

import (
	"iter"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
)

// source is the reviews to learn from, with their mentions as a stream that can be read again.
type source struct {
	reviews  []corpus.Review
	mentions iter.Seq[corpus.Mention]
}

// sourceOf returns all of c.
func sourceOf(c *corpus.Corpus) source { return source{c.Reviews, slices.Values(c.Mentions)} }

// source returns c, with o.Mentions in place of its own if those are set.
func (o *Options) source(c *corpus.Corpus) source {
	if o.Mentions == nil {
		return sourceOf(c)
	}
	return source{c.Reviews, o.Mentions}
}

// only returns the reviews of one split with their mentions, renumbered.
func (s source) only(split corpus.Split) source {
	places, n := make([]int32, len(s.reviews)), int32(0)
	for i := range s.reviews {
		if places[i] = -1; s.reviews[i].Split == split {
			places[i], n = n, n+1
		}
	}
	reviews := make([]corpus.Review, n)
	for i, place := range places {
		if place >= 0 {
			reviews[place] = s.reviews[i]
		}
	}
	return source{reviews, func(yield func(corpus.Mention) bool) {
		for m := range s.mentions {
			if m.Review = int(places[m.Review]); m.Review >= 0 && !yield(m) {
				return
			}
		}
	}}
}
