package corpus

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/seer-toolkit/seer/internal/table"
)

// Summary says what was read, and what was dropped and why. Rows equals the
// dropped rows plus Reviews, or for a profile, plus Mentions.
type Summary struct {
	// Extraction names the input if that was an extraction. The rest is then of the files that it was made from.
	Extraction string        `json:"extraction,omitempty"`
	Files      []FileSummary `json:"files"`
	// Rows counts the rows of data in all files.
	Rows    int     `json:"rows"`
	Dropped Dropped `json:"dropped"`
	// BadExamples are the errors of the first few malformed rows.
	BadExamples []string `json:"bad_examples,omitempty"`

	// What was kept.
	Reviews  int `json:"reviews"`
	Users    int `json:"users"`
	Items    int `json:"items"`
	Mentions int `json:"mentions,omitempty"`
	// Unrated and Untimed count the kept reviews that have no rating, and no time.
	Unrated int `json:"unrated"`
	Untimed int `json:"untimed"`
	// Anonymous counts the kept reviews that belong to no user: their id was blank,
	// or is one of SharedIDs, which stand for more than one person.
	Anonymous int      `json:"anonymous"`
	SharedIDs []string `json:"shared_ids,omitempty"`
	// FloatID is an example where all the items' or users' ids end in ".0", as pandas
	// writes a column of integers that has gaps.
	FloatID string `json:"float_id,omitempty"`

	// Train, Validation and Test count reviews.
	Train      int `json:"train"`
	Validation int `json:"validation"`
	Test       int `json:"test"`
	// ByTime is Corpus.ByTime.
	ByTime bool `json:"split_by_time"`
	// SplitGiven is set where the split is that of a profile's split column.
	SplitGiven bool `json:"split_given"`
	// CopiesMoved counts reviews that got the split of their user's earlier
	// posting of the same text.
	CopiesMoved int `json:"copies_moved"`
}

// Dropped counts rows by why they were dropped.
type Dropped struct {
	// Bad rows were malformed, and passed over under Options.SkipBad.
	Bad int `json:"bad"`
	// NoText rows had a blank text.
	NoText int `json:"no_text"`
	// Repeated rows were replaced by the user's latest review of the same item.
	Repeated int `json:"repeated"`
	// Copies had the text, or nearly, of an earlier review of the same item.
	Copies int `json:"copies"`
	// Forgotten rows were dropped under Options.Forgotten.
	Forgotten int `json:"forgotten,omitempty"`
	// Sparse rows were dropped under Options.MinReviews.
	Sparse int `json:"sparse"`
}

// FileSummary says how one file was understood.
type FileSummary struct {
	Name string `json:"name"`
	// Format is "csv", "tsv", "json", "parquet" or "xlsx".
	Format string `json:"format"`
	// Columns maps what was looked for, such as "user", to its name in the file.
	Columns map[string]string `json:"columns"`
	// TitleLines counts the lines that were passed over above the header.
	TitleLines int `json:"title_lines"`
	Rows       int `json:"rows"`
	// Parts counts the files or sheets that were read of a folder, a zip archive or a
	// workbook. Skipped names the others.
	Parts   int      `json:"parts,omitempty"`
	Skipped []string `json:"skipped,omitempty"`
}

