package eval

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/sample"
)

func TestOtherUsersAreDrawnEvenlyFromThoseWhoCanBe(t *testing.T) {
	e := &Experiment{Corpus: &corpus.Corpus{Reviews: []corpus.Review{
		{User: "ann", Item: "b"}, {User: "bob", Item: "a"}, {User: "own", Item: "b"}, {Item: "b"},
		{User: "cy", Item: "b"}, {User: "di", Item: "a"}, {User: "late", Item: "b", Split: corpus.Test},
	}}}
	cases := slices.Repeat([]Case{{Request: baseline.Request{User: "own", Item: "a"}}}, 1000)
	cases[0].User, cases[1].User = "late", ""
	e.drawOtherUsers(cases, 1)
	drawn := map[string]int{}
	for _, c := range cases {
		drawn[c.OtherUser]++
	}
	if len(drawn) != 3 || drawn[""] != 2 || min(drawn["ann"], drawn["cy"]) < 450 {
		t.Errorf("it drew %v", drawn)
	}
}

func TestAutomaticMeasuresOfKnownAnswers(t *testing.T) {
	c := &corpus.Corpus{Reviews: make([]corpus.Review, 3)}
	e := &Experiment{tree: new(hierarchy.Tree), vectoriser: baseline.NewVectoriser(c, []string{"zip", "strap", "lid"})}
	m := e.newScorer(&Case{Reference: "zip strap", Discussed: map[string]int{"zip": 2, "strap": 1}, OtherUser: "bob"})
	zip, lid := baseline.Sentence{Text: "Zip."}, baseline.Sentence{Text: "Lid."}
	edited := baseline.Sentence{Text: "Strap.", Edit: &baseline.Edit{Original: lid.Text}}
	for name, c := range map[string]struct {
		own, other []baseline.Sentence
		want       []float64 // similarity, wins, same, FMR
	}{
		"a win":         {[]baseline.Sentence{zip}, []baseline.Sentence{lid}, []float64{math.Sqrt(0.5), 1, 0, 0.5}},
		"a loss":        {nil, []baseline.Sentence{zip}, []float64{0, 0, 0, 0}},
		"another order": {[]baseline.Sentence{zip, lid}, []baseline.Sentence{lid, zip}, []float64{0.5, 0.5, 1, 0.5}},
		"only an edit":  {[]baseline.Sentence{zip, edited}, []baseline.Sentence{zip, lid}, []float64{1, 1, 1, 1}},
		"a plural":      {[]baseline.Sentence{{Text: "Zips."}}, nil, []float64{0, 0.5, 0, 0.5}},
	} {
		got := scoresOf(m.score(Answer{Sentences: c.own, Other: c.other}), Similarity, OwnUserWins, SameAsOther, FMR)
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAutomaticExplanationsOfTheSample(t *testing.T) {
	e := trainedOn(t, sample.Reviews())
	s := explanationScores(t, e, ExplanationOptions{Demand: Automatic})
	for _, c := range s.Cases {
		for user, got := range map[string][]baseline.Sentence{c.User: c.Answers[0].Sentences, c.OtherUser: c.Answers[0].Other} {
			if direct, err := e.model.Explain(t.Context(), seer.Request{User: user, Item: c.Item}); err != nil || direct.Text() != paragraph(got) {
				t.Fatalf("%q is not the product's answer to %q: %v, %v", paragraph(got), user, direct, err)
			}
		}
		r := slices.IndexFunc(e.Corpus.Reviews, func(r corpus.Review) bool { return r.User == c.User && r.Item == c.Item })
		if e.Corpus.Reviews[r].Split != corpus.Test || slices.ContainsFunc(e.sentences[r], func(s baseline.Sentence) bool { return !strings.Contains(c.Reference, s.Text) }) {
			t.Fatalf("%q is not the test review of %q", c.Reference, c.User)
		}
	}
	if ours := s.Methods[Product]; s.Reviews < 50 || ours.Values[OwnUserWins] < 0.6 || s.Methods["random"].PValues[Similarity] > 0.05 {
		t.Errorf("on %d reviews the product has %v", s.Reviews, ours.Values)
	}
	for name, m := range s.Methods {
		if m.Values[AttestedInTrain] != 1 {
			t.Errorf("%s selects train sentences, and has %v attested", name, m.Values[AttestedInTrain])
		}
	}
}
