package explain

import (
	"context"
	"slices"
	"time"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/explain/substitute"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/selection"
)

// shown is a chosen sentence, and the edit that was made to it, if any.
type shown struct {
	*candidate
	// aspect is an index of the request's aspectCandidates.
	aspect int
	edit   *substitute.Edit
	// tokenSet is that of the text as it is shown.
	tokenSet *wording.TokenSet
}

// reworded is the result of the fifth stage.
type reworded struct {
	sentences []shown
	// saved is how far the edits lowered the representation cost.
	saved float64
	// timedOut is set if the time limit came before every edit had been tried.
	timedOut bool
}

// proposals holds the edits worth trying for each chosen sentence, the network's favourite first.
type proposals map[*candidate][]substitute.Edit

// proposeEdits is the first half of the fifth stage. It has the network rank the opinion
// words for the chosen sentences of all drafts at once.
func (e *Engine) proposeEdits(ctx context.Context, drafts []draft) ([]proposals, error) {
	type slot struct {
		draft     int
		candidate *candidate
		faithful  []substitute.Edit
	}
	var slots []slot
	var queries []infer.Query
	for i, d := range drafts {
		q := d.query
		for _, g := range d.selection.groups {
			if q.Substitute == Off || len(g.chosen) == len(g.pool.candidates) { // with nothing else to represent, no edit can help
				continue
			}
			for _, index := range g.chosen {
				s := slot{draft: i, candidate: &g.pool.candidates[index]}
				if q.Substitute != Paper {
					s.faithful = substitute.Faithful(&s.candidate.Mention, func(opinion string) bool { return attested(q, s.candidate, opinion) })
				}
				if c := s.candidate; len(s.faithful) > 0 || q.Substitute == Paper && !c.OpinionSpan.Empty() {
					slots, queries = append(slots, s), append(queries, e.slotQuery(c.Text, c.OpinionSpan, c.Aspect, q.user, q.item))
				}
			}
		}
	}
	all := make([]proposals, len(drafts))
	if len(queries) == 0 {
		return all, nil
	}
	tops, err := e.ranker.Top(ctx, queries, substitute.TopWords)
	for i, top := range tops {
		s, c := slots[i], slots[i].candidate
		if all[s.draft] == nil {
			all[s.draft] = proposals{}
		}
		for _, opinion := range top {
			if at := slices.IndexFunc(s.faithful, func(edit substitute.Edit) bool { return edit.Opinion == opinion.Word }); at >= 0 {
				all[s.draft][c] = append(all[s.draft][c], s.faithful[at])
			} else if s.faithful == nil && opinion.Word != c.Opinion {
				all[s.draft][c] = append(all[s.draft][c], substitute.Verbatim(c.Text, c.OpinionSpan, opinion.Word))
			}
		}
		all[s.draft][c] = slices.DeleteFunc(all[s.draft][c], func(edit substitute.Edit) bool { return e.screen.Check(corpus.Spoken(edit.Opinion)) != "" })
	}
	return all, err
}

// attested reports whether another reviewer of the item used an opinion of a
// candidate's aspect, with the same polarity.
func attested(q *query, c *candidate, opinion string) bool {
	return slices.ContainsFunc(q.item.spellings[hierarchy.Key(c.Aspect)], func(aspect string) bool {
		return slices.ContainsFunc(q.item.stated[aspect], func(m *mention) bool {
			return m.Opinion == opinion && m.Polarity == c.Polarity && !m.Negated && m.Review != q.ownReview
		})
	})
}

// reword is the second half of the fifth stage, the paper's Algorithm 2. Each chosen
// sentence in turn takes the proposed edit that most lowers the representation cost, if
// any does and it would not become a near-duplicate of another.
func reword(ctx context.Context, d draft, edits proposals) (r reworded, err error) {
	for _, g := range d.selection.groups {
		for _, index := range g.chosen {
			c := &g.pool.candidates[index]
			r.sentences = append(r.sentences, shown{candidate: c, aspect: g.aspect, tokenSet: &c.sentence.tokenSet})
		}
	}
	deadline, rest := time.Now().Add(d.timeLeft), r.sentences
	for _, g := range d.selection.groups {
		own := rest[:len(g.chosen)]
		if rest = rest[len(own):]; !slices.ContainsFunc(own, func(s shown) bool { return len(edits[s.candidate]) > 0 }) {
			continue
		}
		substitution := selection.NewSubstitution(g.delta.Distances, g.chosen, deadline)
		for i := range own {
			if r.timedOut = time.Now().After(deadline); r.timedOut {
				return r, nil
			}
			var options []shown
			var rows [][]float64
			for _, edit := range edits[own[i].candidate] {
				option := shown{own[i].candidate, g.aspect, &edit, new(wording.NewTokenSet(corpus.Tokens(edit.Text)))}
				if slices.ContainsFunc(r.sentences, func(s shown) bool {
					return s.candidate != option.candidate && s.tokenSet.NearDuplicate(option.tokenSet)
				}) {
					continue
				}
				row, err := g.delta.from(ctx, edit.Text)
				if err != nil {
					return r, err
				}
				options, rows = append(options, option), append(rows, row)
			}
			if best, saved := substitution.Next(rows); best >= 0 {
				own[i], r.saved = options[best], r.saved+saved
			}
		}
	}
	return r, nil
}
