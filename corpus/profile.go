package corpus

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/seer-toolkit/seer/internal/copies"
	"github.com/seer-toolkit/seer/internal/plain"
	"github.com/seer-toolkit/seer/internal/table"
)

// The indexes of the columns that only profiles have. Those up to sentenceLengthColumn are
// the SEER authors'.
const (
	aspectColumn = sharedColumns + iota
	aspectPositionColumn
	opinionColumn
	opinionPositionColumn
	sentimentColumn
	sentenceColumn
	sentenceLengthColumn
	splitColumn
	splitByColumn
	originalColumn
	offsetColumn
	aspectStartColumn
	aspectEndColumn
	opinionStartColumn
	opinionEndColumn
	negatedColumn
	reviewNumberColumn
	// firstScoreColumn starts those of Scores.fields.
	firstScoreColumn
)

// profileHeader names the columns, in order.
const profileHeader = "reviewerID,asin,overall,unixReviewTime,aspect,aspect_pos,opinion,opinion_pos,sentiment,sentence,sentence_len," +
	"split,split_by,original_sentence,sentence_offset,aspect_start,aspect_end,opinion_start,opinion_end,opinion_negated,review_number," +
	"confidence,standalone,specific,unsafe"

// The values of the split_by column.
const (
	splitByUser = "user"
	splitByTime = "time"
)

// profileColumns returns a profile's columns, given those of raw reviews.
func profileColumns(reviews []table.Column) []table.Column {
	columns := slices.Clone(reviews[:sharedColumns])
	for _, name := range strings.Split(profileHeader, ",")[sharedColumns:] {
		needed := slices.Contains([]int{aspectColumn, opinionColumn, sentimentColumn, sentenceColumn}, len(columns))
		columns = append(columns, table.Column{Name: name, Optional: !needed})
	}
	return columns
}

// escape puts an apostrophe before a cell that a spreadsheet would run as a formula,
// and before one that already looks escaped, so that unescape can undo it exactly.
func escape(text string) string {
	if bare := strings.TrimLeft(text, "' \n"); plain.Cell(bare) != bare {
		return "'" + text
	}
	return text
}

// unescape undoes escape.
func unescape(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && escape(text) == cell {
		return text
	}
	return cell
}

var errSplitMixed = fatalError{errors.New("some of the profiles have a split column and some do not")}

// profileReader is what a loader keeps from one row of a profile to the next.
type profileReader struct {
	names              interner // of aspects and opinions
	text               string   // the last sentence, which the next mention may share
	mentions           []int32  // how many each of the loader's rows has
	splitGiven, byTime bool
	// numbered is set for a profile that numbers its reviews. ProfileWriter wrote it,
	// so its shared ids have been found already.
	numbered bool
}

// addMention reads one row of a profile. A profile with original sentences came
// from ProfileWriter, and only such a profile has escaped cells.
func (l *loader) addMention(row *table.Row) error {
	p, clean, place := &l.profile, unchanged, placeByPositions
	if row.Name(originalColumn) != "" && row.Name(aspectStartColumn) != "" {
		clean, place = unescape, placeBySpans
	}
	r, err := l.readShared(row, clean)
	if err != nil || l.dropForgotten(&r, "") {
		return err
	}
	given := row.Name(splitColumn) != ""
	if len(l.rows) > 0 && given != p.splitGiven {
		return errSplitMixed
	}
	if p.splitGiven = given; given {
		if r.split, err = readSplit(row); err != nil {
			return err
		}
	}
	p.numbered = row.Name(reviewNumberColumn) != ""
	if r.fingerprint = copies.Fingerprint(row.Text(reviewNumberColumn) + "r" + row.Text(ratingColumn)); r.timed {
		r.copyGroup = uint64(r.time.dayFirst) // without the texts, only times tell a user's versions apart
	}
	m, err := readMention(row, clean)
	if err == nil {
		err = place(&m, row)
	}
	if err != nil {
		return err
	}
	p.byTime = p.byTime || strings.EqualFold(row.Text(splitByColumn), splitByTime)
	m.Aspect, m.Opinion = p.names.copyOf(m.Aspect), p.names.copyOf(m.Opinion)
	if m.Text != p.text {
		p.text = strings.Clone(m.Text)
	}
	if n := len(l.rows); n == 0 || l.rows[n-1] != r {
		l.rows, p.mentions = append(l.rows, r), append(p.mentions, 0)
	}
	m.Text, m.Review = p.text, len(l.rows)-1
	if p.mentions[m.Review]++; l.opts.OnMention == nil {
		l.Mentions = append(l.Mentions, m)
	} else if err := l.opts.OnMention(m); err != nil {
		return fatalError{err}
	}
	return nil
}

// renumberMentions points a profile's mentions at their reviews, now that its rows are merged
// and filtered, and drops those that have none.
func (l *loader) renumberMentions() {
	for row, review := range l.Renumbered {
		if review < 0 {
			l.Summary.Dropped.Sparse += int(l.profile.mentions[row])
		} else {
			l.Summary.Mentions += int(l.profile.mentions[row])
		}
	}
	for i, m := range l.Mentions {
		l.Mentions[i].Review = int(l.Renumbered[m.Review])
	}
	l.Mentions = slices.DeleteFunc(l.Mentions, func(m Mention) bool { return m.Review < 0 })
}

