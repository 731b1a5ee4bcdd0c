package seer

import (
	"context"
	"slices"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/explain/substitute"
	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// slot is a chosen sentence, whose opinion may be reworded.
type slot struct {
	*candidate
	plan  *plan
	group *group
	index int // among the group's candidates
	// faithful are the edits that keep its claim, and top the network's best words for it.
	faithful []substitute.Edit
	top      []infer.Opinion
	// edit is the one that was made, if any, and gist is that of its text.
	edit *substitute.Edit
	gist *wording.Gist
}

// slots returns the chosen sentences for which the network is to rank words.
// Under Faithful, it is not asked about one that has no faithful edit anyway.
func (p *plan) slots() (slots []*slot) {
	for _, g := range p.groups {
		for _, s := range g.chosen {
			s.gist = &s.sentence.gist
			// With no other sentence to represent, no edit can lower the cost.
			if p.request.Substitute == Off || s.OpinionSpan.Empty() || len(g.chosen) == len(g.pool.candidates) {
				continue
			}
			if p.request.Substitute != Paper {
				if s.faithful = substitute.Faithful(&s.Mention, s.attested); len(s.faithful) == 0 {
					continue
				}
			}
			slots = append(slots, s)
		}
	}
	return slots
}

// attested reports whether another reviewer of the item used an opinion of the
// slot's aspect, to the same effect.
func (s *slot) attested(opinion string) bool {
	it := s.plan.item
	return slices.ContainsFunc(it.spellings[hierarchy.Key(s.Aspect)], func(aspect string) bool {
		return slices.ContainsFunc(it.stated[aspect], func(m *mention) bool {
			return m.Opinion == opinion && m.Polarity == s.Polarity && !m.Negated && m.Review != s.plan.own
		})
	})
}

// rank gives each slot the network's best words for it and its user.
func (m *Model) rank(ctx context.Context, slots []*slot) error {
	if len(slots) == 0 {
		return nil
	}
	queries := make([]infer.Query, len(slots))
	for i, s := range slots {
		queries[i] = m.query(s.Text, s.OpinionSpan, s.Aspect, s.plan.user, s.plan.item)
	}
	tops, err := m.ranker.Top(ctx, queries, substitute.TopWords)
	for i, top := range tops {
		slots[i].top = top
	}
	return err
}

// edits returns what Algorithm 2 may try, in the network's order.
func (s *slot) edits() (edits []substitute.Edit) {
	for _, opinion := range s.top {
		word := opinion.Word
		if s.plan.model.screen.Check(corpus.Spoken(word)) != "" {
			continue
		}
		if s.plan.request.Substitute == Paper && word != s.Opinion {
			edits = append(edits, substitute.Verbatim(s.Text, s.OpinionSpan, word))
		} else if at := slices.IndexFunc(s.faithful, func(e substitute.Edit) bool { return e.Opinion == word }); at >= 0 {
			edits = append(edits, s.faithful[at])
		}
	}
	return edits
}

// reword runs Algorithm 2 on each group, once the slots have their top words.
func (p *plan) reword(ctx context.Context) error {
	for _, g := range p.groups {
		if !slices.ContainsFunc(g.chosen, func(s *slot) bool { return len(s.top) > 0 }) {
			continue
		}
		chosen, edits := make([]substitute.Chosen, len(g.chosen)), make([][]substitute.Edit, len(g.chosen))
		for i, s := range g.chosen {
			chosen[i], edits[i] = substitute.Chosen{Candidate: s.index, Delta: g.delta.Row(s.index)}, s.edits()
			for _, edit := range edits[i] {
				row, err := g.delta.from(ctx, edit.Text)
				if err != nil {
					return err
				}
				chosen[i].EditDeltas = append(chosen[i].EditDeltas, row)
			}
		}
		gist := func(s, e int) *wording.Gist { return new(wording.GistOf(corpus.Tokens(edits[s][e].Text))) }
		p.solution.Cost.Representation -= substitute.Improve(chosen,
			func(s, e int) bool { return !p.repeats(gist(s, e), g.chosen[s]) },
			func(s, e int) { g.chosen[s].edit, g.chosen[s].gist = &edits[s][e], gist(s, e) })
	}
	return nil
}

// repeats reports whether a chosen sentence other than one is a near-duplicate of gist.
func (p *plan) repeats(gist *wording.Gist, but *slot) bool {
	return slices.ContainsFunc(p.groups, func(g *group) bool {
		return slices.ContainsFunc(g.chosen, func(s *slot) bool { return s != but && s.gist.Repeats(gist) })
	})
}
