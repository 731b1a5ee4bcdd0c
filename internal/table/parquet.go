package table

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

const (
	parquetMagic  = "PAR1"
	secondsPerDay = 24 * 60 * 60
	// julianEpoch is the Julian day of 1 January 1970.
	julianEpoch = 2_440_588
	// longestDecimal is the most digits that Arrow's widest decimal has.
	longestDecimal = 76
)

// parquetTable reads only the columns that are wanted, a page at a time.
type parquetTable struct {
	*binding
	s      *stream
	file   *parquet.File
	leaves []parquet.LeafColumn // by place among the names
	rows   int
}

func readParquet(s *stream, layouts []Layout) (Info, error) {
	t := &parquetTable{s: s}
	var names, lists []string
	var groups []parquet.RowGroup
	if err := t.s.recoverPanic("Parquet", func() error {
		file, err := s.randomAccess()
		if err != nil {
			return err
		}
		if t.file, err = parquet.OpenFile(file, file.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
			return err
		}
		for _, path := range t.file.Schema().Columns() {
			if leaf, _ := t.file.Schema().Lookup(path...); leaf.MaxRepetitionLevel == 0 {
				names, t.leaves = append(names, strings.Join(path, ".")), append(t.leaves, leaf)
			} else {
				lists = append(lists, fmt.Sprintf("%s[%s]", s.name, path[0]))
			}
		}
		groups = t.file.RowGroups()
		return nil
	}); err != nil {
		return Info{}, err
	}
	if t.binding = bind(layouts, names); t.err != nil {
		return Info{}, s.fail(t.err)
	}
	t.isString = make([]bool, t.Len())
	for _, group := range groups {
		if err := t.readGroup(group); err != nil {
			return Info{}, err
		}
	}
	info := t.info("parquet")
	if t.layout.Others {
		info.Skipped = slices.Compact(lists)
	}
	return info, nil
}

func (t *parquetTable) readGroup(group parquet.RowGroup) error {
	readers := make([]parquet.ColumnChunkValueReader, len(t.places))
	defer func() {
		for _, r := range readers {
			if r != nil {
				_ = t.s.recoverPanic("Parquet", r.Close) // it was only read
			}
		}
	}()
	value := make([]parquet.Value, 1)
	for range group.NumRows() {
		t.rows++
		var fault error
		if err := t.s.recoverPanic("Parquet", func() error {
			for i, place := range t.places {
				if place < 0 {
					continue
				}
				leaf := t.leaves[place]
				if readers[i] == nil {
					readers[i] = parquet.NewColumnChunkValueReader(group.ColumnChunks()[leaf.ColumnIndex])
				}
				if _, err := readers[i].ReadValues(value); err != nil {
					return fmt.Errorf("row %d of column %s: %w", t.rows, quote(t.names[i]), err)
				}
				t.isString[i] = !value[0].IsNull() && value[0].Kind() == parquet.ByteArray
				if t.cells[i] = cellText(value[0], leaf.Node.Type()); !utf8.ValidString(t.cells[i]) {
					fault = errors.New(quote(t.names[i]) + " holds bytes and not text")
				}
			}
			return nil
		}); err != nil {
			return err
		}
		if fault == nil {
			fault = t.yield(t.s, t.rows)
		}
		if err := t.s.handleRowError(t.rows, fault); err != nil {
			return err
		}
	}
	return nil
}

// cellText returns a value as a CSV file would have it, with times in RFC 3339.
// The types are those of LogicalTypes.md in the Parquet specification.
func cellText(v parquet.Value, t parquet.Type) string {
	if v.IsNull() {
		return ""
	}
	stamp := func(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.RFC3339) }
	if logical := t.LogicalType(); logical != nil {
		switch l := logical.Value.(type) {
		case *format.TimestampType:
			return stamp(v.Int64() / int64(time.Second/l.Unit.Value.Duration()))
		case *format.DateType:
			return stamp(int64(v.Int32()) * secondsPerDay)
		case *format.DecimalType:
			return decimalText(v, min(int(l.Scale), longestDecimal))
		case *format.UUIDType:
			return uuid.UUID(v.ByteArray()).String()
		case *format.IntType:
			if !l.IsSigned && v.Kind() == parquet.Int32 {
				return strconv.FormatUint(uint64(v.Uint32()), 10)
			} else if !l.IsSigned {
				return strconv.FormatUint(v.Uint64(), 10)
			}
		}
	}
	switch v.Kind() {
	case parquet.Int96: // Spark's timestamp: nanoseconds in the day, then the Julian day
		x := v.Int96()
		return stamp((int64(x[2])-julianEpoch)*secondsPerDay + x.Int64()/int64(time.Second))
	case parquet.Double: // no exponent, since pandas makes floats of a column of ids with gaps
		return strconv.FormatFloat(v.Double(), 'f', -1, 64)
	case parquet.Float:
		return strconv.FormatFloat(float64(v.Float()), 'f', -1, 32)
	}
	return v.String()
}

func decimalText(v parquet.Value, scale int) string {
	unscaled := new(big.Int)
	switch v.Kind() {
	case parquet.Int32:
		unscaled.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		unscaled.SetInt64(v.Int64())
	default: // big-endian two's complement
		b := v.ByteArray()
		if unscaled.SetBytes(b); len(b) > 0 && b[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return new(big.Rat).SetFrac(unscaled, divisor).FloatString(scale)
}
