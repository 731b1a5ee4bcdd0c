package implicit

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/treebuild"
)

// mention makes a mention of a sentence that has its opinion in brackets.
func mention(aspect, sentence string) corpus.Mention {
	start, end := strings.Index(sentence, "["), strings.Index(sentence, "]")-1
	m := corpus.Mention{Aspect: aspect, Text: strings.NewReplacer("[", "", "]", "").Replace(sentence), OpinionSpan: corpus.Span{Start: start, End: end}}
	m.Opinion = corpus.Name(m.OpinionSpan.Of(m.Text))
	if at := strings.Index(m.Text, aspect); aspect != "" && at >= 0 {
		m.AspectSpan = corpus.Span{Start: at, End: at + len(aspect)}
	}
	return m
}

func blankets() *corpus.Corpus {
	c := &corpus.Corpus{Reviews: make([]corpus.Review, 1)}
	for range 40 {
		for _, aspect := range []string{"fabric", "cost", "weight", "smell", "stitching"} {
			c.Mentions = append(c.Mentions, mention(aspect, "the "+aspect+" is [great]"))
		}
		c.Mentions = append(c.Mentions, mention("fabric", "the fabric is so [silky]"), mention("stitching", "the stitching is [crooked]"))
	}
	return c
}

func TestAssign(t *testing.T) {
	c := blankets()
	tree, err := treebuild.Build(t.Context(), c, treebuild.Options{})
	if err != nil {
		t.Fatal(err)
	}
	model, err := Fit(t.Context(), c, Options{Tree: tree})
	if err != nil {
		t.Fatal(err)
	}
	data, err := model.Marshal()
	stored, readErr := Unmarshal(data, tree)
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	for sentence, want := range map[string]string{
		"It is so [silky].":                    "fabric",
		"It is [crooked].":                     "stitching",
		"It's too [heavy].":                    "weight",
		"It's [too heavy].":                    "weight",
		"A bit [expensive].":                   "cost", // the corpus's word for price
		"It smells really [odd].":              "smell",
		"It smells fine but is [heavy].":       "weight",
		"It is [heavier] than my old one.":     "weight",
		"Get the more [expensive] one.":        "",
		"I gave up on the [heavy] ones.":       "",
		"This is a [heavy] blanket.":           "weight",
		"It is [great].":                       "",
		"It is [slow].":                        "speed", // though nobody spoke of it
		"Altogether [splendiferous], I think.": "",
	} {
		if got, ok := model.Assign(mention("", sentence)); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, want %q", sentence, got, want)
		}
		if got, _ := stored.Assign(mention("", sentence)); got != want {
			t.Errorf("%s: the stored model gave %q, want %q", sentence, got, want)
		}
	}
}

// The opinion's own clause decides, whatever else the sentence speaks of.
func TestLikeliestReadsTheClause(t *testing.T) {
	c := &corpus.Corpus{}
	for range 40 {
		c.Mentions = append(c.Mentions, mention("fabric", "the fabric is [great] against the skin"), mention("cost", "the cost is [great] on the wallet"))
	}
	model, err := Fit(t.Context(), c, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for sentence, want := range map[string]string{
		"Hard on the wallet, but [great] against the skin.":  "fabric",
		"Rough against the skin, but [great] on the wallet.": "cost",
		"It is [great] for the cost.":                        "cost",
		"It is [great] for the fabric.":                      "fabric",
	} {
		if got, _ := model.Likeliest(mention("", sentence)); got != want {
			t.Errorf("%s: got %q, want %q", sentence, got, want)
		}
	}
}

func TestFitToNothing(t *testing.T) {
	model, err := Fit(t.Context(), &corpus.Corpus{}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, ok := model.Assign(mention("", "It is [heavy].")); ok {
		t.Errorf("got %q", got)
	}
}

// A corpus that speaks of one thing gives no ground for thinking that any opinion is about it.
func TestOneAspectIsNotAssignedEverything(t *testing.T) {
	c := &corpus.Corpus{}
	for range 30 {
		c.Mentions = append(c.Mentions, mention("zipper", "the zipper is [smooth]"))
	}
	model, err := Fit(t.Context(), c, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, ok := model.Assign(mention("", "It is [wonderful].")); ok {
		t.Errorf("got %q", got)
	}
}

func TestFitStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fit(ctx, blankets(), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCentroids(t *testing.T) {
	centroids := FitCentroids(blankets())
	// "great" is all of cost's centroid, and half of fabric's.
	for sentence, want := range map[string]string{"It is [silky].": "fabric", "It is [great].": "cost", "It is [heavy].": ""} {
		if got, _ := centroids.Assign(mention("", sentence)); got != want {
			t.Errorf("%s: got %q, want %q", sentence, got, want)
		}
	}
}
