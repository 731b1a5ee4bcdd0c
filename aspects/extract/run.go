package extract

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extractor"
	"github.com/seer-toolkit/seer/internal/scratch"
)

// A shard, the work that one core takes at a time, ends at this many reviews or bytes.
const (
	shardReviews = 128
	shardBytes   = 256 << 10
)

// texts streams the text of each review, in order.
type texts func(ctx context.Context, yield func(review int, text string) error) error

// Run finds the mentions of raw reviews and emits them in order, from one
// goroutine. An opinion that names no aspect has an empty Aspect. The result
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
	spool, err := scratch.File()
	if err != nil {
		return nil, spoolError(err)
	}
	defer spool.Close()
	var counts extractor.Counts
	encoder, done := gob.NewEncoder(spool), 0
	err = parseAll(ctx, extractor.New(Learnt{Custom: opts.Custom}), reviews, opts.Titles, each, func(shard []extractor.Parsed, more *extractor.Counts) error {
		counts.Merge(more)
		if done += len(shard); opts.Progress != nil {
			opts.Progress(done, len(reviews))
		}
		return spoolError(encoder.Encode(shard))
	})
	if err != nil {
		return nil, err
	}
	shards := func(yield func([]extractor.Parsed) error) error { return readSpool(ctx, spool, len(reviews), yield) }
	e := extractor.New(counts.Learn(opts.Custom))
	if opts.Encoder != nil {
		if e, err = adapt(ctx, e, opts, shards); err != nil {
			return nil, err
		}
	}
	t := tally{aspects: names{}, opinions: names{}, emit: emit}
	err = shards(func(shard []extractor.Parsed) error {
		if opts.Encoder != nil && opts.Judging != nil {
			opts.Judging(t.Reviews, len(reviews))
		}
		return t.extract(ctx, e, shard)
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

// readSpool yields the shards of so many parsed reviews, from the first.
func readSpool(ctx context.Context, spool io.ReadSeeker, reviews int, yield func([]extractor.Parsed) error) error {
	if _, err := spool.Seek(0, io.SeekStart); err != nil {
		return spoolError(err)
	}
	for decoder := gob.NewDecoder(spool); reviews > 0; {
		var shard []extractor.Parsed
		if err := cmp.Or(ctx.Err(), spoolError(decoder.Decode(&shard))); err != nil {
			return err
		}
		if err := yield(shard); err != nil {
			return err
		}
		reviews -= len(shard)
	}
	return nil
}

// adapt samples the corpus, and trains networks over the encoder on the sample.
func adapt(ctx context.Context, e *extractor.Extractor, opts Options, shards func(func([]extractor.Parsed) error) error) (*extractor.Extractor, error) {
	var sample extractor.Sample
	err := shards(func(shard []extractor.Parsed) error {
		for _, parsed := range shard {
			e.Sample(&sample, parsed)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return e.Adapt(ctx, opts.Encoder, &sample, opts.Labels...)
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("keeping the opinions found in a temporary file (TMPDIR says where): %w", err)
}

// parseAll parses shards of the reviews on all cores, and hands them to take one at a time, in order.
func parseAll(ctx context.Context, e *extractor.Extractor, reviews []corpus.Review, titles map[string]string, each texts, take func([]extractor.Parsed, *extractor.Counts) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	last := make(chan struct{}) // closed when the latest shard has been taken
	close(last)
	err := cutShards(ctx, reviews, each, func(shard []extractor.Review) {
		previous, taken := last, make(chan struct{})
		last = taken
		group.Go(func() error {
			defer close(taken)
			for i := range shard {
				shard[i].Title = titles[shard[i].Item]
			}
			parsed, counts := e.Parse(shard)
			<-previous
			return take(parsed, counts)
		})
	})
	return cmp.Or(group.Wait(), err)
}

// cutShards yields the reviews in shards, with their texts and their reposts marked.
func cutShards(ctx context.Context, reviews []corpus.Review, each texts, yield func([]extractor.Review)) error {
	var shard []extractor.Review
	size, posted := 0, map[uint64]bool{}
	return each(ctx, func(i int, text string) error {
		r := extractor.Review{Review: reviews[i], Text: text}
		if id, ok := r.Posting(); ok {
			r.Repost, posted[id] = posted[id], true
		}
		if shard, size = append(shard, r), size+len(text); len(shard) == shardReviews || size >= shardBytes || i+1 == len(reviews) {
			yield(shard)
			shard, size = nil, 0
		}
		return nil
	})
}
