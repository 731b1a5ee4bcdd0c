package seer_test

import (
	"fmt"
	"io"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/selection"
)

// casesModel has an item for each case below.
var casesModel = trained("cases", func() io.Reader {
	rows := []row{
		{"ann", "weak", "clamp", "great", 1, "the clamp is great and it holds"},

		{"ann", "rough", "lid", "good", 1, "but the lid is good"},
		{"bob", "rough", "lid", "good", 1, "is the lid good ?"},
		{"cat", "rough", "lid", "good", 1, "good lid"},
		{"dan", "rough", "lid", "good", 1, strings.Repeat("the lid is good and ", 8) + "good"},
		{"eve", "rough", "lid", "sturdy", 1, "a sturdy hinged lid keeps dust out"},

		{"ann", "shared", "tone", "warm", 1, "warm tone and a fair price"},
		{"ann", "shared", "price", "fair", 1, "warm tone and a fair price"},
		{"bob", "shared", "tone", "clear", 1, "my amp gets a clear tone from it"},

		{"ann", "echo", "tone", "great", 1, "the tone is great and the price is fair"},
		{"ann", "echo", "price", "fair", 1, "the tone is great and the price is fair"},
		{"bob", "echo", "tone", "great", 1, "the tone is great but it is a hummer"},
		{"cat", "echo", "tone", "great", 1, "the tone is great on a bass"},
		{"dan", "echo", "price", "fair", 1, "it sells at a fair price"},

		{"ann", "twins", "cord", "long", 1, "the cord is very long"},
		{"bob", "twins", "cord", "long", 1, "this cord is really long"},
		{"cat", "twins", "cords", "thick", 1, "both cords are thick too"},

		{"dan", "twins", "cords", "long", 1, "the cords are long"},

		{"ann", "both", "clamp", "great", 1, "the clamp is great and it holds"},
		{"ann", "both", "screen", "great", 1, "the screen is great in the dark"},

		{"ann", "quoted", "knob", "very_smooth", 1, "a very smooth knob at this “ price”"},

		{"ann", "routes", "price", "low", 1, "it has a low price"},
		{"bob", "routes", "cost", "fair", 1, "the cost is fair enough"},
		{"cat", "routes", "knob", "smooth", 1, "a smooth knob at this price"},
		{"dan", "routes", "strap", "wide", 1, "the strap is wide enough"},

		{"ann", "afar", "lid", "good", 1, "a good lid for the cost"},
		{"bob", "afar", "value", "great", 1, "it is a great value overall"},
		{"cat", "afar", "knob", "smooth", 1, "a smooth knob and a discount too"},
		{"cat", "other0", "discount", "big", 1, "it came with a big discount"},

		{"ann", "order", "strap", "wide", 1, "it comes with a wide strap"},
		{"ann", "order", "price", "fair", 1, "the price is fair too"},
		{"bob", "order", "knob", "smooth", 1, "each knob turns in a smooth way"},
	}
	for i, fault := range strings.Fields("flimsy weak loose brittle stiff tiny awkward poor useless") {
		rows = append(rows, row{fmt.Sprint("critic", i), "weak", "clamp", fault, -1, "and the clamp is " + fault})
		for _, part := range []string{"clamp", "screen"} {
			rows = append(rows, row{fmt.Sprint("critic", i), "both", part, "broken", -1, "the " + part + " was already broken after two weeks of light use at home"})
		}
	}
	for i := range 20 { // a user who likes every clamp
		rows = append(rows, row{"fan", fmt.Sprint("other", i), "clamp", "great", 1, "it has a great clamp"})
	}
	return profile(rows)
})

func texts(e *seer.Explanation) (texts []string) {
	for _, s := range e.Sentences {
		texts = append(texts, s.Text)
	}
	return texts
}

func TestAMajorityOfComplaintsIsNeverHidden(t *testing.T) {
	model := casesModel(t)
	for _, solver := range []seer.Solver{seer.ILP, seer.Greedy} {
		for _, demand := range []map[string]int{nil, {"clamp": 1}, {"clamp": 2}} {
			e := explain(t, model, seer.Request{User: "fan", Item: "weak", Demand: demand, Options: seer.Options{Solver: solver}})
			if !slices.ContainsFunc(e.Sentences, func(s seer.Sentence) bool { return s.Sentiment < 0 }) {
				t.Errorf("%s with %v shows only %q", solver, demand, texts(e))
			}
			if a := e.Aspects[0]; a.Positive != 1 || a.Negative != 9 {
				t.Errorf("counts %+v", a)
			}
		}
	}
}

