package corpus

import (
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/seer-toolkit/seer/internal/table"
)

// DateOrder says which comes first in a date such as 03/04/2021.
type DateOrder uint8

// The orders of a date.
const (
	// AnyOrder takes the order that some date of the file settles, such as
	// 13/04/2021, and refuses a file that has none such.
	AnyOrder DateOrder = iota
	DayFirst
	MonthFirst
)

const (
	// latestSeconds, in the year 5138, is where a count of milliseconds is the
	// likelier reading: as that it is in 1973.
	latestSeconds = 1e11
	secondsPerDay = 24 * 60 * 60
	// Spreadsheets count days. These are 1970-01-01, and the start of 1990 and 2100.
	serialEpoch, firstSerial, lastSerial = 25569, 32874, 73051
)

// dateLayout is a way to write a date, with its twin if that has day and month the
// other way round.
type dateLayout struct{ dayFirst, monthFirst string }

var dateLayouts = sync.OnceValue(func() (layouts []dateLayout) {
	dates := []dateLayout{{"2/1/2006", "1/2/2006"}, {"2.1.2006", "1.2.2006"}, {"2-1-2006", "1-2-2006"}, {"2/1/06", "1/2/06"}, {"2.1.06", "1.2.06"}}
	for _, date := range []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2006-01", "1 2, 2006", // the last is Amazon's reviewTime
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006",
		"Jan. 2, 2006", "Jan 2006", "January 2006", "Mon, 2 Jan 2006", "Monday, January 2, 2006", "Monday, 2 January 2006",
	} {
		dates = append(dates, dateLayout{dayFirst: date})
	}
	clocks := []string{""}
	for _, clock := range []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM"} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " GMT", " Z0700 UTC"} {
			clocks = append(clocks, " "+clock+zone, "T"+clock+zone, ", "+clock+zone)
		}
	}
	for _, clock := range clocks {
		for _, date := range dates {
			if date.dayFirst += clock; date.monthFirst != "" {
				date.monthFirst += clock
			}
			layouts = append(layouts, date)
		}
	}
	return layouts
})

// moment is a time in Unix seconds, under each order of day and month.
type moment struct{ dayFirst, monthFirst int64 }

// clock reads the times of one file. A time with no zone is in UTC.
type clock struct {
	order DateOrder
	// recent are the layouts that the file has used, which are tried first.
	recent []dateLayout
	// doubt is about the first date that could be read both ways.
	doubt *table.Error
}

// read returns the time in a cell. Its two readings differ only while the order is
// unsettled.
func (c *clock) read(row *table.Row, column int) (moment, error) {
	text := row.Text(column)
	if x, ok := timeNumber(row, column); ok {
		seconds := secondsOf(x, strings.Contains(strings.ToLower(row.Name(column)), "date"))
		return moment{seconds, seconds}, nil
	}
	text = strings.ToUpper(strings.Join(strings.Fields(text), " "))
	for pass, layouts := range [][]dateLayout{c.recent, dateLayouts()} {
		for _, layout := range layouts {
			day, dayErr := time.Parse(layout.dayFirst, text)
			month, monthErr := day, dayErr
			if layout.monthFirst != "" {
				month, monthErr = time.Parse(layout.monthFirst, text)
			}
			if dayErr != nil && monthErr != nil {
				continue
			}
			if pass > 0 {
				c.recent = append(c.recent, layout)
			}
			return c.settle(moment{day.Unix(), month.Unix()}, dayErr == nil, monthErr == nil, row, column)
		}
	}
	return moment{}, row.Wrong(column, "is not a date such as 2021-04-30, nor a Unix time")
}

func (c *clock) settle(m moment, dayFits, monthFits bool, row *table.Row, column int) (moment, error) {
	switch {
	case c.order == DayFirst && !dayFits:
		return m, row.Wrong(column, "has the month first, but dates are being read with the day first")
	case c.order == MonthFirst && !monthFits:
		return m, row.Wrong(column, "has the day first, but dates are being read with the month first")
	case c.order == DayFirst || !monthFits:
		c.order, m.monthFirst = DayFirst, m.dayFirst
	case c.order == MonthFirst || !dayFits:
		c.order, m.dayFirst = MonthFirst, m.monthFirst
	case c.doubt == nil && m.dayFirst != m.monthFirst:
		c.doubt = &table.Error{Line: row.Line, Err: row.Wrong(column, "could have the day or the month first; say which with --dates day-first or --dates month-first")}
	}
	return m, nil
}

// check refuses a file, once it is read, whose dates can still be read both ways.
func (c *clock) check(file string) error {
	if c.order != AnyOrder || c.doubt == nil {
		return nil
	}
	c.doubt.File = file
	return c.doubt
}

func timeNumber(row *table.Row, column int) (float64, bool) {
	if strings.ContainsAny(row.Text(column), ":/ ") { // spares most dates the making of an error
		return 0, false
	}
	x, err := row.Number(column)
	return x, err == nil
}

// secondsOf reads a number as a Unix time in seconds, milliseconds, microseconds or
// nanoseconds. In a column that is called a date it may also be 20210430, or a
// spreadsheet's count of days.
func secondsOf(x float64, isDate bool) int64 {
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
