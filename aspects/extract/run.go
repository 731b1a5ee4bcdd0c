package extract

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"

	"github.com/seer-toolkit/seer/aspects/extract/internal/parse"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/scratch"
	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// A shard, the work that one core takes at a time, ends at this many reviews or bytes.
const (
	shardReviews = 128
	shardBytes   = 256 << 10
)

// Options are the settings of a run. The zero Options are the defaults.
type Options struct {
	// Custom is what the user adds and vetoes.
	Custom lexicon.Custom
	// Progress, if set, is told how many reviews have been parsed.
	Progress func(done, total int)
}

// Result is what a run found and learnt.
type Result struct {
	Summary Summary `json:"summary"`
	Learnt  Learnt  `json:"learnt"`
}

// Summary counts what a run found. Only Unattached counts opinions that name no aspect.
type Summary struct {
	Reviews int `json:"reviews"`
	// Silent is the number of reviews with no mention.
	Silent int `json:"reviews_without_mentions"`
	// NotEnglish counts those of the silent reviews that are in another language.
	NotEnglish int `json:"reviews_not_english"`
	// Garbled counts the sentences that were left out for their wrongly decoded characters.
	Garbled    int `json:"garbled_sentences"`
	Mentions   int `json:"mentions"`
	Positive   int `json:"positive"`
	Negative   int `json:"negative"`
	Aspects    int `json:"aspects"`
	Opinions   int `json:"opinions"`
	Unattached int `json:"unattached"`
}

// LeftOut says how much text could not be read, or is empty if all could.
func (s Summary) LeftOut() string {
	var parts []string
	if s.NotEnglish > 0 {
		parts = append(parts, fmt.Sprintf("%d of %s for not being in English", s.NotEnglish, english.Plural(s.Reviews, "review", "")))
	}
	if s.Garbled > 0 {
		parts = append(parts, english.Plural(s.Garbled, "sentence", "")+" for garbled characters, the mark of a wrong encoding")
	}
	if parts == nil {
		return ""
	}
	return "left out " + strings.Join(parts, ", and ")
}

// ErrNoAspects is the error of a run that finds no opinion of any aspect.
var ErrNoAspects = errors.New("found no aspects")

// texts streams the text of each review, in order, any number of times.
type texts func(ctx context.Context, yield func(review int, text string) error) error

// Run finds the mentions of raw reviews and emits them in order, from one
// goroutine. An opinion that names no aspect has an empty Aspect. The result
// does not depend on the number of cores.
//
// It parses each text once, on all cores, and keeps the candidates in a
// temporary file until the whole corpus has been counted.
func Run(ctx context.Context, in *corpus.Input, opts Options, emit func(corpus.Mention) error) (*Result, error) {
	if in.Profile {
		return nil, errors.New("the input is a profile, whose mentions are extracted already; give the raw reviews")
	}
	result, err := run(ctx, in.Reviews, in.Texts, opts, emit)
	if err == nil && result.Summary.Mentions == 0 {
		const need = `the reviews must be in English and judge some part or property, as "the strap is comfortable" does`
		return nil, fmt.Errorf("%w: %s", ErrNoAspects, strings.TrimPrefix(result.Summary.LeftOut()+"; "+need, "; "))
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

func run(ctx context.Context, reviews []corpus.Review, each texts, opts Options, emit func(corpus.Mention) error) (*Result, error) {
	spool, err := scratch.File()
	if err != nil {
		return nil, spoolError(err)
	}
	defer spool.Close()
	extractor, counts := New(Learnt{Custom: opts.Custom}), newTally(reviews)
	encoder, done := gob.NewEncoder(spool), 0
	err = parseAll(ctx, extractor.words, each, func(shard []parse.Review) error {
		for i := range shard {
			counts.add(done+i, shard[i])
			shard[i] = parse.Review{Candidates: shard[i].Candidates, NotEnglish: shard[i].NotEnglish, Garbled: shard[i].Garbled}
		}
		if done += len(shard); opts.Progress != nil {
			opts.Progress(done, len(reviews))
		}
		return spoolError(encoder.Encode(shard))
	})
	if err != nil {
		return nil, err
	}
	extractor.learnt = counts.learn(opts.Custom)
	if _, err := spool.Seek(0, io.SeekStart); err != nil {
		return nil, spoolError(err)
	}
	summary, err := extractor.emitAll(ctx, each, moods(reviews), gob.NewDecoder(bufio.NewReader(spool)), emit)
	if err != nil {
		return nil, err
	}
	return &Result{summary, extractor.learnt}, nil
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("keeping the opinions found in a temporary file (TMPDIR says where): %w", err)
}

// parseAll parses shards of the texts on all cores, and hands them to take in order.
func parseAll(ctx context.Context, words lexicon.Lexicon, each texts, take func([]parse.Review) error) error {
	group, ctx := errgroup.WithContext(ctx)
	pending := make(chan chan []parse.Review, 2*runtime.GOMAXPROCS(0))
	start := func(shard []string) error {
		result := make(chan []parse.Review, 1)
		select {
		case pending <- result:
		case <-ctx.Done():
			return ctx.Err()
		}
		group.Go(func() error {
			found := make([]parse.Review, len(shard))
			for i, text := range shard {
				found[i] = parse.Text(words, clean.Text(text))
			}
			result <- found
			return nil
		})
		return nil
	}
	group.Go(func() error {
		defer close(pending)
		var shard []string
		size := 0
		err := each(ctx, func(_ int, text string) error {
			if len(shard) == shardReviews || size >= shardBytes {
				if err := start(shard); err != nil {
					return err
				}
				shard, size = nil, 0
			}
			shard, size = append(shard, text), size+len(text)
			return nil
		})
		if err != nil {
			return err
		}
		return start(shard)
	})
	group.Go(func() error {
		for result := range pending {
			if err := take(<-result); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

// names keeps one copy of each name, for all mentions to share.
type names map[string]string

func (n names) intern(name string) string {
	if _, ok := n[name]; !ok {
		n[name] = name
	}
	return n[name]
}

// emitAll resolves the candidates that were spooled for each text.
func (e *Extractor) emitAll(ctx context.Context, each texts, moods []mood, spool *gob.Decoder, emit func(corpus.Mention) error) (Summary, error) {
	var s Summary
	var shard []parse.Review
	aspects, opinions := names{}, names{}
	err := each(ctx, func(review int, text string) error {
		if len(shard) == 0 {
			shard = nil
			if err := spool.Decode(&shard); err != nil {
				return spoolError(err)
			}
		}
		before := s.Mentions
		for _, m := range e.resolve(clean.Text(text), shard[0].Candidates, moods[review]) {
			if m.Aspect == "" {
				s.Unattached++
			} else {
				m.Aspect, m.Opinion = aspects.intern(m.Aspect), opinions.intern(m.Opinion)
				s.Mentions++
				s.Positive += max(0, int(m.Polarity))
				s.Negative += max(0, -int(m.Polarity))
			}
			m.Review = review
			if err := emit(m); err != nil {
				return err
			}
		}
		if s.Reviews++; s.Mentions == before {
			s.Silent++
		}
		if s.Garbled += shard[0].Garbled; shard[0].NotEnglish {
			s.NotEnglish++
		}
		shard = shard[1:]
		return nil
	})
	s.Aspects, s.Opinions = len(aspects), len(opinions)
	return s, err
}
