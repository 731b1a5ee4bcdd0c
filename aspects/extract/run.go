package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extractor"
	"github.com/seer-toolkit/seer/internal/parallel"
	"github.com/seer-toolkit/seer/internal/scratch"
)

// A shard, the work that one core takes at a time, ends at this many reviews or bytes.
const (
	shardReviews = 256
	shardBytes   = 256 << 10
)

// minShards is how many shards each core gets even of a small corpus, so that all end at about the same time.
const minShards = 32

// texts streams the text of each review, in order.
type texts func(ctx context.Context, yield func(review int, text string) error) error

// Run finds the mentions of raw reviews and emits them in order, one at
// a time. An opinion that names no aspect has an empty Aspect. The result
// does not depend on the number of cores.
//
// It parses each text once, on all cores, and keeps the parsed reviews in a
// temporary file until the whole corpus has been counted.
func Run(ctx context.Context, in *corpus.Input, opts Options, emit func(corpus.Mention) error) (*Result, error) {
	if in.Profile {
		return nil, errors.New("the input is a profile, whose mentions are extracted already; give the raw reviews")
	}
	result, err := run(ctx, in.Reviews, in.Texts, opts, emit)
	if err == nil && result.Summary.Mentions == 0 {
		const need = `the reviews must be in English and judge some part or property, as "the strap is comfortable" does`
		if result.Summary.Rejected > 0 {
			return nil, fmt.Errorf("found no aspects: %s; --encoder none keeps them", result.Summary.Judged())
		}
		return nil, fmt.Errorf("found no aspects: %s", strings.TrimPrefix(result.Summary.LeftOut()+"; "+need, "; "))
	}
	return result, err
}

// FromTexts is [Run] for unrated reviews of one item that are in memory.
func FromTexts(ctx context.Context, reviews []string, opts Options) ([]corpus.Mention, error) {
	var mentions []corpus.Mention
	_, err := run(ctx, make([]corpus.Review, len(reviews)), inMemory(reviews), opts, func(m corpus.Mention) error {
		mentions = append(mentions, m)
		return nil
	})
	return mentions, err
}

func inMemory(reviews []string) texts {
	return func(ctx context.Context, yield func(int, string) error) error {
		for i, text := range reviews {
			if err := errors.Join(ctx.Err(), yield(i, text)); err != nil {
				return err
			}
		}
		return nil
	}
}

// run takes the extractor's steps in one process: parse and merge, learn, adapt if there is an encoder, extract.
func run(ctx context.Context, reviews []corpus.Review, each texts, opts Options, emit func(corpus.Mention) error) (*Result, error) {
	if len(opts.Labels) > 0 && opts.Encoder == nil {
		return nil, errors.New("labelled sentences need an encoder to learn from them")
	}
	spool, err := scratch.NewSpool("the opinions found")
	if err != nil {
		return nil, err
	}
	defer spool.Close()
	shards := &spooledShards{spool: spool}
	counts, err := parseAll(ctx, reviews, each, opts, shards)
	if err != nil {
		return nil, err
	}
	e := extractor.New(counts.Learn(opts.Custom))
	if opts.Encoder != nil {
		if e, err = adapt(ctx, e, opts, shards); err != nil {
			return nil, err
		}
	}
	t := tally{aspects: names{}, opinions: names{}, emit: emit}
	err = mapShards(ctx, shards, func(shard extractor.Shard) ([]extracted, error) { return extractShard(ctx, e, shard) }, func(shard []extracted) error {
		if opts.Encoder != nil && opts.Judging != nil {
			opts.Judging(t.Reviews, len(reviews))
		}
		return t.add(shard)
	})
	if err != nil {
		return nil, err
	}
	result := &Result{t.Summary, e.Learnt()}
	if learnt := result.Learnt; learnt.Encoder != nil {
		result.Summary.Encoder, result.Summary.Distilled = learnt.Encoder.Name, learnt.Networks.Judge.Student
	}
	return result, nil
}

// spooledShards are the parsed reviews, in a temporary file.
type spooledShards struct {
	spool   *scratch.Spool
	extents []scratch.Extent
}

// mapShards calls work with each shard, on all cores, and take with the results, in order.
func mapShards[T any](ctx context.Context, shards *spooledShards, work func(extractor.Shard) (T, error), take func(T) error) error {
	return parallel.Ordered(ctx, slices.Values(shards.extents), func(at scratch.Extent) (result T, err error) {
		data, err := shards.spool.Read(at, nil)
		if err != nil {
			return result, err
		}
		var shard extractor.Shard
		if err := shard.UnmarshalBinary(data); err != nil {
			return result, err
		}
		return work(shard)
	}, take)
}

// adapt samples the corpus, and trains networks over the encoder on the sample.
func adapt(ctx context.Context, e *extractor.Extractor, opts Options, shards *spooledShards) (*extractor.Extractor, error) {
	var sample extractor.Sample
	err := mapShards(ctx, shards, func(shard extractor.Shard) (*extractor.Sample, error) {
		part := new(extractor.Sample)
		for _, parsed := range shard {
			e.Sample(part, parsed)
		}
		return part, nil
	}, func(part *extractor.Sample) error {
		sample.Merge(part)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return e.Adapt(ctx, opts.Encoder, &sample, opts.Labels...)
}

// parseAll parses the reviews on all cores, adds them to shards, and returns their counts.
func parseAll(ctx context.Context, reviews []corpus.Review, each texts, opts Options, shards *spooledShards) (*extractor.Counts, error) {
	type parsedShard struct {
		reviews int
		encoded []byte
		counts  *extractor.Counts
	}
	e, total, done := extractor.New(Learnt{Custom: opts.Custom}), new(extractor.Counts), 0
	var readErr error
	unparsed := func(yield func([]extractor.Review) bool) { readErr = cutShards(ctx, reviews, each, yield) }
	err := parallel.Ordered(ctx, unparsed, func(shard []extractor.Review) (parsedShard, error) {
		for i := range shard {
			shard[i].Title = opts.Titles[shard[i].Item]
		}
		parsed, counts := e.Parse(shard)
		encoded, err := extractor.Shard(parsed).MarshalBinary()
		return parsedShard{len(shard), encoded, counts}, err
	}, func(shard parsedShard) error {
		total.Merge(shard.counts)
		if done += shard.reviews; opts.Progress != nil {
			opts.Progress(done, len(reviews))
		}
		shards.extents = append(shards.extents, shards.spool.Add(shard.encoded))
		return shards.spool.Err()
	})
	return total, cmp.Or(err, readErr, shards.spool.Flush())
}

// cutShards yields the reviews in shards, with their texts and their reposts marked.
func cutShards(ctx context.Context, reviews []corpus.Review, each texts, yield func([]extractor.Review) bool) error {
	var shard []extractor.Review
	size, posted, most := 0, map[uint64]bool{}, min(shardReviews, len(reviews)/(minShards*runtime.GOMAXPROCS(0))+1)
	return each(ctx, func(i int, text string) error {
		r := extractor.Review{Review: reviews[i], Text: text}
		if id, ok := r.Posting(); ok {
			r.Repost, posted[id] = posted[id], true
		}
		if shard, size = append(shard, r), size+len(text); len(shard) == most || size >= shardBytes || i+1 == len(reviews) {
			if !yield(shard) {
				return context.Canceled
			}
			shard, size = make([]extractor.Review, 0, most), 0
		}
		return nil
	})
}
