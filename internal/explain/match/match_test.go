package match

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/explain/wording"
)

var never = time.Now().Add(24 * time.Hour)

func candidate(text string, polarity int8) Candidate {
	return Candidate{Tokens: new(wording.NewTokenSet(corpus.Tokens(text))), Polarity: polarity}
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

func TestAllThatCanBeMetIsMet(t *testing.T) {
	const sentences, tiers = 6, 2
	random := rand.New(rand.NewPCG(2, 2))
	for trial := range 1000 {
		count := 1 + random.IntN(4)
		aspects, offered, demand := make([]Aspect, count), make([][]int, count), make([]int, count)
		for n := range aspects {
			demand[n] = 1 + random.IntN(3)
			aspects[n] = Aspect{Demand: demand[n], Tiers: make([][]Candidate, tiers)}
			for range random.IntN(6) {
				s, tier := random.IntN(sentences), random.IntN(tiers)
				c := candidate(fmt.Sprint("sentence", s), 1)
				c.Cost = random.Float64()
				offered[n], aspects[n].Tiers[tier] = append(offered[n], s), append(aspects[n].Tiers[tier], c)
			}
		}
		shares, _ := Distribute(aspects, never)
		var shown []*wording.TokenSet
		for n := range aspects {
			for tier, share := range shares[n] { // any choice among the allowed candidates must do
				for _, i := range random.Perm(len(share.Allowed)) {
					if c := aspects[n].Tiers[tier][i]; share.Allowed[i] && share.Demand > 0 {
						if slices.ContainsFunc(shown, c.Tokens.NearDuplicate) {
							t.Fatalf("trial %d shows a sentence twice", trial)
						}
						shown, share.Demand = append(shown, c.Tokens), share.Demand-1
					}
				}
			}
		}
		if want := mostMet(offered, demand, 0, sentences); len(shown) != want {
			t.Fatalf("trial %d: %v meets %d of %v, and %d can be met", trial, offered, len(shown), demand, want)
		}
	}
}

func TestARequiredComplaintComesFromALaterTier(t *testing.T) {
	tiers := [][]Candidate{{candidate("good sound", 1)}, {candidate("thin tone", -1)}}
	if shares, _ := Distribute([]Aspect{{Demand: 1, Tiers: tiers, ComplaintTiers: 2}}, never); shares[0][0].Demand != 0 || shares[0][1].Demand != 1 {
		t.Errorf("got %+v", shares)
	}
}

func TestPraiseNeverTakesARequiredComplaintsPlace(t *testing.T) {
	const claim = "the clamp holds well enough after two weeks of daily use"
	tiers := [][]Candidate{{candidate(claim, 1), candidate("never "+claim, -1)}}
	shares, _ := Distribute([]Aspect{{Demand: 2, Tiers: tiers, ComplaintTiers: 1}}, never)
	if share := shares[0][0]; share.Demand != 1 || !slices.Equal(share.Allowed, []bool{false, true}) {
		t.Errorf("got %+v", share)
	}
}

func TestTheDemandIsMetAfterTheDeadlineToo(t *testing.T) {
	var tier []Candidate
	for i := range 1000 {
		tier = append(tier, candidate(fmt.Sprint("sentence", i), 1))
	}
	shares, complete := Distribute([]Aspect{{Demand: 400, Tiers: [][]Candidate{tier}}}, time.Time{})
	if share := shares[0][0]; complete || share.Demand != 400 || share.Allowed[900] {
		t.Errorf("complete: %t, with a demand of %d", complete, share.Demand)
	}
}
