package corpus

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/seer-toolkit/seer/internal/table"
)

// Options says how to read the input. The zero Options are the defaults.
type Options struct {
	// Stdin is what the path "-" reads; nil stands for os.Stdin.
	Stdin io.Reader
}

// Summary says what was read, and what was dropped and why.
type Summary struct {
	Rows    int  `json:"rows"`
	Reviews int  `json:"reviews"`
	ByTime  bool `json:"split_by_time"`
}

// Input is what Load read. It must be closed.
type Input struct {
	// Corpus has the reviews, split. It has mentions only for a profile.
	Corpus
	// Profile is set where the input was a profile, which has no raw texts.
	Profile bool
	Summary Summary

	spool *spool
	texts []extent
}

// Texts calls yield with the raw text of each review, in order. It may be called
// any number of times, also at once.
func (in *Input) Texts(ctx context.Context, yield func(review int, text string) error) error {
	var buffer []byte
	for i, at := range in.texts {
		err := ctx.Err()
		if err != nil {
			return err
		}
		if buffer, err = in.spool.read(at, buffer); err != nil {
			return err
		}
		if err := yield(i, string(buffer)); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the raw texts. The Corpus stays usable.
func (in *Input) Close() error { return in.spool.file.Close() }

// Load reads raw reviews or a profile from files, of which "-" is standard input.
func Load(ctx context.Context, paths []string, opts Options) (*Input, error) {
	s, err := newSpool()
	if err != nil {
		return nil, err
	}
	in := &Input{spool: s}
	var columns []table.Column
	for _, name := range strings.Fields("reviewerID asin overall unixReviewTime reviewText aspect aspect_pos opinion opinion_pos sentiment sentence") {
		columns = append(columns, table.Column{Name: name, Optional: true})
	}
	index := map[[2]string]int{}
	for _, path := range paths {
		err := table.Read(path, table.Options{Stdin: opts.Stdin}, columns, func(row *table.Row) error {
			in.Summary.Rows++
			in.Profile = row.Text(5) != ""
			if !in.Profile && row.Text(4) == "" {
				return nil
			}
			key := [2]string{strings.Clone(row.Text(0)), strings.Clone(row.Text(1))}
			at, seen := index[key]
			if !seen {
				rating, err := row.Number(2)
				time, _ := row.Number(3)
				at, index[key] = len(in.Reviews), len(in.Reviews)
				in.Reviews = append(in.Reviews, Review{User: key[0], Item: key[1], Rating: rating, Rated: err == nil, Time: int64(time)})
				if !in.Profile {
					in.texts = append(in.texts, s.add(row.Raw(4)))
				}
			}
			if in.Profile {
				span := func(column int) Span {
					position, err := row.Number(column)
					start := 0
					for i, token := range strings.Split(row.Text(10), " ") {
						if err == nil && i == int(position) {
							return Span{start, start + len(token)}
						}
						start += len(token) + 1
					}
					return Span{}
				}
				polarity, err := row.Number(9)
				if err != nil {
					return err
				}
				in.Mentions = append(in.Mentions, Mention{Review: at, Text: row.Text(10), Aspect: row.Text(5), Opinion: row.Text(7),
					AspectSpan: span(6), OpinionSpan: span(8), Polarity: int8(polarity)})
			}
			return ctx.Err()
		})
		if err = errors.Join(err, s.flush()); err != nil {
			return nil, errors.Join(err, in.Close())
		}
	}
	splitByUser(in.Reviews)
	in.Summary.Reviews = len(in.Reviews)
	return in, nil
}
