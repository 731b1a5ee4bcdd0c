package wording

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/screen"
)

func tokenSet(text string) *TokenSet { return new(NewTokenSet(corpus.Tokens(text))) }

func TestFindFlaws(t *testing.T) {
	for text, want := range map[string]Flaws{
		"The strap is wide and comfortable.":                       0,
		"Thatch roofs are great in the rain.":                      0,
		"i 'm happy with the price":                                0,
		"Great tone.":                                              Fragment,
		"the knobs are solid and the":                              Fragment,
		"it holds well) and the clip is strong.":                   Fragment,
		"Why is the cable so short?":                               Question,
		"do you like a bright tone":                                Question,
		"That one was worse.":                                      Anaphoric,
		"However, the clamp is weak.":                              Anaphoric,
		"On the other hand the lid is flimsy.":                     Anaphoric,
		strings.Repeat("It is a good cable and ", 6) + "it works.": TooLong,
		"": Fragment,
	} {
		if got := FindFlaws(text, corpus.Tokens(text)); got != want {
			t.Errorf("%q has flaws %05b, want %05b", text, got, want)
		}
	}
}

func TestNearDuplicateIsJaccard(t *testing.T) {
	if !tokenSet("The sound is really great!").NearDuplicate(tokenSet("great sound")) || tokenSet("It is good.").NearDuplicate(tokenSet("It is not good.")) {
		t.Error("stop words must not count, and negations must")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var texts [2]string
		both, either := 0, 0
		for word := range 1 + random.IntN(14) {
			sides := [][]int{{0}, {1}, {0, 1}}[min(2, random.IntN(9))]
			for _, side := range sides {
				texts[side] += fmt.Sprint(" w", word)
			}
			both, either = both+len(sides)-1, either+1
		}
		if got := tokenSet(texts[0]).NearDuplicate(tokenSet(texts[1])); got != (4*both >= 3*either) {
			t.Fatalf("%q: %v with %d of %d shared", texts, got, both, either)
		}
	}
}

func TestOnlyTheStartOfAnEndlessSentenceIsWeighed(t *testing.T) {
	var words []string
	for i := range 100_000 {
		words = append(words, fmt.Sprint("w", i))
	}
	var profile UnigramProfile
	if profile.Add(words); len(profile.Frequency) != weighedWords || profile.Length != len(words) {
		t.Errorf("%d of %d words were counted", len(profile.Frequency), profile.Length)
	}
}

func TestOverlapPrefersTheAspectsAndTheUsersWords(t *testing.T) {
	var mentions []corpus.Mention
	for range minSentences {
		mentions = append(mentions, corpus.Mention{Aspect: "lid", Text: "the lid shuts tight"}, corpus.Mention{Aspect: "cord", Text: "the cord is long"})
	}
	style := Learn(mentions)
	var stranger, fan UnigramProfile
	fan.Add(strings.Fields("lovely little lid"))
	overlap := func(text string, user *UnigramProfile) float64 {
		words := strings.Fields(text)
		o := style.Overlap(words, style.BaseOverlap(words, "lid"), Reader{Unigrams: user, Aspects: map[string]bool{"lid": true, "spout": true}, Sentences: 2})
		return o.Usual + o.Own + o.Named
	}
	if overlap("lid shuts tight", &stranger) <= overlap("lid is long", &stranger) {
		t.Error("the aspect's own words count for nothing")
	}
	if overlap("lovely lid", &fan) <= overlap("handsome lid", &fan) {
		t.Error("the user's own words count for nothing")
	}
	if overlap("lid and spout", &stranger) <= overlap("lid and handle", &stranger) {
		t.Error("the other demanded aspect counts for nothing")
	}
}

func TestTalliesPickATypicalExample(t *testing.T) {
	got := Tallies(slices.Values([]corpus.Mention{
		{Aspect: "cord", Text: "Long cord"},
		{Aspect: "lid", Polarity: 1, Text: "The lid is very good."},
		{Aspect: "lid", Polarity: -1, Text: "But the lid leaks."},
		{Aspect: "lid", Polarity: -1, Text: "The lid leaks on every trip to the office."},
		{Aspect: "lid", Polarity: -1, Text: "The lid &amp; spout leak."},
		{Aspect: "lid", Polarity: -1, Text: "The lid is far too loose for me."},
		{Aspect: "lid", Polarity: -1, Text: "The damn lid leaks."},
		{Aspect: "lid", Polarity: -1, Text: "The lid gave me flu.", Scores: corpus.Scores{Confidence: 1, Unsafe: 0.9}},
	}), screen.New(nil))
	want := corpus.Tally{Aspect: "lid", Positive: 1, Negative: 6, Example: "The lid & spout leak."}
	if len(got) != 2 || got[0] != want || got[1].Example != "Long cord" {
		t.Errorf("got %+v", got)
	}
}