func TestPraiseIsWithheldWhereEveryComplaintWouldBeARepeat(t *testing.T) {
	e := explain(t, casesModel(t), seer.Request{User: "fan", Item: "both", Demand: map[string]int{"clamp": 1, "screen": 1}})
	if len(e.Sentences) != 1 || e.Sentences[0].Sentiment >= 0 || len(e.Unmet) != 1 {
		t.Errorf("got %q, unmet %v", texts(e), e.Unmet)
	}
}

func TestImpliedComplaintsCount(t *testing.T) {
	var reviews rawReviews
	reviews.add("ann", "brick", "The weight is great for a long gig.")
	for i := range 9 {
		reviews.add(fmt.Sprint("critic", i), "brick", "It is too heavy.")
	}
	for i := range 20 {
		reviews.add("fan", fmt.Sprint("other", i), "It has a great clamp. The weight is good.")
		reviews.add(fmt.Sprint("critic", i, "b"), fmt.Sprint("other", i), "The weight is too heavy. The price is expensive.")
	}
	model := trained("implied", reviews.reader)(t)
	e := explain(t, model, seer.Request{User: "fan", Item: "brick", Demand: map[string]int{"weight": 1}})
	if a, s := e.Aspects[0], e.Sentences[0]; a.Positive != 1 || a.Negative != 9 || s.Via != seer.ViaImplied || s.Sentiment >= 0 {
		t.Errorf("got %+v with %+v", s, a)
	}
}

func TestAnAutomaticDemandTellsWhatMostReviewersComplainOf(t *testing.T) {
	var reviews rawReviews
	complaints := map[string]string{
		"performance": "It does not work.", "weight": "It is too heavy.", "durability": "It broke after a week.",
		"reliability": "It died.", "strap": "The strap is flimsy.",
	}
	const praise = "It works well for me. The color is very nice. The price is really great. The lid is very good."
	for _, item := range slices.Sorted(maps.Keys(complaints)) {
		reviews.add("ann", item, praise)
		for i := range 9 {
			reviews.add(fmt.Sprint("critic", i), item, complaints[item])
		}
	}
	for i := range 20 {
		reviews.add("fan", fmt.Sprint("other", i), praise)
	}
	model := trained("grievances", reviews.reader)(t)
	for aspect, complaint := range complaints {
		e := explain(t, model, seer.Request{User: "fan", Item: aspect})
		if a := e.Aspects[0]; a.Name != aspect || a.Negative != 9 || len(e.Sentences) != 3 || !slices.Contains(texts(e), complaint) {
			t.Errorf("%s: got %q with %+v", aspect, texts(e), e.Aspects)
		}
		if e := explain(t, model, seer.Request{User: "fan", Item: aspect, Options: seer.Options{ExactAspects: true}}); len(e.Unmet) > 0 {
			t.Errorf("%s: exact aspects leave %v of an automatic demand unmet", aspect, e.Unmet)
		}
	}
}

