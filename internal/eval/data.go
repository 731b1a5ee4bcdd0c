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
	"github.com/seer-toolkit/seer/internal/encode"
)

// DefaultSample is about the most reviews of a model that are read to evaluate it. They have some
// thousands of test reviews, and more would narrow the intervals little for the time that they take.
const DefaultSample = 100_000

// reviewsPerItem sets the fewest items of a sample, so that a few bestsellers cannot decide its scores.
const reviewsPerItem = 1000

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
	// vocabulary has the aspects and opinions of all train reviews.
	vocabulary *encode.Vocabulary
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
		} else if err := s.readVocabulary(folder); err != nil {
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

// drawSample takes items in the order of their ids' hashes, until they bring limit reviews with them,
// of which one is a test review.
func drawSample(reviews []corpus.Review, limit int) *Sample {
	byItem, trainReviews := map[string][]int32{}, map[string]int{}
	for i, r := range reviews {
		if byItem[r.Item] = append(byItem[r.Item], int32(i)); r.Split == corpus.Train {
			trainReviews[r.User]++
		}
	}
	s, size := &Sample{ModelItems: len(byItem), ModelReviews: len(reviews), items: map[string]bool{}, users: map[string]bool{}}, 0
	tested := false
	for _, item := range slices.SortedFunc(maps.Keys(byItem), func(a, b string) int {
		return cmp.Or(cmp.Compare(xxhash.Sum64String(a), xxhash.Sum64String(b)), cmp.Compare(a, b))
	}) {
		if size >= limit && len(s.items) >= limit/reviewsPerItem && tested {
			break
		}
		s.items[item] = true
		for _, i := range byItem[item] { // each review is counted once, whether its user or its item brings it first
			switch r := &reviews[i]; {
			case r.Split != corpus.Train:
				tested = tested || r.Split == corpus.Test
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

func (s *Sample) readVocabulary(folder *bundle.Bundle) error {
	tables, err := infer.ReadTables(folder.Bytes(bundle.Vocabulary))
	if err != nil {
		return err
	}
	s.vocabulary = &tables.Vocabulary
	return nil
}

// hasHistory reports whether all of a user's train reviews were read.
func (s *Sample) hasHistory(user string) bool { return s == nil || s.users[user] }

// scored is c.Scored, but an aspect or an opinion counts if any train review of the model has it.
// Asking that of the sample alone would leave out the rare ones, which are the hardest.
func (s *Sample) scored(c *corpus.Corpus, split corpus.Split) []corpus.Mention {
	if s == nil {
		return c.Scored(split)
	}
	// Scorable is given no names, so that it judges only the user and the item.
	nameless := func(m corpus.Mention) corpus.Mention { return corpus.Mention{Review: m.Review} }
	known := c.Scorable(func(yield func(corpus.Mention) bool) {
		for i := 0; i < len(c.Mentions) && yield(nameless(c.Mentions[i])); {
			i++
		}
	})
	var scored []corpus.Mention
	for _, m := range c.Mentions {
		_, isOpinion := s.vocabulary.Opinion(s.vocabulary.Word(m.Opinion))
		if c.Reviews[m.Review].Split == split && known(nameless(m)) && isOpinion && s.vocabulary.Aspect(m.Aspect) != encode.Unknown {
			scored = append(scored, m)
		}
	}
	return scored
}
