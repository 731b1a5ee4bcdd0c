package wording

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/screen"
)

func gist(text string) *Gist { return new(GistOf(corpus.Tokens(text))) }

func TestJudge(t *testing.T) {
	for text, want := range map[string]Flaws{
		"The strap is wide and comfortable.":                       0,
		"Thatch roofs are great in the rain.":                      0,
		"i 'm happy with the price":                                0,
		"Great tone.":                                              Fragment,
		"the knobs are solid and the":                              Fragment,
		"it holds well) and the clip is strong.":                   Fragment,
		"Why is the cable so short?":                               Question,
		"do you like a bright tone":                                Question,
		"That one was worse.":                                      Leaning,
		"However, the clamp is weak.":                              Leaning,
		"On the other hand the lid is flimsy.":                     Leaning,
		strings.Repeat("It is a good cable and ", 6) + "it works.": TooLong,
		"": Fragment,
	} {
		if got := Judge(text, corpus.Tokens(text)); got != want {
			t.Errorf("%q has flaws %05b, want %05b", text, got, want)
		}
	}
}

func TestRepeatsIsJaccard(t *testing.T) {
	if !gist("The sound is really great!").Repeats(gist("great sound")) || gist("It is good.").Repeats(gist("It is not good.")) {
		t.Error("fillers must not count, and negations must")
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
		if got := gist(texts[0]).Repeats(gist(texts[1])); got != (4*both >= 3*either) {
			t.Fatalf("%q: %v with %d of %d shared", texts, got, both, either)
		}
	}
}

// mostMet finds by brute force how much demand distinct sentences can meet.
func mostMet(offered [][]int, demand []int, sentence, sentences int) (most int) {
	if sentence == sentences {
		return 0
	}
	most = mostMet(offered, demand, sentence+1, sentences)
	for need, its := range offered {
		for _, s := range its {
			if s == sentence && demand[need] > 0 {
				demand[need]--
				most = max(most, 1+mostMet(offered, demand, sentence+1, sentences))
				demand[need]++
			}
		}
	}
	return most
}

func TestSettleMeetsAllThatCanBeMet(t *testing.T) {
	const sentences, ranks = 6, 2
	random := rand.New(rand.NewPCG(2, 2))
	for trial := range 1000 {
		count := 1 + random.IntN(4)
		needs, offered, demand := make([]Need, count), make([][]int, count), make([]int, count)
		var tiers []*Tier
		for n := range needs {
			own := []*Tier{{}, {}}
			for range random.IntN(6) {
				s, tier := random.IntN(sentences), own[random.IntN(ranks)]
				offered[n] = append(offered[n], s)
				tier.Offers = append(tier.Offers, Offer{Gist: gist(fmt.Sprint("sentence", s)), Cost: random.Float64()})
			}
			demand[n], tiers = 1+random.IntN(3), append(tiers, own...)
			needs[n] = Need{Demand: demand[n], Tiers: func(rank int) *Tier { return own[rank] }}
		}
		Settle(t.Context(), needs, ranks)
		met := 0
		var shown []*Gist
		for _, tier := range tiers { // any choice among the open offers must do
			left := tier.Demand
			for _, i := range random.Perm(len(tier.Offers)) {
				if offer := tier.Offers[i]; offer.Open && left > 0 {
					for _, other := range shown {
						if other.Repeats(offer.Gist) {
							t.Fatalf("trial %d shows a sentence twice", trial)
						}
					}
					shown, left, met = append(shown, offer.Gist), left-1, met+1
				}
			}
		}
		if want := mostMet(offered, demand, 0, sentences); met != want {
			t.Fatalf("trial %d: %v meets %d of %v, and %d can be met", trial, offered, met, demand, want)
		}
	}
}

func TestSettleSeatsAVitalOfferFromALaterRank(t *testing.T) {
	tiers := []*Tier{{Offers: []Offer{{Gist: gist("good sound")}}}, {Offers: []Offer{{Gist: gist("thin tone"), Vital: true}}}}
	Settle(t.Context(), []Need{{Demand: 1, VitalRanks: 2, Tiers: func(rank int) *Tier { return tiers[rank] }}}, 2)
	if tiers[0].Demand != 0 || tiers[1].Demand != 1 {
		t.Errorf("demands %d and %d", tiers[0].Demand, tiers[1].Demand)
	}
}

