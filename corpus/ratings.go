package corpus

import (
	"cmp"
	"math"
	"regexp"
	"strings"

	"github.com/seer-toolkit/seer/internal/table"
)

// maxRating is above every scale of ratings, and keeps their squares finite.
const maxRating = 1e6

var (
	// wordedRating matches "4 stars", "4/5" and "Rated 4.0 out of 5 stars".
	wordedRating = regexp.MustCompile(`^(?:rated )?([\d.,]+)(?: ?(?:/|out of|of) ?([\d.,]+))?(?:[ -]?(?:stars?(?: rating)?|%))?$`)
	drawnRating  = regexp.MustCompile(`^[★⭐\x{fe0f}]+☆*$`)
)

// ratingParser reads the ratings of one input.
type ratingParser struct {
	words map[string]float64 // by their normalRating
	// outOf is the top of the scale in the first rating that names one. Later
	// ratings that name another are converted to it.
	outOf float64
}

func newRatingParser(words map[string]float64) *ratingParser {
	p := &ratingParser{words: map[string]float64{}}
	for word, rating := range words {
		p.words[normalRating(word)] = rating
	}
	return p
}

func normalRating(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(text), " "))
}

// read returns a row's rating, if it has one.
func (p *ratingParser) read(row *table.Row) (rating float64, rated bool, err error) {
	text := normalRating(row.Text(ratingColumn))
	if rating, rated = p.words[text]; !rated && row.Missing(ratingColumn) {
		return 0, false, nil
	} else if !rated {
		rating, rated = p.parse(text)
	}
	switch {
	case !rated && !strings.ContainsAny(text, "0123456789"):
		return 0, false, row.Wrong(ratingColumn, "is not a number; --rating-words gives words their numbers, as in good=5,bad=1")
	case !rated:
		return 0, false, row.Wrong(ratingColumn, "is not a number, nor a score such as 4/5")
	case math.Abs(rating) > maxRating:
		return 0, false, row.Wrong(ratingColumn, "is beyond the limit of a million")
	}
	return rating, true, nil
}

func (p *ratingParser) parse(text string) (rating float64, ok bool) {
	if rating, ok = table.ParseNumber(text); ok {
		return rating, true
	}
	if drawnRating.MatchString(text) {
		return float64(strings.Count(text, "★") + strings.Count(text, "⭐")), true
	}
	match := wordedRating.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	if rating, ok = table.ParseNumber(match[1]); !ok || match[2] == "" {
		return rating, ok
	}
	outOf, ok := table.ParseNumber(match[2])
	if !ok || outOf == 0 || rating > outOf {
		return 0, false
	}
	p.outOf = cmp.Or(p.outOf, outOf)
	return rating * (p.outOf / outOf), true
}
