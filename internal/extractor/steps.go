package extractor

import (
	"context"
	"runtime"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extraction/records"
)

// A shard, the work that one core takes at a time, ends at this many reviews or bytes.
const (
	ShardReviews = 256
	shardBytes   = 256 << 10
)

// minShards is how many shards each core gets even of a small corpus, so that all end at about the same time.
const minShards = 32

// Texts streams the text of each review, in order.
type Texts func(ctx context.Context, yield func(review int, text string) error) error

// CutShards yields the reviews in shards, with their texts and titles, and their reposts marked.
func CutShards(ctx context.Context, reviews []corpus.Review, each Texts, titles map[string]string, yield func([]Review) bool) error {
	var shard []Review
	size, posted, most := 0, map[uint64]bool{}, min(ShardReviews, len(reviews)/(minShards*runtime.GOMAXPROCS(0))+1)
	return each(ctx, func(i int, text string) error {
		r := Review{Review: reviews[i], Text: text, Title: titles[reviews[i].Item]}
		if id, ok := r.Posting(); ok {
			r.Repost, posted[id] = posted[id], true
		}
		if shard, size = append(shard, r), size+len(text); len(shard) == most || size >= shardBytes || i+1 == len(reviews) {
			if !yield(shard) {
				return context.Canceled
			}
			shard, size = make([]Review, 0, most), 0
		}
		return nil
	})
}

// SampleShard returns the sample of one shard.
func (e *Extractor) SampleShard(shard Shard) *Sample {
	sample := new(Sample)
	for _, parsed := range shard {
		e.Sample(sample, parsed)
	}
	return sample
}

// Found is what was found in one review, and what was left out.
type Found struct {
	Mentions []corpus.Mention
	records.Omitted
}

// ExtractShard is [Extractor.Extract] for each review of a shard.
func (e *Extractor) ExtractShard(ctx context.Context, shard Shard) ([]Found, error) {
	all := make([]Found, len(shard))
	for i, review := range shard {
		mentions, rejected, err := e.Extract(ctx, review)
		if err != nil {
			return nil, err
		}
		if all[i] = (Found{mentions, records.Omitted{Rejected: rejected, Garbled: review.Garbled}}); review.NotEnglish {
			all[i].NotEnglish = 1
		}
	}
	return all, nil
}