func readSplit(row *table.Row) (Split, error) {
	switch strings.ToLower(row.Text(splitColumn)) {
	case "train":
		return Train, nil
	case "validation", "valid", "val", "dev":
		return Validation, nil
	case "test":
		return Test, nil
	}
	return 0, row.Wrong(splitColumn, "is not train, validation or test")
}

// fields lists the scores in the order of a profile's columns.
func (s *Scores) fields() []*float32 {
	return []*float32{&s.Confidence, &s.Standalone, &s.Specific, &s.Unsafe}
}

// readMention reads the aspect, the opinion, the polarity and the scores.
func readMention(row *table.Row, clean func(string) string) (m Mention, err error) {
	for _, column := range []int{aspectColumn, opinionColumn, sentenceColumn} {
		if row.Text(column) == "" {
			return m, row.Wrong(column, "is empty or missing")
		}
	}
	if max(len(row.Raw(sentenceColumn)), len(row.Raw(originalColumn))) > maxSentence {
		return m, row.Wrong(sentenceColumn, "is longer than the limit of 4 MiB")
	}
	for i, score := range m.Scores.fields() {
		if row.Missing(firstScoreColumn + i) {
			continue
		}
		x, err := row.Number(firstScoreColumn + i)
		if err != nil || x < 0 || x > 1 {
			return m, row.Wrong(firstScoreColumn+i, "is not a probability, from 0 to 1")
		}
		*score = float32(x)
	}
	m.Aspect, m.Opinion = Name(clean(row.Text(aspectColumn))), Name(clean(row.Text(opinionColumn)))
	sentiment, err := row.Number(sentimentColumn)
	if sentiment > 0 {
		m.Polarity = 1
	} else if sentiment < 0 {
		m.Polarity = -1
	}
	return m, err
}

// maxSentence leaves room for the spaces that tokens add to the longest review.
const maxSentence = 4 * maxText

// placeByPositions uses the tokenised sentence as m's text. An empty position,
// or one that is outside the sentence, leaves the place unknown.
func placeByPositions(m *Mention, row *table.Row) (err error) {
	m.Text = row.Text(sentenceColumn)
	if m.AspectSpan, err = tokenSpan(m.Text, row, aspectPositionColumn); err != nil {
		return err
	}
	m.OpinionSpan, err = tokenSpan(m.Text, row, opinionPositionColumn)
	return err
}

func tokenSpan(sentence string, row *table.Row, column int) (Span, error) {
	if row.Missing(column) {
		return Span{}, nil
	}
	position, err := wholeNumber(row, column)
	end := 0
	for token := range strings.FieldsSeq(sentence) {
		end += strings.Index(sentence[end:], token) + len(token)
		if position--; position == -1 {
			return Span{end - len(token), end}, err
		}
	}
	return Span{}, err
}

// placeBySpans uses the original sentence as m's text.
func placeBySpans(m *Mention, row *table.Row) (err error) {
	if m.Text = unescape(row.Raw(originalColumn)); m.Text == "" {
		return row.Wrong(originalColumn, "is empty or missing")
	}
	for _, number := range []struct {
		column int
		value  *int
	}{
		{offsetColumn, &m.Offset},
		{aspectStartColumn, &m.AspectSpan.Start}, {aspectEndColumn, &m.AspectSpan.End},
		{opinionStartColumn, &m.OpinionSpan.Start}, {opinionEndColumn, &m.OpinionSpan.End},
	} {
		if row.Missing(number.column) {
			continue
		}
		at, err := wholeNumber(row, number.column)
		if err != nil {
			return err
		}
		if at < 0 || number.column != offsetColumn && !isRuneBoundary(m.Text, at) {
			return row.Wrong(number.column, "is no place in the original sentence")
		}
		*number.value = at
	}
	if m.AspectSpan.End < m.AspectSpan.Start || m.OpinionSpan.End < m.OpinionSpan.Start {
		return errors.New("the aspect or the opinion ends before it starts")
	}
	if !row.Missing(negatedColumn) {
		if m.Negated, err = strconv.ParseBool(strings.TrimSuffix(row.Text(negatedColumn), ".0")); err != nil {
			return row.Wrong(negatedColumn, "is not 0 or 1")
		}
	}
	return nil
}

// isRuneBoundary reports whether a byte offset is between two characters of text, or at
// one of its ends.
func isRuneBoundary(text string, at int) bool {
	return at == len(text) || 0 <= at && at < len(text) && utf8.RuneStart(text[at])
}

// wholeNumber reads an integer, which pandas may have written as 3.0.
func wholeNumber(row *table.Row, column int) (int, error) {
	x, err := row.Number(column)
	if err != nil || x != math.Trunc(x) || math.Abs(x) > math.MaxInt32 {
		return 0, row.Wrong(column, "is not a whole number")
	}
	return int(x), nil
}
