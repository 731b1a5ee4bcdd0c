package wording

import (
	"cmp"
	"iter"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/screen"
)

// Tallies counts mentions by aspect, the most mentioned first. Each example is
// the shortest sentence that reads well alone and says what most of them say, or
// the nearest thing to one, masked. It is empty if every mention is too unsure to show.
// It reads the mentions twice.
func Tallies(mentions iter.Seq[corpus.Mention], screen *screen.Screen) []corpus.Tally {
	var tallies []corpus.Tally
	index := map[string]int{}
	for m := range mentions {
		if _, ok := index[m.Aspect]; !ok {
			index[m.Aspect] = len(tallies)
			tallies = append(tallies, corpus.Tally{Aspect: m.Aspect})
		}
		tallies[index[m.Aspect]].Add(m.Polarity)
	}
	const tidy, wellFormed, agreeing, showable, present = 1, 2, 4, 8, 16
	scores := make([]int, len(tallies))
	for m := range mentions {
		i := index[m.Aspect]
		if !m.Scores.Showable() || scores[i] == present+showable+agreeing+wellFormed+tidy && len(m.Text) >= len(tallies[i].Example) {
			continue
		}
		t, text, score := &tallies[i], m.Readable().Text, present
		if m.Polarity != 0 && (m.Polarity < 0) == (t.Negative > t.Positive) {
			score += agreeing
		}
		if screen.Check(text) == "" {
			score += showable
		}
		tokens := corpus.Tokens(text)
		if FindFlaws(text, tokens) == 0 {
			score += wellFormed
		}
		if !Untidy(text) && !Hedged(tokens) {
			score += tidy
		}
		if score > scores[i] || score == scores[i] && len(text) < len(t.Example) {
			scores[i], t.Example = score, text
		}
	}
	for i := range tallies {
		tallies[i].Example = screen.Mask(tallies[i].Example)
	}
	SortTallies(tallies)
	return tallies
}

// SortTallies puts the most mentioned aspect first.
func SortTallies(tallies []corpus.Tally) {
	slices.SortFunc(tallies, func(a, b corpus.Tally) int {
		return cmp.Or(b.Total()-a.Total(), cmp.Compare(a.Aspect, b.Aspect))
	})
}
