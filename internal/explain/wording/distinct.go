package wording

import (
	"cmp"
	"context"
	"slices"
)

// Offer is a sentence that could meet an aspect's demand.
type Offer struct {
	Gist *Gist
	// Cost orders the offers of one tier, the cheapest first.
	Cost float64
	// Vital marks the offers of which the aspect must show one, in whatever tier.
	// If it cannot, it shows no Contrary one either.
	Vital, Contrary bool
	// Withheld offers are never opened.
	Withheld bool
	// Open is set by Settle on the offers that a solver may choose.
	Open bool
	// rival is the seated offer that it was last seen to repeat.
	rival *Offer
}

// Tier is the offers that came to an aspect in one way.
type Tier struct {
	Offers []Offer
	// Demand is set by Settle: how many of the open offers to choose.
	Demand int
	order  []int // of the offers, by cost
}

// Need is an aspect's demand. Tiers returns its offers of one rank, from 0, the
// same each time. It is asked for a rank only if those before it fall short.
type Need struct {
	Demand int
	Tiers  func(rank int) *Tier
	// VitalRanks is how many of the first ranks may hold vital offers.
	VitalRanks int
}

// Settle shares sentences out between aspects before any is chosen, so that
// whichever open offers a solver then takes, no two repeat each other.
//
// It first seats one offer for each unit of demand, a rank at a time, moving
// others out of the way along augmenting paths (Kuhn's matching). That meets as
// much demand as can be met where repeats are exact; for near-duplicates, which
// are not transitive, it is a heuristic. Then it opens every other offer that
// repeats no open one, the cheapest first. That takes time in the square of their
// number, so it stops when ctx ends. Settle reports whether it got through them all.
func Settle(ctx context.Context, needs []Need, ranks int) (whole bool) {
	s := settlement{needs: needs}
	seated := make([]int, len(needs))
	unopposed := make([]bool, len(needs))
	for i, need := range needs {
		if need.VitalRanks > 0 && s.add(seat{need: i, vital: true}) {
			seated[i]++
		} else {
			unopposed[i] = need.VitalRanks > 0
		}
	}
	for s.ranks = 1; s.ranks <= ranks; s.ranks++ {
		for i, need := range needs {
			for seated[i] < need.Demand && s.add(seat{need: i, unopposed: unopposed[i]}) {
				seated[i]++
			}
		}
	}
	return s.openTheRest(ctx)
}

// turnsPerLook is how many offers of a tier are opened between looks at the time.
const turnsPerLook = 256

// seat is one unit of demand, and the offer that holds it.
type seat struct {
	need  int
	vital bool
	// unopposed is set where the need's vital offers all went to other needs.
	unopposed bool
	moved     bool // in the current search for a path
	tier      *Tier
	offer     *Offer
}

func (s *seat) takes(offer *Offer) bool {
	return !offer.Withheld && (offer.Vital || !s.vital) && (!offer.Contrary || !s.unopposed)
}

type settlement struct {
	needs []Need
	ranks int // how many are in play
	seats []seat
}

func (s *settlement) add(empty seat) bool {
	for i := range s.seats {
		s.seats[i].moved = false
	}
	s.seats = append(s.seats, empty)
	if s.fill(len(s.seats) - 1) {
		return true
	}
	s.seats = s.seats[:len(s.seats)-1]
	return false
}

// fill finds an offer for an empty seat: a free one, or else one whose only
// rival's seat can be filled anew.
func (s *settlement) fill(at int) bool {
	s.seats[at].moved = true
	need, ranks := s.needs[s.seats[at].need], s.ranks
	if s.seats[at].vital {
		ranks = need.VitalRanks
	}
	for _, displace := range []bool{false, true} {
		for rank := range ranks {
			tier := need.Tiers(rank)
			for _, i := range tier.byCost() {
				offer := &tier.Offers[i]
				if !offer.Open && s.seats[at].takes(offer) && s.try(at, tier, offer, displace) {
					return true
				}
			}
		}
	}
	return false
}

func (s *settlement) try(at int, tier *Tier, offer *Offer, displace bool) bool {
	if !displace && offer.rival != nil && offer.rival.Open {
		return false
	}
	rival := -1
	for i, other := range s.seats {
		if other.offer != nil && other.offer.Gist.Repeats(offer.Gist) {
			offer.rival = other.offer
			if !displace || rival >= 0 || other.moved || other.need == s.seats[at].need {
				return false
			}
			rival = i
		}
	}
	s.put(at, tier, offer)
	if rival < 0 {
		return true
	}
	was := s.seats[rival]
	s.put(rival, nil, nil)
	if s.fill(rival) {
		return true
	}
	s.put(at, nil, nil)
	s.put(rival, was.tier, was.offer)
	return false
}

// put gives a seat to an offer, or empties it.
func (s *settlement) put(at int, tier *Tier, offer *Offer) {
	seat := &s.seats[at]
	if seat.offer != nil {
		seat.offer.Open = false
		seat.tier.Demand--
	}
	if seat.tier, seat.offer = tier, offer; offer != nil {
		offer.Open = true
		tier.Demand++
	}
}

func (s *settlement) openTheRest(ctx context.Context) (whole bool) {
	var tiers []*Tier
	var open [][]Gist // of each tier
	var rules []seat  // for each tier, a seat that takes what any of its own may
	longest := 0
	for _, seat := range s.seats {
		t := slices.Index(tiers, seat.tier)
		if t < 0 {
			t, tiers, open = len(tiers), append(tiers, seat.tier), append(open, make([]Gist, 0, len(seat.tier.Offers)))
			seat.vital = seat.vital && seat.tier.Demand == 1
			rules = append(rules, seat)
		}
		open[t], longest = append(open[t], *seat.offer.Gist), max(longest, len(seat.tier.Offers))
	}
	repeats := func(gist *Gist, own int) bool {
		for t, gists := range open {
			if t == own && tiers[t].Demand == 1 {
				continue // only one of them will be shown
			}
			for i := range gists {
				if gists[i].Repeats(gist) {
					return true
				}
			}
		}
		return false
	}
	for turn := range longest {
		if (turn+1)%turnsPerLook == 0 && ctx.Err() != nil {
			return false
		}
		for t, tier := range tiers {
			if turn >= len(tier.Offers) {
				continue
			}
			if offer := &tier.Offers[tier.order[turn]]; !offer.Open && rules[t].takes(offer) && !repeats(offer.Gist, t) {
				offer.Open, open[t] = true, append(open[t], *offer.Gist)
			}
		}
	}
	return true
}

func (t *Tier) byCost() []int {
	if t.order == nil {
		t.order = make([]int, len(t.Offers))
		for i := range t.order {
			t.order[i] = i
		}
		slices.SortFunc(t.order, func(a, b int) int { return cmp.Or(cmp.Compare(t.Offers[a].Cost, t.Offers[b].Cost), a-b) })
	}
	return t.order
}
