package eval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/dustin/go-humanize"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bundle"
)

// DefaultSample is about the most reviews of a model that are read to evaluate it. They have some
// thousands of test reviews, and more would narrow the intervals little for the time that they take.
const DefaultSample = 100_000

// Data is the reviews of a model that it is evaluated on, with their sentences.
type Data struct {
	*bundle.Record
	// Sample is nil if those are all of them.
	Sample *Sample

	folder *bundle.Bundle
	// whole has all the model's reviews, and the mentions of Record alone.
	whole *corpus.Corpus
}

// Sample says how much of a large model was read: all the reviews of some random items, and
// the train reviews of the users who wrote their held-out ones. So the model, the measures and
// a baseline see the whole history of each user and item that is scored.
type Sample struct {
	Items        int `json:"items"`
	ModelItems   int `json:"model_items"`
	Reviews      int `json:"reviews"`
	ModelReviews int `json:"model_reviews"`

	items, users map[string]bool
	// aspects and opinions are those of all train reviews.
	aspects, opinions []string
}

// String tells a user of the sample.
func (s *Sample) String() string {
	count := func(n int) string { return humanize.Comma(int64(n)) }
	return fmt.Sprintf("The model is scored on a random %s of its %s items, from %s of its %s reviews; `--sample N` reads more.",
		count(s.Items), count(s.ModelItems), count(s.Reviews), count(s.ModelReviews))
}

// Load reads a model's reviews, or a Sample of about limit of them if it has more.
// Models of the same input get the same Sample, so their scores can be paired.
func Load(ctx context.Context, folder *bundle.Bundle, limit int) (*Data, error) {
	all, err := folder.Reviews()
	if err != nil {
		return nil, err
	}
	d := &Data{Record: all, folder: folder, whole: &all.Corpus}
	var places []int // in all
	if len(all.Reviews) > limit {
		s := drawSample(all.Reviews, limit)
		d.Sample, d.Record = s, &bundle.Record{Corpus: corpus.Corpus{ByTime: all.ByTime}}
		d.Append(all, func(i int) bool {
			r := &all.Reviews[i]
			kept := s.items[r.Item] || s.users[r.User] && r.Split == corpus.Train
			if kept {
				places = append(places, i)
			}
			return kept
		})
		if s.Reviews = len(places); s.Items == s.ModelItems {
			d.Sample = nil
		} else if err := s.readNames(folder); err != nil {
			return nil, err
		}
	}
	if err := folder.ReadSentences(ctx, d.Record); err != nil {
		return nil, err
	}
	if d.Record != all {
		for _, m := range d.Mentions {
			m.Review = places[m.Review]
			all.Mentions = append(all.Mentions, m)
		}
	}
	return d, nil
}

// Discussed returns the share of the items that have a mention.
func (d *Data) Discussed() Figure {
	items, discussed := d.folder.Manifest.Counts.Items, map[string]bool{}
	if d.Sample != nil {
		items = d.Sample.Items
	}
	for _, m := range d.Mentions {
		if item := d.Reviews[m.Review].Item; d.Sample == nil || d.Sample.items[item] {
			discussed[item] = true
		}
	}
	return Figure(len(discussed)) / Figure(items)
}

// drawSample takes items in the order of their ids' hashes, until they bring limit reviews with them.
func drawSample(reviews []corpus.Review, limit int) *Sample {
	byItem, trainReviews := map[string][]int32{}, map[string]int{}
	for i, r := range reviews {
		if byItem[r.Item] = append(byItem[r.Item], int32(i)); r.Split == corpus.Train {
			trainReviews[r.User]++
		}
	}
	s, size := &Sample{ModelItems: len(byItem), ModelReviews: len(reviews), items: map[string]bool{}, users: map[string]bool{}}, 0
	for _, item := range slices.SortedFunc(maps.Keys(byItem), func(a, b string) int {
		return cmp.Or(cmp.Compare(xxhash.Sum64String(a), xxhash.Sum64String(b)), cmp.Compare(a, b))
	}) {
		if size >= limit {
			break
		}
		s.items[item] = true
		for _, i := range byItem[item] { // each review is counted once, whether its user or its item brings it first
			switch r := &reviews[i]; {
			case r.Split != corpus.Train:
				if size++; r.User != "" && !s.users[r.User] {
					s.users[r.User], size = true, size+trainReviews[r.User]
				}
			case !s.users[r.User]:
				size, trainReviews[r.User] = size+1, trainReviews[r.User]-1
			}
		}
	}
	s.Items = len(s.items)
	return s
}

func (s *Sample) readNames(folder *bundle.Bundle) error {
	tables, err := infer.ReadTables(folder.Bytes(bundle.Vocabulary))
	if err != nil {
		return err
	}
	sentiment, err := folder.Sentiment(bundle.TrainOnly)
	if err != nil {
		return err
	}
	s.aspects, s.opinions = sentiment.Aspects(), tables.Opinions()
	return nil
}

// hasHistory reports whether all of a user's train reviews were read.
func (s *Sample) hasHistory(user string) bool { return s == nil || s.users[user] }

// scored is c.Scored, but an aspect or an opinion counts if any train review of the model has it.
// Asking that of the sample alone would leave out the rare ones, which are the hardest.
func (s *Sample) scored(c *corpus.Corpus, split corpus.Split) []corpus.Mention {
	at := slices.IndexFunc(c.Mentions, func(m corpus.Mention) bool { return c.Reviews[m.Review].Split == corpus.Train })
	if s == nil || at < 0 {
		return c.Scored(split)
	}
	// Each name is given a copy of a train mention to stand in.
	more := make([]corpus.Mention, max(len(s.aspects), len(s.opinions)))
	for i := range more {
		more[i] = corpus.Mention{Review: c.Mentions[at].Review, Aspect: s.aspects[i%len(s.aspects)], Opinion: s.opinions[i%len(s.opinions)]}
	}
	return (&corpus.Corpus{Reviews: c.Reviews, Mentions: slices.Concat(c.Mentions, more), ByTime: c.ByTime}).Scored(split)
}
