package examples

import (
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

func TestEveryLabelHasExamples(t *testing.T) {
	counts := map[Label]int{}
	for _, e := range All() {
		counts[e.Label]++
	}
	for _, label := range []Label{Praise, Complaint, Other, Describes, Irrealis, Fragment, Unsafe} {
		if counts[label] < 200 {
			t.Errorf("%d examples of %q", counts[label], label)
		}
	}
}

func TestParse(t *testing.T) {
	want := Example{Label: Complaint, Specific: true, Text: "Café is too loud", Aspect: corpus.Span{End: 5}, Opinion: corpus.Span{Start: 9, End: 17}}
	if got, ok := parse("- 1 {Café} is [too loud]"); !ok || got != want {
		t.Errorf("got %+v, %v", got, ok)
	}
	for _, line := range []string{"+ 1", "good 1 [Nice] lid", "+ 2 [Nice] lid", "+ 1 Nice {lid}", "+ 1 [Nice] [red] lid", "+ 1 [Nice] {lid"} {
		if _, ok := parse(line); ok {
			t.Errorf("%q was taken", line)
		}
	}
}
