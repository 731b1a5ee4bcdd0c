package corpus

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/seer-toolkit/seer/internal/text/clean"
)

// ProfileWriter writes mentions as a profile: the SEER authors' CSV, with further
// columns from which Load gets back the same mentions and the same split. No cell
// of it runs as a formula in a spreadsheet.
type ProfileWriter struct {
	w       *csv.Writer
	splitBy string
}

// NewProfileWriter starts a profile on w, for a corpus whose ByTime is given.
func NewProfileWriter(w io.Writer, byTime bool) *ProfileWriter {
	p := &ProfileWriter{csv.NewWriter(w), splitByUser}
	if byTime {
		p.splitBy = splitByTime
	}
	_ = p.w.Write(strings.Split(profileHeader, ",")) // a failure comes out of Flush
	return p
}

// Write adds a mention in a review. It must have an aspect and an opinion.
func (p *ProfileWriter) Write(r Review, m Mention) error {
	inside := func(s Span) bool {
		return s.Start <= s.End && isRuneBoundary(m.Text, s.Start) && isRuneBoundary(m.Text, s.End)
	}
	if m.Aspect == "" || m.Opinion == "" || strings.TrimSpace(m.Text) == "" || !inside(m.AspectSpan) || !inside(m.OpinionSpan) {
		return fmt.Errorf("the mention %+v lacks an aspect, an opinion or a text, or has a span outside its text", m)
	}
	tokens, aspectAt, opinionAt := profileTokens(m)
	position := func(at int) string {
		if at < 0 {
			return ""
		}
		return strconv.Itoa(at)
	}
	cells := []string{
		userColumn:            escape(r.User),
		itemColumn:            escape(r.Item),
		timeColumn:            strconv.FormatInt(r.Time, 10),
		aspectColumn:          escape(m.Aspect),
		aspectPositionColumn:  position(aspectAt),
		opinionColumn:         escape(m.Opinion),
		opinionPositionColumn: position(opinionAt),
		sentimentColumn:       strconv.Itoa(int(m.Polarity)),
		sentenceColumn:        escape(strings.Join(tokens, " ")),
		sentenceLengthColumn:  strconv.Itoa(len(tokens)),
		splitColumn:           r.Split.String(),
		splitByColumn:         p.splitBy,
		originalColumn:        escape(m.Text),
		offsetColumn:          strconv.Itoa(m.Offset),
		aspectStartColumn:     strconv.Itoa(m.AspectSpan.Start),
		aspectEndColumn:       strconv.Itoa(m.AspectSpan.End),
		opinionStartColumn:    strconv.Itoa(m.OpinionSpan.Start),
		opinionEndColumn:      strconv.Itoa(m.OpinionSpan.End),
		negatedColumn:         "0",
		reviewNumberColumn:    strconv.Itoa(m.Review + 1),
	}
	if r.Rated {
		cells[ratingColumn] = strconv.FormatFloat(r.Rating, 'f', -1, 64)
	}
	if m.Negated {
		cells[negatedColumn] = "1"
	}
	for _, score := range m.Scores.fields() {
		if cells = append(cells, ""); *score != 0 {
			cells[len(cells)-1] = strconv.FormatFloat(float64(*score), 'g', -1, 32)
		}
	}
	return p.w.Write(cells)
}

// Flush writes what is buffered, and returns any failure to write.
func (p *ProfileWriter) Flush() error {
	p.w.Flush()
	return p.w.Error()
}

// profileTokens returns the tokens of m's sentence, with its aspect and its opinion
// as one token each, and the positions of those two, or -1 where unknown. An aspect
// that overlaps the opinion has no token of its own.
func profileTokens(m Mention) (tokens []string, aspectAt, opinionAt int) {
	aspectAt, opinionAt = -1, -1
	type phrase struct {
		Span
		position *int
	}
	phrases := []phrase{{m.AspectSpan, &aspectAt}, {m.OpinionSpan, &opinionAt}}
	if m.OpinionSpan.Start < m.AspectSpan.End {
		phrases[0], phrases[1] = phrases[1], phrases[0]
	}
	done := 0
	for _, p := range phrases {
		if token := Name(clean.Entities(p.Of(m.Text))); token != "" && p.Start >= done {
			tokens = append(tokens, Tokens(m.Text[done:p.Start])...)
			*p.position, done = len(tokens), p.End
			tokens = append(tokens, token)
		}
	}
	return append(tokens, Tokens(m.Text[done:])...), aspectAt, opinionAt
}
