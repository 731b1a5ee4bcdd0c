package seer_test

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer"
)

const attesting = "but after a month of gigs the tone is warm"

// ampModel has an item for each case below, and enough others for the network to learn what a tone may be.
var ampModel = trained("amps", func() io.Reader {
	rows := []row{
		{"ann", "disputed", "tone", "excellent", 1, "it has an excellent tone"},
		{"bob", "disputed", "tone", "warm", 1, attesting},
		{"cat", "disputed", "tone", "good", 1, "good tone"},
		{"gus", "disputed", "tone", "good", 1, "good tone"},
		{"dan", "disputed", "tone", "harsh", -1, "and the tone is harsh"},
		{"eve", "disputed", "tone", "thin", -1, "and the tone is thin"},

		{"ann", "edit", "tone", "excellent", 1, "it has an excellent tone"},
		{"bob", "edit", "tone", "warm", 1, attesting},

		{"ann", "bland", "tone", "excellent", 1, "it has an excellent tone"},
		{"bob", "bland", "tone", "great", 1, "but the tone is great"},

		{"ann", "reason", "price", "great", 1, "the price is really great"},
		{"bob", "reason", "price", "great", 1, "it has a great price"},
		{"cat", "reason", "price", "fair", 1, "the price is fair for a steel cabinet"},
		{"dan", "reason", "knob", "smooth", 1, "each knob is smooth and silent"},
		{"ann", "reason", "handle", "flimsy", -1, "the handle is flimsy plastic"},
		{"bob", "reason", "handle", "loose", -1, "the handle came loose in a week"},
		{"cat", "reason", "handle", "sturdy", 1, "the handle is sturdy leather"},
	}
	for i := range 150 {
		user, item := fmt.Sprint("user", i%30), fmt.Sprint("amp", i/3)
		rows = append(rows, row{user, item, "tone", "warm", 1, "it has a warm tone"}, row{user, item, "price", "fair", 1, "the price is fair"})
	}
	return profile(rows)
})

func TestAnEditIsSpecificAttestedAndMarked(t *testing.T) {
	request := seer.Request{User: "user1", Item: "edit", Demand: map[string]int{"tone": 1}}
	s := explain(t, ampModel(t), request).Sentences[0]
	if s.Text != "it has a warm tone" || !s.Edited || s.Original != "it has an excellent tone" || s.Opinion != "warm" || s.OriginalOpinion != "excellent" {
		t.Fatalf("got %+v", s)
	}
	if s.Text[s.AspectSpan[0]:s.AspectSpan[1]] != "tone" || s.Text[s.OpinionSpan[0]:s.OpinionSpan[1]] != "warm" || !slices.Equal(s.AttestedBy, []string{attesting}) {
		t.Errorf("spans %v and %v, attested by %q", s.AspectSpan, s.OpinionSpan, s.AttestedBy)
	}
	for why, request := range map[string]seer.Request{
		"substitution is off":           {Item: "edit", Options: seer.Options{Substitute: seer.Off}},
		"only the user attests it":      {User: "bob", Item: "edit"},
		"more reviews say the opposite": {Item: "disputed"},
		"it would add nothing":          {Item: "bland"},
	} {
		if s := explain(t, ampModel(t), request).Sentences[0]; s.Edited || s.Text != s.Original || s.AttestedBy != nil {
			t.Errorf("%s, and yet: %+v", why, s)
		}
	}
}

func TestAReasonBeatsBarePraise(t *testing.T) {
	request := seer.Request{Item: "reason", Demand: map[string]int{"price": 1}, Options: seer.Options{Substitute: seer.Off}}
	if s := explain(t, ampModel(t), request).Sentences[0]; s.Reviewer != "cat" || s.Support != 3 || s.Confidence <= 0 || s.Confidence >= 1 {
		t.Errorf("got %+v", s)
	}
}

func TestMinSupportLeavesOutLoneVerdicts(t *testing.T) {
	for least, want := range map[int][]string{1: {"handle", "knob", "price"}, 2: {"handle", "price"}, 3: {"price"}, 4: nil} {
		e := explain(t, ampModel(t), seer.Request{Item: "reason", Options: seer.Options{MinSupport: least}})
		got := aspectNames(e)
		if slices.Sort(got); !slices.Equal(got, want) || slices.ContainsFunc(e.Sentences, func(s seer.Sentence) bool { return s.Support < least }) {
			t.Errorf("a least support of %d gave %q", least, texts(e))
		}
	}
	e := explain(t, ampModel(t), seer.Request{User: "bob", Item: "reason", Demand: map[string]int{"price": 1}, Options: seer.Options{MinSupport: 3}})
	if e.Unmet["price"] != 1 {
		t.Errorf("the user's own review gave support: %+v", e)
	}
}

func TestFillTakesOtherAspectsAndHidesNoMajority(t *testing.T) {
	e := explain(t, ampModel(t), seer.Request{Item: "reason", Demand: map[string]int{"price": 1, "tone": 3}, Options: seer.Options{Fill: true}})
	got := map[string]string{}
	for _, s := range e.Sentences {
		got[s.Aspect] = fmt.Sprint(s.Via, " ", s.Sentiment)
	}
	if !maps.Equal(got, map[string]string{"price": "aspect 1", "knob": "fill 1", "handle": "fill -1"}) || !maps.Equal(e.Unmet, map[string]int{"tone": 3}) {
		t.Errorf("got %v, unmet %v", got, e.Unmet)
	}
}

func TestANewUsersAspectIsShownAndNamed(t *testing.T) {
	model := sampleModel(t)
	for _, aspect := range strings.Fields("zipper pocket fabric price strap") {
		e := explain(t, model, seer.Request{Item: "ridgeline-28", Reviews: []seer.Review{{Text: "The " + aspect + " is great."}}})
		if !slices.Equal(e.Understood, []string{aspect}) || !slices.Contains(aspectNames(e), aspect) {
			t.Errorf("%s: understood %q, and showed %q", aspect, e.Understood, aspectNames(e))
		}
	}
}
