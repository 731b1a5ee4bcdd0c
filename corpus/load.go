package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/extraction/records"
	"github.com/seer-toolkit/seer/internal/scratch"
	"github.com/seer-toolkit/seer/internal/table"
)

const (
	maxExamples  = 5
	progressRows = 1 << 10
)

var errMixed = fatalError{errors.New("profiles and raw reviews cannot be read together; run seer extract on the reviews first")}

// ErrNoReviews is wrapped by the error of Load if all rows were well formed, and all were dropped.
var ErrNoReviews = errors.New("has no reviews left")

// loader gathers the rows of all files, and then makes reviews of them.
type loader struct {
	*Input
	opts         Options
	users, items interner
	rows         []reviewRow
	timeParser   timeParser
	profile      profileReader
	ratings      *ratingParser
}

// Load reads raw reviews, or a profile, from files of which "-" is standard input,
// and splits the reviews. Each file may be CSV, TSV, JSON Lines, a JSON array,
// Parquet or xlsx, compressed with gzip or zstd, or a folder or a zip archive of
// such files. Reviews keep the order in which their user and item first appear.
// Raw texts wait in a temporary file.
//
// A single file may also be an extraction, from `seer extract --format extraction` or
// seer-beam. It loads as its raw reviews did, with the split that they were given then.
func Load(ctx context.Context, paths []string, opts Options) (*Input, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	opts.Shares = cmp.Or(opts.Shares, Shares{60, 20, 20})
	columns, _ := opts.Columns.resolve() // Check has seen any error
	spool, err := scratch.NewSpool("the reviews' text")
	if err != nil {
		return nil, err
	}
	l := &loader{Input: &Input{spool: spool}, opts: opts, ratings: newRatingParser(opts.RatingWords)}
	for i := 0; i < len(paths) && err == nil; i++ {
		err = l.readFile(ctx, paths[i], columns)
	}
	if err == nil {
		err = spool.Flush()
	}
	if err == nil && l.Summary.Extraction == "" {
		err = l.finish(ctx)
	}
	if err != nil {
		_ = l.Close() // nothing of it is wanted
		return nil, cmp.Or(ctx.Err(), err)
	}
	return l.Input, nil
}

func (l *loader) readFile(ctx context.Context, path string, columns []table.Column) error {
	if l.Summary.Extraction != "" {
		return fmt.Errorf("%s: %w", l.Summary.Extraction, errExtractionAlone)
	}
	rowsBefore, keptBefore := l.Summary.Rows, len(l.rows)
	l.timeParser = timeParser{given: l.opts.Dates != AnyOrder, order: l.opts.Dates}
	// adding wraps the function that adds a row of one layout in the checks that both need.
	adding := func(profile bool, add func(*table.Row) error) func(*table.Row) error {
		return func(row *table.Row) error {
			if len(l.rows) > 0 && l.Profile != profile {
				return errMixed
			}
			l.Profile = profile
			if err := add(row); err != nil {
				return err
			}
			l.countRow()
			return nil
		}
	}
	layouts := []table.Layout{
		{Columns: profileColumns(columns), Yield: adding(true, l.addMention)},
		{Columns: columns, Yield: adding(false, l.addReview)},
	}
	if columns[textColumn].Chosen != "" {
		layouts = layouts[1:]
	}
	format := table.Options{Magic: records.Magic, ReadMagic: func(file io.Reader) error { return l.readExtraction(ctx, table.Name(path), file) }}
	info, err := readTable(ctx, path, l.opts, format, l.skipRow, layouts...)
	if wrong, ok := errors.AsType[*table.ColumnsError](err); ok && slices.Contains(wrong.Missing, "item") && columns[itemColumn].Chosen == "" {
		return fmt.Errorf("%w; or, if all the reviews are of one product, leave the name out: --columns item=", err)
	} else if err != nil || l.Summary.Extraction != "" {
		return err
	}
	if l.timeParser.order == AnyOrder && l.timeParser.ambiguity != nil {
		return l.timeParser.ambiguity
	}
	if l.timeParser.order == MonthFirst {
		for i := keptBefore; i < len(l.rows); i++ {
			l.rows[i].time.dayFirst = l.rows[i].time.monthFirst
		}
	}
	l.Summary.Files = append(l.Summary.Files, newFileSummary(path, info, l.Summary.Rows-rowsBefore))
	return nil
}