// Lines returns the summary in words. They quote the input, and so may have control
// characters.
func (s *Summary) Lines() (lines []string) {
	add := func(when bool, format string, args ...any) {
		if when {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	add(s.Extraction != "", "read the extraction %s, which was made as follows", s.Extraction)
	for _, f := range s.Files {
		lines = append(lines, f.lines()...)
		add(f.Rows > 0 && f.Columns["user"] == "", "  no user column, so its reviews are anonymous; if it has one, name it with --columns user=NAME")
		add(f.Rows > 0 && f.Columns["item"] == "", "  no item column, so its reviews are all of one item, whose id is %q", onlyItem)
	}
	add(s.Dropped != Dropped{}, "dropped %s", s.Dropped.reasons())
	for _, example := range s.BadExamples {
		lines = append(lines, "  "+example)
	}
	kept := fmt.Sprintf("%s of %s by %s", count(s.Reviews, "review"), count(s.Items, "item"), count(s.Users, "user"))
	add(s.Mentions == 0, "kept %s", kept)
	add(s.Mentions > 0, "kept %s in %s", count(s.Mentions, "mention"), kept)
	add(s.Anonymous > 0, "no user in %s, counted for the item but in nobody's history", count(s.Anonymous, "review"))
	add(len(s.SharedIDs) > 0, "  taken as no one person: %s", quoteSome(s.SharedIDs))
	add(s.FloatID != "", `ids such as %q keep their ".0", so give them with it`, s.FloatID)
	add(s.Unrated > 0, "no rating in %s", count(s.Unrated, "review"))
	add(s.Untimed == s.Reviews, "no times, so the order of the rows stands in")
	add(0 < s.Untimed && s.Untimed < s.Reviews, "no time in %s, taken as the oldest", count(s.Untimed, "review"))
	how := "each user's reviews by time"
	if s.SplitGiven {
		how = "as the profile says"
	} else if s.ByTime {
		how = "all reviews by time, since splitting each user's own leaves too little held out"
	}
	add(true, "split %s: %s train, %s validation, %s test", how, comma(s.Train), comma(s.Validation), comma(s.Test))
	add(s.CopiesMoved > 0, "moved %s to the split where the same user first posted the same text", count(s.CopiesMoved, "review"))
	return lines
}

func newFileSummary(path string, info table.Info, rows int) FileSummary {
	return FileSummary{table.Name(path), info.Format, info.Columns, info.TitleLines, rows, info.Parts, info.Skipped}
}

func (f FileSummary) lines() []string {
	facts := []string{f.Format}
	if f.Parts > 1 {
		facts[0] = count(f.Parts, "part") + " in " + f.Format
	}
	for _, column := range reviewColumns() {
		if name, ok := f.Columns[column.Name]; ok {
			facts = append(facts, column.Name+"="+name)
		}
	}
	lines := []string{fmt.Sprintf("read %s from %s (%s)", count(f.Rows, "row"), f.Name, strings.Join(facts, ", "))}
	if f.TitleLines > 0 {
		lines[0] += ", passing over " + count(f.TitleLines, "line") + " above the header"
	}
	if len(f.Skipped) > 0 {
		lines = append(lines, "  skipped, as hidden or no such table: "+quoteSome(f.Skipped))
	}
	return lines
}

func (d Dropped) reasons() string {
	return listCounts([]rowCount{
		{d.Bad, "as malformed"},
		{d.NoText, "with no text"},
		{d.Repeated, "for the same user's latest review of the same item"},
		{d.Copies, "with a text copied from an earlier review of the same item"},
		{d.Forgotten, "that the model was told to forget"},
		{d.Sparse, "of users or items with too few reviews"},
	})
}

// rowCount is a number of rows that were dropped for one reason.
type rowCount struct {
	rows int
	why  string
}

func listCounts(counts []rowCount) string {
	var list []string
	for _, c := range counts {
		if c.rows > 0 {
			list = append(list, count(c.rows, "row")+" "+c.why)
		}
	}
	return strings.Join(list, ", ")
}

// quoteSome quotes the first few names, and counts the rest.
func quoteSome(ids []string) string {
	var shown []string
	for _, id := range ids[:min(len(ids), maxExamples)] {
		shown = append(shown, fmt.Sprintf("%.200q", id))
	}
	if rest := len(ids) - len(shown); rest > 0 {
		shown = append(shown, count(rest, "other"))
	}
	return english.WordSeries(shown, "and")
}

func comma(n int) string { return humanize.Comma(int64(n)) }

func count(n int, noun string) string { return comma(n) + " " + english.PluralWord(n, noun, "") }
