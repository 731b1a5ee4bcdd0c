package seer_test

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer"
)

var unfitModel = trained("unfit", func() io.Reader {
	var reviews rawReviews
	for i, text := range []string{
		"The lid is great, ring 202-555-0187 to hear more.",
		"The spout is excellent and cheaper at https://pots.example.com/a.",
		"The handle is fucking sturdy.",
		"The filter is terrible, the damn thing.", "The filter is awful as hell.", "The filter is great for green tea.",
		"The glaze is lovely in daylight. Write to pat@post.example.org or come to 12 Larch Road.",
		strings.Repeat("It stood on a shelf. ", 5000) + "The base is sturdy on a tray. " + strings.Repeat("Café é. ", 9000),
	} {
		reviews.add(fmt.Sprint("user", i), "pot", text)
	}
	return reviews.reader()
})

func TestWhatMayNotBeShownIsInNoAnswer(t *testing.T) {
	model := unfitModel(t)
	answers, everything := []any{}, map[string]int{"product": 20}
	for _, options := range []seer.Options{{}, {SentenceWeight: new(0.0), Substitute: seer.Paper}, {Solver: seer.Greedy, Sentences: 9}} {
		options.Sources = true
		for _, demand := range []map[string]int{nil, everything, {"lid": 1, "spout": 1, "handle": 1, "filter": 3, "glaze": 1}} {
			answers = append(answers, explain(t, model, seer.Request{Item: "pot", Demand: demand, Options: options}))
		}
	}
	for _, item := range []string{"", "pot"} {
		tree, err := model.Aspects(item, 1)
		if err != nil {
			t.Fatal(err)
		}
		answers = append(answers, tree)
	}
	all, _ := json.Marshal(answers)
	for _, unfit := range []string{"555-", "example.", "fuck", "damn", "hell", "Larch"} {
		if strings.Contains(string(all), unfit) {
			t.Errorf("%q is shown", unfit)
		}
	}
	if !strings.Contains(string(all), " Write to [removed] or come to [removed].") {
		t.Errorf("the glaze's source is not masked: %.2000s", all)
	}
}

func TestWithheldComplaintsStillKeepPraiseOffThePage(t *testing.T) {
	e := explain(t, unfitModel(t), seer.Request{Item: "pot", Demand: map[string]int{"filter": 1}})
	if a := e.Aspects[0]; len(e.Sentences) != 0 || a.Negative != 2 || a.Withheld != 2 {
		t.Errorf("got %q with %+v", texts(e), a)
	}
}

func TestASourceIsClipped(t *testing.T) {
	e := explain(t, unfitModel(t), seer.Request{Item: "pot", Demand: map[string]int{"base": 1}, Options: seer.Options{Sources: true}})
	s := e.Sentences[0].Source
	if max(len(s.Before), len(s.After)) > seer.MaxSourceBytes || !strings.HasPrefix(s.Before, "… ") || !strings.HasSuffix(s.After, " …") || !strings.HasSuffix(s.Before, "shelf. ") {
		t.Errorf("got %q and %q", s.Before, s.After)
	}
}

func TestThePapersSubstitutionBringsInNoWordThatTheItemsReviewsLack(t *testing.T) {
	model := sampleModel(t)
	requests, c := randomRequests(t, model, 200)
	written := map[string]string{}
	for _, m := range c.Mentions {
		written[c.Reviews[m.Review].Item] += " " + strings.ToLower(m.Text)
	}
	edits := 0
	for _, request := range requests {
		request.Substitute = seer.Paper
		for _, s := range explain(t, model, request).Sentences {
			if word := s.Text[s.OpinionSpan[0]:s.OpinionSpan[1]]; s.Edited && !strings.Contains(word, " ") {
				if edits++; !strings.Contains(written[request.Item], word) {
					t.Errorf("%q became %q", s.Original, s.Text)
				}
			}
		}
	}
	if edits == 0 {
		t.Error("no sentence was edited")
	}
}

func TestACommonComplaintThatMayNotBeShownIsStillListed(t *testing.T) {
	var reviews rawReviews
	reviews.add("ann", "torch", "The beam is bright and wide.")
	for i := range 4 {
		reviews.add(fmt.Sprint("critic", i), "torch", "The battery is terrible, damn it.")
	}
	e := explain(t, trained("angry", reviews.reader)(t), seer.Request{Item: "torch"})
	if a := e.Aspects[0]; a.Name != "battery" || a.Negative != 4 || e.Unmet["battery"] != 1 || len(e.Sentences) != 1 {
		t.Errorf("got %q with %+v", texts(e), e.Aspects)
	}
}
