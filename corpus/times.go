package corpus

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/seer-toolkit/seer/internal/table"
)

// DateOrder says which comes first in a date such as 03/04/2021.
type DateOrder uint8

// The orders of a date.
const (
	// AnyOrder infers the order from an unambiguous date of the file, such as
	// 13/04/2021, and refuses a file that has only ambiguous ones.
	AnyOrder DateOrder = iota
	DayFirst
	MonthFirst
)

const (
	// A Unix time of latestSeconds or more is read in a finer unit: it would be
	// in the year 5138 as seconds, and is in 1973 as milliseconds.
	latestSeconds = 1e11
	secondsPerDay = 24 * 60 * 60
	// Spreadsheets count days. These are 1970-01-01, and the start of 1990 and 2100.
	serialEpoch, firstSerial, lastSerial = 25569, 32874, 73051
)

// dateLayouts are the ways to write a date. monthFirst is empty where the layout
// leaves no doubt about which number is the day.
var dateLayouts = []struct{ dayFirst, monthFirst string }{
	{"2006-1-2", ""}, {"1 2, 2006", ""}, // the second is Amazon's reviewTime
	{"2/1/2006", "1/2/2006"}, {"2.1.2006", "1.2.2006"}, {"2-1-2006", "1-2-2006"}, {"2/1/06", "1/2/06"}, {"2.1.06", "1.2.06"},
	{"2006/1/2", ""}, {"2006.1.2", ""}, {"2006-01", ""},
	{"2 Jan 2006", ""}, {"2 January 2006", ""}, {"2-Jan-2006", ""}, {"2-Jan-06", ""},
	{"Jan 2, 2006", ""}, {"January 2, 2006", ""}, {"Jan 2 2006", ""}, {"January 2 2006", ""}, {"Jan. 2, 2006", ""},
	{"Jan 2006", ""}, {"January 2006", ""},
	{"Mon, 2 Jan 2006", ""}, {"Monday, January 2, 2006", ""}, {"Monday, 2 January 2006", ""},
}

// The ways to write a time of day and its zone, with their spaces taken out. Zones
// such as CST are refused, since they stand for several offsets.
var (
	hourLayouts = []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"}
	zoneLayouts = []string{"", "Z07:00", "Z0700", "Z07", "UTC", "GMT", "Z0700UTC"}
)

const datesHint = "say which with --dates day-first or --dates month-first"

var errBothOrders = fatalError{errors.New("the file has dates in both orders; " + datesHint)}

// timeReadings is a time in Unix seconds, under each order of day and month.
type timeReadings struct{ dayFirst, monthFirst int64 }

// timeParser reads the times of one file. A time with no zone is in UTC.
type timeParser struct {
	order DateOrder
	given bool // the order comes from Options.Dates, and was not inferred
	// ambiguity is the error for the first date that could be read both ways.
	ambiguity *table.Error
}

// read returns the time in a cell. Its two readings differ only while the order is
// unknown.
func (c *timeParser) read(row *table.Row, column int) (timeReadings, error) {
	if x, ok := table.ParseNumber(row.Text(column)); ok {
		seconds := unixSeconds(x, row.Spreadsheet || strings.Contains(strings.ToLower(row.Name(column)), "date"))
		return timeReadings{seconds, seconds}, nil
	}
	date, seconds, ok := cutTimeOfDay(strings.ToUpper(row.Text(column)))
	for i := 0; ok && i < len(dateLayouts); i++ {
		layout := dateLayouts[i]
		day, dayErr := time.Parse(layout.dayFirst, date)
		month, monthErr := day, dayErr
		if layout.monthFirst != "" {
			month, monthErr = time.Parse(layout.monthFirst, date)
		}
		if dayErr == nil || monthErr == nil {
			return c.applyOrder(timeReadings{day.Unix() + seconds, month.Unix() + seconds}, dayErr == nil, monthErr == nil, row, column)
		}
	}
	return timeReadings{}, row.Wrong(column, "is not a date such as 2021-04-30, nor a Unix time")
}

// cutTimeOfDay returns the date in text, and the time that follows it, if one does, in
// seconds from that date's start in UTC.
func cutTimeOfDay(text string) (date string, seconds int64, ok bool) {
	before, _, found := strings.Cut(text, ":")
	if !found {
		return text, 0, true
	}
	date = strings.TrimRight(before, "0123456789")
	hour := strings.Join(strings.Fields(text[len(date):]), "")
	for _, layout := range hourLayouts {
		for _, zone := range zoneLayouts {
			if t, err := time.Parse(layout+zone, hour); err == nil {
				dayStart := time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC) // the date that Parse assumes
				return strings.TrimRight(date, " ,AT"), t.Unix() - dayStart.Unix(), true
			}
		}
	}
	return "", 0, false
}

// applyOrder keeps the reading that the order calls for, and infers the order from a
// date that fits only one.
func (c *timeParser) applyOrder(m timeReadings, dayFits, monthFits bool, row *table.Row, column int) (timeReadings, error) {
	switch {
	case c.order == DayFirst && !dayFits, c.order == MonthFirst && !monthFits:
		err := row.Wrong(column, "has its day and month the other way round")
		if !c.given {
			err = fmt.Errorf("%w: %w", err, errBothOrders)
		}
		return m, err
	case c.order == DayFirst || !monthFits:
		c.order, m.monthFirst = DayFirst, m.dayFirst
	case c.order == MonthFirst || !dayFits:
		c.order, m.dayFirst = MonthFirst, m.monthFirst
	case c.ambiguity == nil && m.dayFirst != m.monthFirst:
		c.ambiguity = &table.Error{File: row.File, Line: row.Line, Err: row.Wrong(column, "could have the day or the month first; "+datesHint)}
	}
	return m, nil
}

// unixSeconds reads a number as a Unix time in seconds, milliseconds, microseconds or
// nanoseconds. In a column that is called a date, or in a workbook, it may also be 20210430, or a
// spreadsheet's count of days.
func unixSeconds(x float64, isDate bool) int64 {
	if isDate {
		if firstSerial <= x && x < lastSerial {
			return int64(math.Round((x - serialEpoch) * secondsPerDay))
		}
		digits := strconv.FormatFloat(x, 'f', -1, 64)
		for _, layout := range []string{"20060102", "20060102150405"} {
			if t, err := time.Parse(layout, digits); err == nil {
				return t.Unix()
			}
		}
	}
	for math.Abs(x) >= latestSeconds {
		x /= 1000
	}
	return int64(x)
}
