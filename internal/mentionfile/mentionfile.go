// Package mentionfile keeps a corpus's mentions in a temporary file, so that training can
// read them many times and hold only a few at once.
package mentionfile

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/parallel"
	"github.com/seer-toolkit/seer/internal/scratch"
)

// blockReviews is how many reviews' mentions are read at once.
const blockReviews = 512

// File holds mentions in the order of their reviews. In memory it has their aspects' and
// opinions' names, and 8 bytes for each review. One goroutine adds to it, and after Flush
// any number can read it. It must be closed.
type File struct {
	spool *scratch.Spool
	// starts has where each review's mentions start in spool, up to the last that has any.
	starts   []int64
	count    int
	checksum uint32
	codec
	// pending has the mentions of the last review, which may get more.
	pending []corpus.Mention
	buffer  []byte
	failure atomic.Pointer[error]
}

// New returns an empty File.
func New() (*File, error) {
	spool, err := scratch.NewSpool("the mentions")
	if err != nil {
		return nil, err
	}
	return &File{spool: spool, codec: codec{ids: map[string]int{}}}, nil
}

// From returns a flushed File of mentions that are in any order. Those of one review keep theirs.
func From(mentions []corpus.Mention) (*File, error) {
	byReview := func(a, b corpus.Mention) int { return a.Review - b.Review }
	if !slices.IsSortedFunc(mentions, byReview) {
		mentions = slices.SortedStableFunc(slices.Values(mentions), byReview)
	}
	return Collect(slices.Values(mentions))
}

// Collect returns a flushed File of mentions that are in the order of their reviews.
func Collect(mentions iter.Seq[corpus.Mention]) (*File, error) {
	f, err := New()
	if err != nil {
		return nil, err
	}
	for m := range mentions {
		if err = f.Add(m); err != nil {
			break
		}
	}
	if err = cmp.Or(err, f.Flush()); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Renumbered returns a flushed File in which the mentions of review i are of review places[i],
// or are left out if that is negative. A failure to read f is reported by its Err.
func (f *File) Renumbered(places []int32) (*File, error) {
	if err := f.Flush(); err != nil {
		return nil, err
	}
	var order []int32
	for i, place := range places {
		if place >= 0 {
			order = append(order, int32(i))
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return int(places[a] - places[b]) })
	return Collect(func(yield func(corpus.Mention) bool) {
		var r reader
		for _, i := range order {
			mentions, err := r.read(f, [2]int{int(i), int(i) + 1}, nil)
			if f.failed(err) {
				return
			}
			for _, m := range mentions {
				if m.Review = int(places[i]); !yield(m) {
					return
				}
			}
		}
	})
}

// Add appends a mention, whose review must not come before the last one's.
func (f *File) Add(m corpus.Mention) error {
	if m.Review < len(f.starts)-1 {
		return errors.New("the mentions are not in the order of their reviews")
	}
	if m.Review >= len(f.starts) {
		f.writePending()
	}
	for len(f.starts) <= m.Review {
		f.starts = append(f.starts, f.spool.Size())
	}
	f.pending, f.count = append(f.pending, m), f.count+1
	return f.spool.Err()
}

func (f *File) writePending() {
	if len(f.pending) > 0 {
		f.buffer = f.encode(f.buffer[:0], f.pending, f.count-len(f.pending))
		f.spool.Add(f.buffer)
		f.checksum = crc32.Update(f.checksum, crc32.IEEETable, f.buffer)
		f.pending = f.pending[:0]
	}
}

// Flush ends the adding, and makes all that was added readable.
func (f *File) Flush() error {
	f.writePending()
	return f.spool.Flush()
}

// Close frees the file.
func (f *File) Close() error {
	f.starts = nil
	return f.spool.Close()
}

// Len returns the number of mentions.
func (f *File) Len() int { return f.count }

// Checksum returns one of all the mentions that have been flushed.
func (f *File) Checksum() uint32 { return f.checksum }

// extent returns where the mentions of the reviews from one up to another are.
func (f *File) extent(from, to int) scratch.Extent {
	start := func(review int) int64 {
		if review < len(f.starts) {
			return f.starts[review]
		}
		return f.spool.Size()
	}
	return scratch.Extent{Start: start(from), Length: int(start(to) - start(from))}
}

// Review appends a review's mentions to dst. first counts the mentions of all earlier reviews.
func (f *File) Review(dst []corpus.Mention, review int) (_ []corpus.Mention, first int, err error) {
	at := f.extent(review, review+1)
	if at.Length == 0 {
		return dst, 0, nil
	}
	data, err := f.spool.Read(at, nil)
	if err != nil {
		return nil, 0, err
	}
	dst, first = f.decode(dst, data, review)
	return dst, first, nil
}

// Filter chooses reviews by their index. A nil Filter chooses all.
type Filter func(review int) bool

// reader has the buffers for reading a block.
type reader struct {
	data     []byte
	mentions []corpus.Mention
}

// read returns the chosen mentions of a range of reviews. The slice lasts until the next call.
func (r *reader) read(f *File, block [2]int, keep Filter) (_ []corpus.Mention, err error) {
	whole := f.extent(block[0], block[1])
	if r.data, err = f.spool.Read(whole, r.data); err != nil {
		return nil, err
	}
	r.mentions = r.mentions[:0]
	for review := block[0]; review < block[1]; review++ {
		if at := f.extent(review, review+1); at.Length > 0 && (keep == nil || keep(review)) {
			r.mentions, _ = f.decode(r.mentions, r.data[at.Start-whole.Start:][:at.Length], review)
		}
	}
	return r.mentions, nil
}

// Mentions yields the mentions of the chosen reviews, in order. It ends early if the
// file cannot be read, which Err then reports.
func (f *File) Mentions(keep Filter) iter.Seq[corpus.Mention] {
	return func(yield func(corpus.Mention) bool) {
		var r reader
		for block := range parallel.Ranges(len(f.starts), blockReviews) {
			mentions, err := r.read(f, block, keep)
			if f.failed(err) {
				return
			}
			for _, m := range mentions {
				if !yield(m) {
					return
				}
			}
		}
	}
}

// failed reports whether err is an error, and keeps the first for Err.
func (f *File) failed(err error) bool {
	if err != nil {
		f.failure.CompareAndSwap(nil, new(err))
	}
	return err != nil
}

// Err returns the first failure that ended an iteration over Mentions.
func (f *File) Err() error {
	if f.failure.Load() == nil {
		return nil
	}
	return *f.failure.Load()
}

// Map calls work on blocks of the chosen reviews' mentions, on all processors, and hands
// the results to take in order. A block has whole reviews, and is work's to keep.
func Map[T any](ctx context.Context, f *File, keep Filter, work func([]corpus.Mention) (T, error), take func(T) error) error {
	return parallel.Ordered(ctx, parallel.Ranges(len(f.starts), blockReviews), func(block [2]int) (result T, err error) {
		mentions, err := new(reader).read(f, block, keep)
		if err != nil {
			return result, err
		}
		return work(mentions)
	}, take)
}