func TestALargeItemKeepsItsDistancesAndItsPlaceInABatch(t *testing.T) {
	const candidates = 1200
	rows := []row{{"ann", "small", "lid", "good", 1, "it has a good lid"}}
	for i := range candidates {
		rows = append(rows, row{fmt.Sprint("user", i), "large", "lid", "good", 1, fmt.Sprintf("the lid is good for jar%d and pot%d", i%40, i)})
	}
	model := trained("large", func() io.Reader { return profile(rows) })(t)
	requests := []seer.Request{{Item: "small"}, {Item: "large"}, {Item: "none"}, {User: "user7", Item: "large"}, {Item: "small"}}
	for i := range requests {
		requests[i].TimeLimit = time.Hour // under the race detector, reading the item can outlast the default
	}
	for i, result := range model.ExplainAll(t.Context(), requests) {
		if alone, err := model.Explain(t.Context(), requests[i]); !reflect.DeepEqual(result, seer.Result{Explanation: alone, Err: err}) {
			t.Errorf("request %d gave %+v in a batch, and %+v, %v alone", i, result, alone, err)
		}
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	explain(t, model, requests[1])
	runtime.ReadMemStats(&after)
	if used, table := int(after.TotalAlloc-before.TotalAlloc), selection.TableBytes(candidates); used > table/2 {
		t.Errorf("a repeated request took %d bytes, and the table of δ is %d", used, table)
	}
}

func TestWordsWithNoPositionAreFound(t *testing.T) {
	s := explain(t, casesModel(t), seer.Request{Item: "quoted", Demand: map[string]int{"price": 1}}).Sentences[0]
	if s.Text[s.AspectSpan[0]:s.AspectSpan[1]] != "price" || s.Text[s.OpinionSpan[0]:s.OpinionSpan[1]] != "very smooth" {
		t.Errorf("the spans are %v and %v", s.AspectSpan, s.OpinionSpan)
	}
}

func TestSentencesThatReadBadlyArePassedOver(t *testing.T) {
	request := seer.Request{User: "fan", Item: "rough", Demand: map[string]int{"lid": 1}}
	if e := explain(t, casesModel(t), request); e.Sentences[0].Reviewer != "eve" {
		t.Errorf("got %q", texts(e))
	}
	request.SentenceWeight = new(0.0)
	if e := explain(t, casesModel(t), request); e.Sentences[0].Reviewer == "eve" || e.Cost.Sentences != 0 {
		t.Errorf("the paper's objective gave %q at %+v", texts(e), e.Cost)
	}
}

func TestASentenceOnTwoAspectsGoesWhereItIsNeeded(t *testing.T) {
	e := explain(t, casesModel(t), seer.Request{User: "fan", Item: "shared", Demand: map[string]int{"tone": 1, "price": 1}})
	if got := texts(e); len(e.Unmet) > 0 || len(got) != 2 || got[0] == got[1] {
		t.Errorf("got %q, unmet %v", got, e.Unmet)
	}
}

func TestAnAutomaticDemandGetsOnePlainVerdictOnEachAspect(t *testing.T) {
	got := texts(explain(t, casesModel(t), seer.Request{Item: "echo"}))
	if slices.Sort(got); !slices.Equal(got, []string{"it sells at a fair price", "the tone is great on a bass"}) {
		t.Errorf("got %q", got)
	}
}

func TestNearDuplicatesAreShownOnce(t *testing.T) {
	e := explain(t, casesModel(t), seer.Request{User: "fan", Item: "twins", Demand: map[string]int{"Cords": 3}})
	if len(e.Sentences) != 2 || e.Unmet["Cords"] != 1 || !slices.Contains(texts(e), "both cords are thick too") {
		t.Errorf("got %q, unmet %v", texts(e), e.Unmet)
	}
}

func TestADemandIsMetByTheNearestWayFirst(t *testing.T) {
	model, ways := casesModel(t), []seer.Via{seer.ViaAspect, seer.ViaSynonym, seer.ViaMention}
	for demand := 1; demand <= 4; demand++ {
		var got []seer.Via
		for _, s := range explain(t, model, seer.Request{Item: "routes", Demand: map[string]int{"price": demand}}).Sentences {
			got = append(got, s.Via)
		}
		if want := ways[:min(demand, 3)]; !slices.Equal(got, want) {
			t.Errorf("a demand of %d came by %q, want %q", demand, got, want)
		}
	}
	e := explain(t, model, seer.Request{Item: "routes", Demand: map[string]int{"price": 2, "prise": 1}, Options: seer.Options{ExactAspects: true}})
	if !maps.Equal(e.Unmet, map[string]int{"price": 1, "prise": 1}) || !strings.Contains(strings.Join(e.Notices, "\n"), "nearest names: price") {
		t.Errorf("unmet %v, notices %q", e.Unmet, e.Notices)
	}
	if e := explain(t, model, seer.Request{Item: "routes", Options: seer.Options{Sentences: 9}}); len(e.Aspects) != 3 {
		t.Errorf("the automatic demand is %+v, and should have knob, strap, and one of price and cost", e.Aspects)
	}
}

func TestAReviewsSentencesStandTogetherInOrder(t *testing.T) {
	e := explain(t, casesModel(t), seer.Request{Item: "order", Demand: map[string]int{"price": 1, "knob": 1, "strap": 1}, Options: seer.Options{Sources: true}})
	if !strings.Contains(e.Text(), "it comes with a wide strap the price is fair too") {
		t.Errorf("got %q", texts(e))
	}
	for _, s := range e.Sentences {
		if s.Aspect == "price" && s.Source.Before != "it comes with a wide strap " {
			t.Errorf("source %+v", s.Source)
		}
	}
}

func TestTheOnlyReviewerGetsAnEmptyExplanation(t *testing.T) {
	if e := explain(t, casesModel(t), seer.Request{User: "fan", Item: "other3"}); len(e.Sentences) != 0 || !e.Optimal {
		t.Errorf("got %+v", e)
	}
}

func TestTheLastWaysToMeetADemand(t *testing.T) {
	for aspect, want := range map[string][]seer.Via{
		"price":   {seer.ViaMention, seer.ViaChild, seer.ViaMention}, // "cost", then value, then "discount"
		"product": {seer.ViaChild, seer.ViaChild, seer.ViaChild},
		"clamp":   nil,
	} {
		var got []seer.Via
		for _, s := range explain(t, casesModel(t), seer.Request{Item: "afar", Demand: map[string]int{aspect: 3}}).Sentences {
			got = append(got, s.Via)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s came by %q, want %q", aspect, got, want)
		}
	}
}
