package explain

import (
	"context"
	"slices"
	"time"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/explain/substitute"
	"github.com/seer-toolkit/seer/selection"
)

// proposals holds the edits that the paper's substitution tries in each chosen sentence.
type proposals map[*candidate][]substitute.Edit

// proposePaperEdits has the network rank the opinion words for the chosen sentences of
// all drafts at once, where they ask for the paper's substitution.
func (e *Engine) proposePaperEdits(ctx context.Context, drafts []draft) ([]proposals, error) {
	type slot struct {
		*candidate
		proposals proposals
	}
	var slots []slot
	var queries []infer.Query
	all := make([]proposals, len(drafts))
	for i, d := range drafts {
		if d.query.Substitute != Paper {
			continue
		}
		all[i] = proposals{}
		for _, g := range d.selection.groups {
			for _, index := range g.chosen {
				// With no other candidate to represent, no edit can lower the cost.
				if c := &g.pool.candidates[index]; !c.OpinionSpan.Empty() && len(g.chosen) < len(g.pool.candidates) {
					slots, queries = append(slots, slot{c, all[i]}), append(queries, e.slotQuery(c.Text, c.OpinionSpan, c.Aspect, d.query.user, d.query.item))
				}
			}
		}
	}
	tops, err := e.ranker.Top(ctx, queries, substitute.TopWords)
	for i, top := range tops {
		for _, opinion := range top {
			if s := slots[i]; opinion.Word != s.Opinion && e.screen.Check(corpus.Spoken(opinion.Word)) == "" {
				s.proposals[s.candidate] = append(s.proposals[s.candidate], substitute.Verbatim(s.Text, s.OpinionSpan, opinion.Word))
			}
		}
	}
	return all, err
}

// rewordAsPaper is the paper's Algorithm 2. Each chosen sentence in turn takes the proposed edit
// that most lowers the representation cost, if any does and it would repeat no other sentence.
func rewordAsPaper(ctx context.Context, d draft, edits proposals) (reworded, error) {
	r := reworded{sentences: unedited(d)}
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
				edited := own[i].with(&edit, nil)
				if edited.repeats(r.sentences) || d.query.item.hides(edit.Text) {
					continue
				}
				row, err := g.delta.from(ctx, edit.Text)
				if err != nil {
					return r, err
				}
				options, rows = append(options, edited), append(rows, row)
			}
			if best, saved := substitution.Next(rows); best >= 0 {
				own[i], r.saved = options[best], r.saved+saved
			}
		}
	}
	return r, nil
}
