package eval

import (
	"maps"
	"runtime"
	"testing"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/sample"
)

func TestGeneratedTextIsReadAsTheReviewsAre(t *testing.T) {
	e := &Experiment{extractor: extract.New(extract.Learnt{}), tree: hierarchy.New([]hierarchy.Node{{Name: "bag"}}).Extend([]string{"straps", "zip"})}
	generated := e.read("the straps are great , but the zip is n't good")
	if want := map[string]int{"straps": 1, "zip": -1}; !maps.Equal(generated.Polarities, want) {
		t.Errorf("got %v, want %v", generated.Polarities, want)
	}

	// The labels have neither claim.
	e.Corpus = &corpus.Corpus{Reviews: []corpus.Review{{Item: "a", Split: corpus.Test}, {Item: "a"}, {Item: "b"}}}
	e.sentences = [][]baseline.Sentence{{{Text: "The zip is bad."}, {Text: "The straps are good."}}, {{Text: "The strap is excellent."}}, {{Text: "The zip is bad."}}}
	e.ruleClaims = e.readClaims
	m := e.newScorer(&Case{Request: baseline.Request{Item: "a", Demand: map[string]int{"zip": 1}, Length: 1}})
	for want, s := range map[[2]float64]baseline.Sentence{{1, 0.5}: generated, {0, 0}: saying("Bad zip.", "zip", -1)} {
		if got := scoresOf(m.score(Answer{Sentences: []baseline.Sentence{s}}), Attested, AttestedInTrain); [2]float64(got) != want {
			t.Errorf("%q is attested %v, want %v", s.Text, got, want)
		}
	}
}

func TestSlowGeneratorsOnTheSample(t *testing.T) {
	e := trainedOn(t, sample.Reviews())
	opts := ExplanationOptions{Methods: []string{"att2seq", "expansionnet", "ap-ref2seq"}, Seed: 1}
	s := explanationScores(t, e, opts)
	for _, one := range s.Cases {
		for i, a := range one.Answers {
			if len(a.Sentences) != one.Length {
				t.Fatalf("%s answers %v with %q", s.Names[i], one.Demand, a.Text())
			}
		}
	}
	for _, name := range opts.Methods[1:] {
		v := s.Methods[name].Values
		if !(v[Coverage] > 0.95 && v[Coverage] > s.Methods["att2seq"].Values[Coverage] && v[Attested] > 0.75) || s.Generators[name].Perplexity < 1 {
			t.Errorf("%s has %v after %+v", name, v, s.Generators[name])
		}
	}

	opts.Demand, opts.Methods = Automatic, opts.Methods[1:2]
	s = explanationScores(t, e, opts)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if again := explanationScores(t, e, opts); asJSON(t, again) != asJSON(t, s) || s.Methods[opts.Methods[0]].Values[Sentences] != 3 {
		t.Errorf("with the automatic demand one thread gives %s, and more give %s", asJSON(t, again), asJSON(t, s))
	}
}