func (l *loader) countRow() {
	if l.Summary.Rows++; l.opts.Progress != nil && l.Summary.Rows%progressRows == 0 {
		l.opts.Progress(l.Summary.Rows, 0)
	}
}

func (l *loader) skipRow(err error) {
	l.countRow()
	if l.Summary.Dropped.Bad++; l.Summary.Dropped.Bad <= maxExamples {
		l.Summary.BadExamples = append(l.Summary.BadExamples, err.Error())
	}
}

// finish turns the rows into reviews, filters and splits them, and fills in the Summary.
func (l *loader) finish(ctx context.Context) error {
	s := &l.Summary
	if !l.Profile {
		if err := l.groupCopies(ctx); err != nil {
			return err
		}
	}
	if !l.profile.numbered {
		l.anonymise()
	}
	if err := l.mergeRows(); err != nil {
		return err
	}
	l.dropCopies()
	l.Reviews = make([]Review, len(l.rows))
	for i, row := range l.rows {
		l.Reviews[i] = Review{l.users.names[row.user], l.items.names[row.item], row.rating, row.rated, row.time.dayFirst, row.split}
	}
	if l.opts.MinReviews > 1 {
		l.keepReviews(kCore(l.Reviews, l.opts.MinReviews))
	}
	l.renumberMentions()
	if len(l.Reviews) == 0 {
		return l.noReviewsError()
	}
	l.countKept()
	var fingerprints []uint64
	if !l.Profile {
		l.texts, fingerprints = make([]scratch.Extent, len(l.rows)), make([]uint64, len(l.rows))
		for i, row := range l.rows {
			l.texts[i], fingerprints[i] = row.text, row.fingerprint
		}
	}
	l.rows, l.users, l.items = nil, interner{}, interner{}
	if s.SplitGiven = l.profile.splitGiven; s.SplitGiven {
		l.ByTime = l.profile.byTime
	} else {
		s.CopiesMoved = l.split(l.opts.Shares, fingerprints)
	}
	var sizes [3]int
	for _, r := range l.Reviews {
		sizes[r.Split]++
	}
	s.Train, s.Validation, s.Test, s.ByTime = sizes[Train], sizes[Validation], sizes[Test], l.ByTime
	return nil
}

func (l *loader) countKept() {
	s := &l.Summary
	users, items := make([]bool, len(l.users.names)), make([]bool, len(l.items.names))
	for _, row := range l.rows {
		if users[row.user], items[row.item] = l.users.names[row.user] != "", true; !users[row.user] {
			s.Anonymous++
		}
		if !row.rated {
			s.Unrated++
		}
		if !row.timed {
			s.Untimed++
		}
	}
	for _, ids := range [][]string{l.items.names, l.users.names} {
		if s.FloatID == "" && !slices.ContainsFunc(ids, func(id string) bool { return id != "" && !strings.HasSuffix(id, ".0") }) {
			s.FloatID = slices.Max(ids)
		}
	}
	unused := func(used bool) bool { return !used }
	s.Users, s.Items = len(slices.DeleteFunc(users, unused)), len(slices.DeleteFunc(items, unused))
	s.Reviews = len(l.Reviews)
}

func (l *loader) noReviewsError() error {
	s, where := &l.Summary, "the input"
	if len(s.Files) == 1 {
		where = s.Files[0].Name
	}
	switch {
	case s.Rows == 0:
		return fmt.Errorf("%s has no reviews: it is empty, or only a header", where)
	case s.Dropped.Bad > 0:
		return fmt.Errorf("%s has no reviews left: dropped %s, the first at %s", where, s.Dropped.reasons(), s.BadExamples[0])
	}
	return fmt.Errorf("%s %w: dropped %s", where, ErrNoReviews, s.Dropped.reasons())
}
