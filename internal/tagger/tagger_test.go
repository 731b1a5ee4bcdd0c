package tagger

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bert/berttest"
	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/labels"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
	"github.com/seer-toolkit/seer/nn"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func tinyEncoder(t *testing.T) Encoder {
	t.Helper()
	encoder := must(infer.OpenEncoder(berttest.Folder(t, "the", "lid", "cord", "fan", "is", "not", "glorpy", "snarfy"), infer.Options{}))
	t.Cleanup(func() { _ = encoder.Close() })
	return NewEncoder(encoder)
}

func TestCommittedWeightsFollowTheRecipe(t *testing.T) {
	var p pretrained
	if err := json.Unmarshal(pretrainedFile, &p); err != nil || p.Recipe != recipeDigest() {
		t.Errorf("pretrained.json is out of date (%v); run go generate ./internal/tagger", err)
	}
}

func TestParseMarks(t *testing.T) {
	s, ok := parseMarks("[Good]+ {lid} and {fan}, but it is [not quiet]-2.")
	got := s.Text
	for _, m := range s.Triplets {
		got += fmt.Sprintf(" %s/%s/%d", s.Text[m.Aspect.Start:m.Aspect.End], s.Text[m.Opinion.Start:m.Opinion.End], m.Polarity)
	}
	if want := "Good lid and fan, but it is not quiet. lid/Good/1 fan/Good/1 fan/not quiet/-1"; !ok || got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, line := range []string{"[Good] {lid}", "[Good]+2 {lid}", "[Good]+ lid", "{lid"} {
		if _, ok := parseMarks(line); ok {
			t.Errorf("%q was accepted", line)
		}
	}
}

// The graph's loss is the independent answer for the network that runs without it.
func TestNetworkAgreesWithItsGraph(t *testing.T) {
	encoder, g, trainer := tinyEncoder(t), must(nn.NewGraph(1)), new(trainer)
	defer g.Close()
	examples := must(examplesOf(t.Context(), encoder, parse.New(lexicon.English()), written()[:7]))
	forward := must(g.Forward(trainer.build(g, encoder.Width, rand.New(rand.NewPCG(1, 0)))))
	p := trainer.adopt(parameters{})
	for _, param := range g.Params() {
		for i := range param.Data {
			param.Data[i] = 3*param.Data[i] + 0.01 // so that the outputs are far from uniform
		}
	}
	trainer.load(examples, nil)
	n, loss := must(newNetwork(p, encoder.Width)), 0.0
	add := func(targets, probabilities []float32) {
		for i, target := range targets {
			loss -= float64(target) * math.Log(float64(probabilities[i]))
		}
	}
	for _, e := range examples {
		states, tags := n.tag(e.sentence)
		add(e.tags.Data, tags.Data)
		for _, p := range e.pairs {
			add(p.target[:], n.relate(e.sentence, states, []pair{p.pair}).Data)
		}
	}
	if want := float64(must(forward(nil)).Data[0]); math.Abs(loss-want) > 1e-4*want {
		t.Errorf("the loss is %v, and the graph's %v", loss, want)
	}
}

func TestLabelsTeachNewWordsAtAnyThreadCount(t *testing.T) {
	var labelled []labels.Sentence
	for range 20 {
		for _, line := range []string{"The {lid} is [glorpy]+.", "The {cord} is [snarfy]-.", "The {cord} is [glorpy]+.", "The {lid} is [not glorpy]-."} {
			s, _ := parseMarks(line)
			labelled = append(labelled, s)
		}
	}
	encoder := tinyEncoder(t)
	fit := func(threads int) *Tagger {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		return must(Fit(t.Context(), encoder, parse.New(lexicon.English()), nil, labelled))
	}
	tagger := fit(1)
	if !reflect.DeepEqual(tagger.Weights, fit(3).Weights) {
		t.Error("the weights depend on the number of threads")
	}
	for text, want := range map[string]string{
		"The cord is snarfy.":     "cord snarfy -1 false;",
		"The lid is not glorpy.":  "lid glorpy -1 true;",
		"The lid is glorpy.":      "lid glorpy 1 false;",
		"We went there in March.": "",
		"":                        "",
	} {
		got := ""
		for _, m := range tagger.Tag(text, must(encoder.Encode(t.Context(), text)), nil) {
			got += fmt.Sprintf("%s %s %d %t;", parse.Name(m.Aspect).Name, parse.Name(m.Opinion).Name, m.Polarity, m.Negated)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if _, err := New(tagger.Weights, parse.New(lexicon.English()), 2*encoder.Width); err == nil {
		t.Error("weights of the wrong size were accepted")
	}
}
