package explain

import (
	"context"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/explain/substitute"
	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// shown is a chosen sentence, and the edit that was made to it, if any.
type shown struct {
	*candidate
	// aspect is an index of the request's aspectCandidates.
	aspect int
	// priced is the option that its cost stands for.
	priced     *option
	edit       *substitute.Edit
	attestedBy []*mention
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

// reword is the fifth stage. By default it makes the edits that the costs stage priced,
// unless one would repeat another sentence of the explanation, or bring back a hidden one.
func reword(ctx context.Context, d draft, paperEdits proposals) (reworded, error) {
	if d.query.Substitute == Paper {
		return rewordAsPaper(ctx, d, paperEdits)
	}
	sentences := unedited(d)
	for i, s := range sentences {
		if s.priced.edit == nil || d.query.item.hides(s.priced.edit.Text) {
			continue
		}
		edited := s.with(s.priced.edit, s.priced.attestedBy)
		sameWord := func(other shown) bool { return other.tally == s.tally && other.opinion() == edited.opinion() }
		if !edited.repeats(sentences) && !slices.ContainsFunc(sentences, sameWord) {
			sentences[i] = edited
		}
	}
	return reworded{sentences: sentences}, nil
}

// unedited returns the chosen sentences as they were written, group by group.
func unedited(d draft) (sentences []shown) {
	for _, g := range d.selection.groups {
		for _, index := range g.chosen {
			c := &g.pool.candidates[index]
			sentences = append(sentences, shown{candidate: c, aspect: g.aspect, priced: g.prices[index].option, tokenSet: &c.sentence.tokenSet})
		}
	}
	return sentences
}

// with returns the sentence with an edit.
func (s shown) with(edit *substitute.Edit, attestedBy []*mention) shown {
	s.edit, s.attestedBy, s.tokenSet = edit, attestedBy, new(wording.NewTokenSet(corpus.Tokens(edit.Text)))
	return s
}

func (s shown) opinion() string {
	if s.edit != nil {
		return s.edit.Opinion
	}
	return s.Opinion
}

// repeats reports whether another of the sentences is a near-duplicate of s.
func (s shown) repeats(sentences []shown) bool {
	return slices.ContainsFunc(sentences, func(other shown) bool {
		return other.candidate != s.candidate && other.tokenSet.NearDuplicate(s.tokenSet)
	})
}
