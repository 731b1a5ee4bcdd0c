package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/seer-toolkit/seer/internal/table"
)

// probeRows is how many rows are read after a malformed one that ends the reading,
// to learn whether skipping such rows is good advice.
const probeRows = 200

// fatalError is a row's error that ends the reading even under SkipBad.
type fatalError struct{ error }

// readTable reads a table as opts say, and calls skip with the error of each row
// that it skips under SkipBad. Its errors name the flag that would fix them.
func readTable(ctx context.Context, path string, opts Options, format table.Options, skip func(error), layouts ...table.Layout) (table.Info, error) {
	var first error // the malformed row that ends the reading
	good, bad, probed := 0, 0, 0
	probe := func() error {
		if first != nil {
			if probed++; probed > probeRows {
				return fatalError{first}
			}
		}
		return ctx.Err()
	}
	for i, layout := range layouts {
		layouts[i].Yield = func(row *table.Row) error {
			if err := layout.Yield(row); err != nil {
				return err
			}
			good++
			return probe()
		}
	}
	format.Stdin, format.Encoding, format.BackslashEscapes = opts.Stdin, opts.Encoding, opts.BackslashEscapes
	format.Bad = func(err error) error {
		if ctx.Err() != nil || errors.As(err, new(fatalError)) {
			return err
		}
		if opts.SkipBad {
			skip(cmp.Or(withHint(err), err))
			return nil
		}
		if first, bad = cmp.Or(first, err), bad+1; errors.Is(err, table.ErrTooLong) { // its end may be far off
			return err
		}
		return probe()
	}
	info, err := table.ReadAny(path, format, layouts...)
	err = cmp.Or(ctx.Err(), first, err)
	switch hinted := withHint(err); {
	case hinted != nil:
		return info, hinted
	case first != nil && good > bad:
		return info, fmt.Errorf("%w; --skip-bad passes over such rows", err)
	case bad > 1:
		return info, fmt.Errorf("%w; %d of the %s read are malformed", err, bad, count(good+bad, "row"))
	}
	return info, err
}

// withHint returns err with the flag that would fix it, or nil if there is none.
func withHint(err error) error {
	switch columns, ok := errors.AsType[*table.ColumnsError](err); {
	case ok:
		return fmt.Errorf("%w; say which with --columns %s=NAME", err, strings.Join(columns.Wanted, "=NAME,"))
	case errors.Is(err, table.ErrEncoding):
		return fmt.Errorf("%w; name the file's encoding with --encoding, such as windows-1252 or utf-16le", err)
	case errors.Is(err, table.ErrBackslash):
		return fmt.Errorf("%w; --backslash-escapes reads them", err)
	}
	return nil
}
