// Package match shares candidate sentences out among aspects before any is chosen, so
// that whichever allowed candidates a solver then takes, no two are near-duplicates.
package match

import (
	"cmp"
	"slices"
	"time"

	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// Candidate is a sentence that could meet an aspect's demand.
type Candidate struct {
	Tokens *wording.TokenSet
	// Cost orders the candidates of one tier, the cheapest first.
	Cost     float64
	Polarity int8
	// Withheld candidates are never allowed.
	Withheld bool
}

// Aspect is a demand and its candidates. A tier is used only as far as those before it fall short.
type Aspect struct {
	Demand int
	Tiers  [][]Candidate
	// ComplaintTiers, unless 0, makes the aspect show a complaint from one of that many
	// first tiers. If it cannot, it shows no praise either.
	ComplaintTiers int
}

// Share says how many sentences to choose from one tier, and which may be chosen.
type Share struct {
	Demand  int
	Allowed []bool
}

// Distribute returns a Share for each tier of each aspect.
//
// Each unit of demand is a slot. It first matches slots to candidates, a tier at a time,
// by Kuhn's augmenting paths. That meets as much demand as can be met where duplicates
// are exact; for near-duplicates, which are not transitive, it is a heuristic. Then it
// allows every other candidate that is no near-duplicate of an allowed one, the cheapest
// first. After the deadline it only gives free candidates to empty slots, and the result
// is not complete.
func Distribute(aspects []Aspect, deadline time.Time) (shares [][]Share, complete bool) {
	m := matching{tiers: make([][]tier, len(aspects)), deadline: deadline}
	shares, depth := make([][]Share, len(aspects)), 0
	for i, a := range aspects {
		shares[i], m.tiers[i], depth = make([]Share, len(a.Tiers)), make([]tier, len(a.Tiers)), max(depth, len(a.Tiers))
		for t, candidates := range a.Tiers {
			m.tiers[i][t] = tier{candidates: candidates, Share: &shares[i][t]}
		}
	}
	filled, rules := make([]int, len(aspects)), make([]rule, len(aspects))
	for i, a := range aspects {
		if a.ComplaintTiers > 0 && m.addSlot(slot{aspect: i, rule: onlyComplaints, depth: a.ComplaintTiers}) {
			filled[i]++
		} else if a.ComplaintTiers > 0 {
			rules[i] = noPraise
		}
	}
	for m.depth = 1; m.depth <= depth; m.depth++ {
		for i, a := range aspects {
			for filled[i] < a.Demand && m.addSlot(slot{aspect: i, rule: rules[i]}) {
				filled[i]++
			}
		}
	}
	m.allowTheRest()
	return shares, !m.timedOut
}

// rule says which candidates a slot accepts.
type rule uint8

const (
	anyPolarity rule = iota
	onlyComplaints
	noPraise
)

func (r rule) accepts(c *Candidate) bool {
	return !c.Withheld && (r != onlyComplaints || c.Polarity < 0) && (r != noPraise || c.Polarity <= 0)
}

// tier is the state of one tier's candidates. Those that are matched are Allowed.
type tier struct {
	*Share
	candidates []Candidate
	order      []int // of the candidates, by cost
	// A search for a free candidate can skip order[:free], as long as freeAt equals the matching's moves.
	free, freeAt int
}

func (t *tier) byCost() []int {
	if t.order == nil {
		t.order, t.Allowed = make([]int, len(t.candidates)), make([]bool, len(t.candidates))
		for i := range t.order {
			t.order[i] = i
		}
		slices.SortFunc(t.order, func(a, b int) int { return cmp.Or(cmp.Compare(t.candidates[a].Cost, t.candidates[b].Cost), a-b) })
	}
	return t.order
}

// slot is one unit of demand, and the candidate that it is matched to.
type slot struct {
	aspect int
	rule   rule
	// depth, unless 0, is how many tiers it may use, in place of the matching's.
	depth int
	// visited is set if the current search for an augmenting path has been here.
	visited   bool
	tier      *tier // nil while it is empty
	candidate int
}

func (s *slot) tokens() *wording.TokenSet { return s.tier.candidates[s.candidate].Tokens }

type matching struct {
	tiers [][]tier // by aspect
	depth int      // how many tiers of each aspect are in use
	slots []slot
	// moves counts the times that a slot has given up its candidate.
	moves    int
	deadline time.Time
	steps    int
	timedOut bool
}

// outOfTime reads the clock on one call in 256.
func (m *matching) outOfTime() bool {
	if m.steps++; m.steps%256 == 0 && time.Now().After(m.deadline) {
		m.timedOut = true
	}
	return m.timedOut
}

// addSlot keeps a new slot only if it can be matched.
func (m *matching) addSlot(empty slot) bool {
	for i := range m.slots {
		m.slots[i].visited = false
	}
	m.slots = append(m.slots, empty)
	if m.fill(len(m.slots) - 1) {
		return true
	}
	m.slots = m.slots[:len(m.slots)-1]
	return false
}

// fill matches an empty slot to its cheapest free candidate. Failing that, it takes one
// that conflicts with a single slot of another aspect, if that slot can be filled anew.
func (m *matching) fill(at int) bool {
	s := &m.slots[at]
	s.visited = true
	tiers := m.tiers[s.aspect][:min(cmp.Or(s.depth, m.depth), len(m.tiers[s.aspect]))]
	for t := range tiers {
		if i, ok := m.cheapestFree(&tiers[t], s.rule); ok {
			m.assign(s, &tiers[t], i)
			return true
		}
	}
	for t := range tiers {
		for _, i := range tiers[t].order {
			if m.outOfTime() {
				return false
			}
			if !tiers[t].Allowed[i] && s.rule.accepts(&tiers[t].candidates[i]) && m.displace(s, &tiers[t], i) {
				return true
			}
		}
	}
	return false
}

// cheapestFree finds a candidate that is no near-duplicate of any matched one.
func (m *matching) cheapestFree(t *tier, r rule) (candidate int, ok bool) {
	order, from := t.byCost(), 0
	if r != onlyComplaints && t.freeAt == m.moves { // an aspect's other slots all have one rule
		from = t.free
	}
	for ; from < len(order); from++ {
		if c := &t.candidates[order[from]]; r.accepts(c) && m.conflict(c.Tokens, 0) < 0 {
			candidate, ok = order[from], true
			break
		}
	}
	if r != onlyComplaints {
		t.free, t.freeAt = from, m.moves
	}
	return candidate, ok
}

// conflict returns the first slot, from some index on, whose candidate is a near-duplicate of tokens, or -1.
func (m *matching) conflict(tokens *wording.TokenSet, from int) int {
	for i := from; i < len(m.slots); i++ {
		if m.slots[i].tier != nil && m.slots[i].tokens().NearDuplicate(tokens) {
			return i
		}
	}
	return -1
}

// displace is one step of an augmenting path. It changes nothing if it fails.
func (m *matching) displace(s *slot, t *tier, candidate int) bool {
	tokens := t.candidates[candidate].Tokens
	at := m.conflict(tokens, 0)
	if at < 0 || m.slots[at].visited || m.slots[at].aspect == s.aspect || m.conflict(tokens, at+1) >= 0 {
		return false
	}
	rival, was := &m.slots[at], m.slots[at]
	m.assign(rival, nil, 0)
	if m.assign(s, t, candidate); m.fill(at) {
		return true
	}
	m.assign(s, nil, 0)
	m.assign(rival, was.tier, was.candidate)
	return false
}

// assign matches a slot to a candidate, or empties it if t is nil.
func (m *matching) assign(s *slot, t *tier, candidate int) {
	if s.tier != nil {
		s.tier.Allowed[s.candidate] = false
		s.tier.Demand--
		m.moves++
	}
	if s.tier, s.candidate = t, candidate; t != nil {
		t.Allowed[candidate] = true
		t.Demand++
	}
}

// allowTheRest widens each matched tier's choice. The tiers take turns, so that none gets
// every sentence that they share. Its time grows with the square of the candidates.
func (m *matching) allowTheRest() {
	type matched struct {
		*tier
		rule    rule
		allowed []wording.TokenSet
	}
	var tiers []matched
	longest := 0
	for _, s := range m.slots {
		t := slices.IndexFunc(tiers, func(other matched) bool { return other.tier == s.tier })
		if t < 0 {
			if s.rule == onlyComplaints && s.tier.Demand > 1 { // the costs see to it that one is a complaint
				s.rule = anyPolarity
			}
			t, tiers = len(tiers), append(tiers, matched{s.tier, s.rule, make([]wording.TokenSet, 0, len(s.tier.order))})
		}
		tiers[t].allowed, longest = append(tiers[t].allowed, *s.tokens()), max(longest, len(s.tier.order))
	}
	conflicts := func(tokens *wording.TokenSet, own int) bool {
		for t := range tiers {
			if t == own && tiers[t].Demand == 1 {
				continue // only one of them will be shown
			}
			for i := range tiers[t].allowed {
				if tiers[t].allowed[i].NearDuplicate(tokens) {
					return true
				}
			}
		}
		return false
	}
	for turn := range longest {
		for own := range tiers {
			if t := &tiers[own]; turn < len(t.order) {
				if m.outOfTime() {
					return
				}
				i := t.order[turn]
				if c := &t.candidates[i]; !t.Allowed[i] && t.rule.accepts(c) && !conflicts(c.Tokens, own) {
					t.Allowed[i], t.allowed = true, append(t.allowed, *c.Tokens)
				}
			}
		}
	}
}
