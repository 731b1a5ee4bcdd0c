package wording

import (
	"cmp"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/screen"
)

// Tallies counts mentions by aspect, the most mentioned first. Each example is
// the shortest sentence that reads well alone and says what most of them say, or
// the nearest thing to one, masked.
func Tallies(mentions []corpus.Mention, screen *screen.Screen) []corpus.Tally {
	var tallies []corpus.Tally
	index := map[string]int{}
	for _, m := range mentions {
		if _, ok := index[m.Aspect]; !ok {
			index[m.Aspect] = len(tallies)
			tallies = append(tallies, corpus.Tally{Aspect: m.Aspect})
		}
		tallies[index[m.Aspect]].Add(m.Polarity)
	}
	const tidy, sound, agreeing, showable, present = 1, 2, 4, 8, 16
	merits := make([]int, len(tallies))
	for _, m := range mentions {
		i := index[m.Aspect]
		if merits[i] == present+showable+agreeing+sound+tidy && len(m.Text) >= len(tallies[i].Example) {
			continue
		}
		t, text, merit := &tallies[i], m.Readable().Text, present
		if m.Polarity != 0 && (m.Polarity < 0) == (t.Negative > t.Positive) {
			merit += agreeing
		}
		if screen.Check(text) == "" {
			merit += showable
		}
		tokens := corpus.Tokens(text)
		if Judge(text, tokens) == 0 {
			merit += sound
		}
		if !Untidy(text) && !Hedged(tokens) {
			merit += tidy
		}
		if merit > merits[i] || merit == merits[i] && len(text) < len(t.Example) {
			merits[i], t.Example = merit, text
		}
	}
	for i := range tallies {
		tallies[i].Example = screen.Mask(tallies[i].Example)
	}
	slices.SortFunc(tallies, func(a, b corpus.Tally) int {
		return cmp.Or(b.Total()-a.Total(), cmp.Compare(a.Aspect, b.Aspect))
	})
	return tallies
}