func TestSettleNeverOffersAContraryInAVitalOnesPlace(t *testing.T) {
	const claim = "the clamp holds well enough after two weeks of daily use"
	tier := &Tier{Offers: []Offer{{Gist: gist(claim), Contrary: true}, {Gist: gist("never " + claim), Vital: true}}}
	Settle(t.Context(), []Need{{Demand: 2, VitalRanks: 1, Tiers: func(int) *Tier { return tier }}}, 1)
	if tier.Demand != 1 || tier.Offers[0].Open || !tier.Offers[1].Open {
		t.Errorf("got %+v", tier)
	}
}

func TestSettleStopsOpeningWhenTimeIsUp(t *testing.T) {
	tier := new(Tier)
	for i := range 2 * turnsPerLook {
		tier.Offers = append(tier.Offers, Offer{Gist: gist(fmt.Sprint("sentence", i))})
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	whole := Settle(ctx, []Need{{Demand: 2, Tiers: func(int) *Tier { return tier }}}, 1)
	if whole || tier.Demand != 2 || tier.Offers[turnsPerLook].Open {
		t.Errorf("whole: %t, with a demand of %d", whole, tier.Demand)
	}
}

func TestOnlyTheStartOfAnEndlessSentenceIsWeighed(t *testing.T) {
	var words []string
	for i := range 100_000 {
		words = append(words, fmt.Sprint("w", i))
	}
	var voice Voice
	if voice.Add(words); len(voice.With) != weighedWords || voice.Length != len(words) {
		t.Errorf("%d of %d words were counted", len(voice.With), voice.Length)
	}
}

func TestLikenessPrefersTheAspectsAndTheUsersWords(t *testing.T) {
	var mentions []corpus.Mention
	for range minSentences {
		mentions = append(mentions, corpus.Mention{Aspect: "lid", Text: "the lid shuts tight"}, corpus.Mention{Aspect: "cord", Text: "the cord is long"})
	}
	style := Learn(mentions)
	var stranger, fan Voice
	fan.Add(strings.Fields("lovely little lid"))
	likeness := func(text string, user *Voice) float64 {
		words := strings.Fields(text)
		return style.Likeness(words, style.Usual(words, "lid"), Reader{Voice: user, Aspects: map[string]bool{"lid": true, "spout": true}, Sentences: 2})
	}
	if likeness("lid shuts tight", &stranger) <= likeness("lid is long", &stranger) {
		t.Error("the aspect's own words count for nothing")
	}
	if likeness("lovely lid", &fan) <= likeness("handsome lid", &fan) {
		t.Error("the user's own words count for nothing")
	}
	if likeness("lid and spout", &stranger) <= likeness("lid and handle", &stranger) {
		t.Error("the other demanded aspect counts for nothing")
	}
}

func TestTalliesPickATypicalExample(t *testing.T) {
	got := Tallies([]corpus.Mention{
		{Aspect: "cord", Text: "Long cord"},
		{Aspect: "lid", Polarity: 1, Text: "The lid is very good."},
		{Aspect: "lid", Polarity: -1, Text: "But the lid leaks."},
		{Aspect: "lid", Polarity: -1, Text: "The lid leaks on every trip to the office."},
		{Aspect: "lid", Polarity: -1, Text: "The lid &amp; spout leak."},
		{Aspect: "lid", Polarity: -1, Text: "The lid is far too loose for me."},
		{Aspect: "lid", Polarity: -1, Text: "The damn lid leaks."},
	}, screen.New(nil))
	want := corpus.Tally{Aspect: "lid", Positive: 1, Negative: 5, Example: "The lid & spout leak."}
	if len(got) != 2 || got[0] != want || got[1].Example != "Long cord" {
		t.Errorf("got %+v", got)
	}
}
