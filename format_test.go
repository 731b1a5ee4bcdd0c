package seer_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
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

// TestVersion2StillOpens does the same for a folder that was trained with titles and no
// encoder, and then updated, told to forget the user hana, and told to hide a sentence.
func TestVersion2StillOpens(t *testing.T) {
	const item, hidden = "ridgeline-28", "The zipper broke on my second trip."
	dir := filepath.Join(t.TempDir(), "m")
	if err := os.CopyFS(dir, os.DirFS("testdata/model-v2")); err != nil {
		t.Fatal(err)
	}
	model := open(t, dir)
	if c, err := bundle.Of(model).Corpus(); err != nil || len(c.Reviews) != 299 || c.Mentions[0].Scores.Confidence == 0 {
		t.Fatalf("its corpus: %v", err)
	}
	e := explain(t, model, seer.Request{User: "colin", Item: item, Demand: map[string]int{"zipper": 10}})
	if a := e.Aspects[0]; math.Abs(a.Predicted+0.8381) > 1e-3 || a.Negative != 8 || e.Title != "Ridgeline 28 L Hiking Pack" || slices.Contains(texts(e), hidden) {
		t.Errorf("got %+v", e)
	}
	if e := explain(t, model, seer.Request{User: "zita", Item: "alpine-55"}); !e.Personal || e.Title != "Alpine 55 L" {
		t.Errorf("the added user and item: %+v", e)
	}
	done, err := model.Complete(t.Context(), seer.Completion{Text: "the zipper is []", Aspect: "zipper", Sentiment: new(-0.9)})
	if err != nil || done.Opinions[0].Word != "weak" || math.Abs(float64(done.Opinions[0].Score)-0.1427) > 1e-3 {
		t.Errorf("its network gave %+v, %v", done, err)
	}

	reviews := corpus.Options{Stdin: strings.NewReader("user,item,text\nhana,new,Nice strap.\nzita,new,It is far too heavy for me.\n")}
	if r, err := seer.Update(t.Context(), dir, []string{"-"}, seer.UpdateOptions{Input: reviews}); err != nil || r.Added != 1 || r.Forgotten != 1 {
		t.Fatalf("updating it: %+v, %v", r, err)
	}
	if e := explain(t, open(t, dir), seer.Request{Item: "new", Demand: map[string]int{"weight": 1}}); e.Aspects[0].Negative != 1 {
		t.Errorf("its classifier of implied aspects gave %+v", e)
	}
}
