package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extractor"
	"github.com/seer-toolkit/seer/internal/parallel"
	"github.com/seer-toolkit/seer/internal/scratch"
)

// Run finds the mentions of raw reviews and emits them in order, one at
// a time. An opinion that names no aspect has an empty Aspect. The result
// does not depend on the number of cores.
//
// It parses each text once, on all cores, and keeps the parsed reviews in a
// temporary file until the whole corpus has been counted. If the input was
// an extraction, it emits the mentions in that, and refuses options that it was not made with.
func Run(ctx context.Context, in *corpus.Input, opts Options, emit func(corpus.Mention) error) (*Result, error) {
	if in.Profile {
		return nil, errors.New("the input is a profile, whose mentions are extracted already; give the raw reviews")
	}
	result, err := runOrReplay(ctx, in, opts, emit)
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

func inMemory(reviews []string) extractor.Texts {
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
func run(ctx context.Context, reviews []corpus.Review, each extractor.Texts, opts Options, emit func(corpus.Mention) error) (*Result, error) {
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
	err = mapShards(ctx, shards, func(shard extractor.Shard) ([]extractor.Found, error) { return e.ExtractShard(ctx, shard) }, func(shard []extractor.Found) error {
		if opts.Encoder != nil && opts.Judging != nil {
			opts.Judging(t.Reviews, len(reviews))
		}
		return t.add(shard)
	})
	if err != nil {
		return nil, err
	}
	return t.result(e.Learnt()), nil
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
	err := mapShards(ctx, shards, func(shard extractor.Shard) (*extractor.Sample, error) { return e.SampleShard(shard), nil }, func(part *extractor.Sample) error {
		sample.Merge(part)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return e.Adapt(ctx, opts.Encoder, &sample, opts.Labels...)
}

// parseAll parses the reviews on all cores, adds them to shards, and returns their counts.
func parseAll(ctx context.Context, reviews []corpus.Review, each extractor.Texts, opts Options, shards *spooledShards) (*extractor.Counts, error) {
	type parsedShard struct {
		reviews int
		encoded []byte
		counts  *extractor.Counts
	}
	e, total, done := extractor.New(Learnt{Custom: opts.Custom}), new(extractor.Counts), 0
	var readErr error
	unparsed := func(yield func([]extractor.Review) bool) {
		readErr = extractor.CutShards(ctx, reviews, each, opts.Titles, yield)
	}
	err := parallel.Ordered(ctx, unparsed, func(shard []extractor.Review) (parsedShard, error) {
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
