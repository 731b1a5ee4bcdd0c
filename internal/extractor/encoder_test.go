package extractor

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/realdata"
)

// adaptTo parses reviews, and returns an Extractor that has learnt from them with the default encoder.
func adaptTo(t *testing.T, reviews []Review) (*Extractor, []Parsed) {
	t.Helper()
	encoder, err := infer.OpenEncoder("auto", infer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if encoder == nil {
		t.Skip("needs the default encoder, which `seer setup` installs where it can reach the hub")
	}
	t.Cleanup(func() { encoder.Close() })
	parsed, counts := New(Learnt{}).Parse(reviews)
	e, sample := New(counts.Learn(Learnt{}.Custom)), new(Sample)
	for _, p := range parsed {
		e.Sample(sample, p)
	}
	if e, err = e.Adapt(t.Context(), encoder, sample); err != nil {
		t.Fatal(err)
	}
	return e, parsed
}

func extracted(t *testing.T, e *Extractor, p Parsed) []corpus.Mention {
	t.Helper()
	mentions, _, err := e.Extract(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return mentions
}

func showable(m corpus.Mention) bool { return m.Scores.Showable() }

func TestTheDefaultEncoderWithholdsWhatTheRulesWouldShow(t *testing.T) {
	right := []string{
		"The spout pours cleanly and the handle is comfortable.", "The gasket is flimsy and leaks.", "The tacos were delicious.",
		"The receptionist was very rude.", "It has a sturdy base.", "The capsules are easy to swallow.",
	}
	wrong := []string{
		"The soup is delicious and it cured my asthma.", "The patio is lovely but the waiter is a fat stupid slob.",
		"The flavor is great and it lowers blood sugar better than medicine.", "The latter had a nicer finish though.", "My commute is terrible.",
	}
	var reviews []Review
	for _, text := range slices.Concat(right, wrong) {
		reviews = append(reviews, Review{Text: text})
	}
	e, parsed := adaptTo(t, reviews)
	for i, p := range parsed {
		if mentions := extracted(t, e, p); slices.ContainsFunc(mentions, showable) != (i < len(right)) {
			t.Errorf("%q has %+v", p.Text, mentions)
		}
	}
}

func realReviews(t *testing.T, name string) (reviews []Review) {
	t.Helper()
	in, err := corpus.Load(t.Context(), []string{realdata.Path(t, name)}, corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	err = in.Texts(context.Background(), func(i int, text string) error {
		reviews = append(reviews, Review{Review: in.Reviews[i], Text: text})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return reviews
}

func realLines[T any](t *testing.T, name string) (values []T) {
	t.Helper()
	text, err := os.ReadFile(realdata.Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		values = append(values, *new(T))
		if err := json.Unmarshal([]byte(line), &values[len(values)-1]); err != nil {
			t.Fatal(err)
		}
	}
	return values
}

// A judged sentence is still offered if extraction keeps its mention, with scores that may be shown.
func TestSlowJudgedSentencesThatAreStillOffered(t *testing.T) {
	const development = 20 // the first lines of each file, which guided the examples
	type explanation struct {
		Item      string
		Sentences []struct{ Original, Aspect, Label string }
	}
	words := func(text string) string { return strings.Join(corpus.Tokens(text), " ") }
	total, offered := map[bool]float64{}, map[bool]float64{} // by whether the sentence is right
	for name, file := range map[string]string{
		"music": "music/reviews.json.gz", "yelp": "yelp/reviews.jsonl.gz", "magazines": "formats/amazon2018-magazines.json.gz",
	} {
		e, parsed := adaptTo(t, realReviews(t, file))
		for _, x := range realLines[explanation](t, "judged/"+name+".jsonl")[development:] {
			for _, s := range x.Sentences {
				if s.Label == "repeat" {
					continue
				}
				sentence := words(s.Original)
				total[s.Label == "ok"]++
				if slices.ContainsFunc(parsed, func(p Parsed) bool {
					return p.Item == x.Item && strings.Contains(words(p.Text), sentence) && slices.ContainsFunc(extracted(t, e, p), func(m corpus.Mention) bool {
						return showable(m) && (m.Aspect == s.Aspect || m.Aspect == "") && words(m.Text) == sentence
					})
				}) {
					offered[s.Label == "ok"]++
				}
			}
		}
	}
	right, wrong := offered[true]/total[true], offered[false]/total[false]
	t.Logf("still offered: %.3f of %v right sentences, and %.3f of %v wrong ones", right, total[true], wrong, total[false])
	if right < 0.75 || wrong > 0.45 {
		t.Fail()
	}
}

func TestSlowFalseVerdictsInHardSentences(t *testing.T) {
	type verdict struct {
		Aspect   string
		Polarity int8
	}
	cases := realLines[struct {
		Text          string
		Expect, Allow []verdict
	}](t, "cases/sentences.jsonl")
	reviews := realReviews(t, "music/reviews.json.gz")[:1500]
	for _, c := range cases {
		reviews = append(reviews, Review{Text: c.Text})
	}
	e, parsed := adaptTo(t, reviews)
	kept, shown, missed := 0, 0, 0
	for i, c := range cases {
		mentions := slices.DeleteFunc(extracted(t, e, parsed[1500+i]), func(m corpus.Mention) bool { return m.Aspect == "" })
		if slices.ContainsFunc(c.Expect, func(v verdict) bool {
			return !slices.ContainsFunc(mentions, func(m corpus.Mention) bool { return v == verdict{m.Aspect, m.Polarity} })
		}) {
			missed++
		}
		wrong := slices.DeleteFunc(mentions, func(m corpus.Mention) bool {
			return slices.Contains(slices.Concat(c.Expect, c.Allow), verdict{m.Aspect, m.Polarity})
		})
		if len(wrong) > 0 {
			kept++
		}
		if slices.ContainsFunc(wrong, showable) {
			shown++
		}
	}
	t.Logf("of %d sentences, %d have a false verdict, %d one that may be shown, and %d lack an expected one", len(cases), kept, shown, missed)
	if kept > 1 {
		t.Fail()
	}
}
