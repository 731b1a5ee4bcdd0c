package seer_test

import (
	"math"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/bundle"
)

// TestVersion1StillOpens reads every part of a folder that the first release
// wrote, and expects what that release read. The folder must never be rewritten.
func TestVersion1StillOpens(t *testing.T) {
	const dir = "testdata/model-v1"
	model := open(t, dir)
	c, err := bundle.Of(model).Corpus()
	if err != nil || len(c.Reviews) != 308 || len(c.Mentions) != 1056 {
		t.Fatalf("its corpus: %v", err)
	}
	if fitted, err := bundle.Of(model).Fitted(bundle.TrainOnly); err != nil || len(fitted.Users) != 40 || len(fitted.Items) != 12 {
		t.Errorf("its train-only sentiment model: %v", err)
	}
	if tree, err := model.Aspects("", 1); err != nil || tree.Mentions < len(c.Mentions) {
		t.Errorf("its tree: %+v, %v", tree, err)
	}

	request := seer.Request{User: "colin", Item: "ridgeline-28", Demand: map[string]int{"zipper": 1}, Options: seer.Options{Sources: true}}
	e := explain(t, model, request)
	if a, s := e.Aspects[0], e.Sentences[0]; math.Abs(a.Predicted+0.8359) > 1e-3 || a.Negative != 10 || s.Source.Before+s.Source.After == "" {
		t.Errorf("got %+v", e)
	}
	request.User, request.Reviews = "", []seer.Review{{Text: "The zipper is stiff."}}
	if !explain(t, model, request).Personal {
		t.Error("its extractor found nothing in a new user's review")
	}

	done, err := model.Complete(t.Context(), seer.Completion{Text: "the zipper is []", Aspect: "zipper", Sentiment: new(-0.9)})
	if err != nil || done.Opinions[0].Word != "flimsy" || math.Abs(float64(done.Opinions[0].Score)-0.1895) > 1e-3 {
		t.Errorf("its network gave %+v, %v", done, err)
	}
}
