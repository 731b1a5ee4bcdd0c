package corpus

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/seer-toolkit/seer/internal/scratch"
	"github.com/seer-toolkit/seer/internal/table"
)

// Options says how to read the input. The zero Options are the defaults.
type Options struct {
	// Stdin is what the path "-" reads; nil stands for os.Stdin.
	Stdin io.Reader
	// Columns names the columns that have no usual name.
	Columns Columns
	// Encoding is that of text files, by its WHATWG name; empty stands for UTF-8.
	Encoding string
	// BackslashEscapes reads \" and \\ in a quoted cell of a CSV file as " and \.
	BackslashEscapes bool
	// RatingWords gives numbers to ratings that are words, in any letter case.
	RatingWords map[string]float64
	// Dates is the order of day and month in dates that do not show it.
	Dates DateOrder
	// SkipBad skips malformed rows and counts them. Without it the first is
	// an error.
	SkipBad bool
	// Shares are the sizes of the splits. A profile's split column overrides them.
	Shares Shares
	// MinReviews drops users and items until all have that many reviews. It is 5
	// in Le and Lauw (2020).
	MinReviews int
	// Forgotten, unless nil, reports whether to drop a row as if it were not there. A profile's text is "".
	Forgotten func(user, item, text string) bool
	// Anonymous, unless nil, has the last word on whether an id stands for more than one
	// person, given what the input suggests. It is not asked about placeholders such as "guest".
	Anonymous func(user string, suggested bool) bool
	// OnMention, unless nil, takes a profile's mentions as they are read, so that they need not fit
	// in memory. Their Review never falls, and is an index of Input.Renumbered.
	OnMention func(Mention) error
	// Progress, unless nil, is told the rows read so far. The total is unknown: 0.
	Progress func(done, total int)
}

// Check reports an option that is wrong whatever the input.
func (o Options) Check() error {
	if _, err := o.Columns.resolve(); err != nil {
		return fmt.Errorf("columns: %w", err)
	}
	if o.Shares != (Shares{}) && !o.Shares.valid() {
		return fmt.Errorf("split %v: shares cannot be negative, and train needs one", o.Shares)
	}
	for word, rating := range o.RatingWords {
		if !(math.Abs(rating) <= maxRating) {
			return fmt.Errorf("rating-words: %q is given %v, which is no rating", word, rating)
		}
	}
	return table.CheckEncoding(o.Encoding)
}

// Input is what Load read. It must be closed.
type Input struct {
	// Corpus has the reviews, each assigned to a split. It has mentions only for a profile, and none that OnMention took.
	Corpus
	// Profile is set where the input was a profile, which has no raw texts.
	Profile bool
	// Renumbered gives the final index of each Review that Options.OnMention saw, or −1 if it was dropped.
	Renumbered []int32
	Summary    Summary

	findingsHolder //nolint:unused // see its type

	spool *scratch.Spool // the texts, which are most of a corpus's size
	texts []scratch.Extent
}

// Texts calls yield with the raw text of each review, in order. It may be called
// any number of times, also at once.
func (in *Input) Texts(ctx context.Context, yield func(review int, text string) error) error {
	var buffer []byte
	var buffered scratch.Extent
	for i, at := range in.texts {
		err := ctx.Err()
		if err != nil {
			return err
		}
		if at.Start < buffered.Start || at.Start+int64(at.Length) > buffered.Start+int64(buffered.Length) {
			buffered = adjoining(in.texts[i:])
			if buffer, err = in.spool.Read(buffered, buffer); err != nil {
				return err
			}
		}
		if err := yield(i, string(buffer[at.Start-buffered.Start:][:at.Length])); err != nil {
			return err
		}
	}
	return nil
}

// adjoining returns the extent of the first text and of those that lie right after it, so that one read gets many.
func adjoining(texts []scratch.Extent) scratch.Extent {
	const enough = 64 << 10
	all := texts[0]
	for _, next := range texts[1:] {
		if all.Length >= enough || next.Start != all.Start+int64(all.Length) {
			break
		}
		all.Length += next.Length
	}
	return all
}

// Close frees the raw texts. The Corpus stays usable.
func (in *Input) Close() error { return in.spool.Close() }
