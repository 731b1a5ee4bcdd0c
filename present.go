package seer

import (
	"cmp"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
)

// maxSuggested is how many notices may come with suggestions, each of which takes
// a search through every name in the tree.
const maxSuggested = 5

// present turns a finished plan into its explanation.
func (p *plan) present() (*Explanation, error) {
	cost := p.solution.Cost
	e := &Explanation{
		User: p.request.User, Item: p.request.Item, Personal: p.user.params != nil,
		Sentences: []Sentence{}, Aspects: make([]Aspect, len(p.wants)), Unmet: map[string]int{},
		Cost:    Cost{cost.Coherence, max(0, cost.Representation), cost.Sentences},
		Optimal: p.solution.Optimal, Gap: p.solution.Gap(),
	}
	if p.user.unheard {
		e.Notices = append(e.Notices, unheardReviews)
	}
	if !e.Personal {
		e.Notices = append(e.Notices, unknownUser(e.User))
	}
	var chosen []*slot
	met, numbers := map[*want]int{}, map[int]int{}
	for _, g := range p.groups {
		chosen, met[g.want] = append(chosen, g.chosen...), met[g.want]+len(g.chosen)
	}
	for i, w := range p.wants {
		if e.Aspects[i] = w.Aspect; met[w] < w.Demand {
			e.Unmet[w.Name] = w.Demand - met[w]
			if notice, unknown := p.model.unknownAspect(w.Name, len(e.Notices) < maxSuggested); unknown {
				e.Notices = append(e.Notices, notice)
			}
		}
	}
	for _, s := range chosen {
		if numbers[s.Review] == 0 {
			numbers[s.Review] = len(numbers) + 1
		}
	}
	slices.SortFunc(chosen, func(a, b *slot) int {
		return cmp.Or(numbers[a.Review]-numbers[b.Review], a.sentence.before(b.sentence))
	})
	for _, s := range chosen {
		sentence := s.present()
		sentence.Review = numbers[s.Review]
		if p.request.Sources {
			var err error
			if sentence.Source, err = p.source(s.sentence); err != nil {
				return nil, err
			}
		}
		e.Sentences = append(e.Sentences, sentence)
	}
	return e, nil
}

func (s *slot) present() Sentence {
	text, opinion, aspectSpan, opinionSpan := s.Text, s.Opinion, s.aspectSpan, s.OpinionSpan
	if s.edit != nil {
		text, opinion, opinionSpan = s.edit.Text, s.edit.Opinion, s.edit.Span
		if grown := len(text) - len(s.Text); aspectSpan.Start >= s.OpinionSpan.End {
			aspectSpan = corpus.Span{Start: aspectSpan.Start + grown, End: aspectSpan.End + grown}
		} else if aspectSpan.End > s.OpinionSpan.Start { // the edit took part of it
			aspectSpan = corpus.Span{}
		}
	}
	return Sentence{
		Text: text, Original: s.Text, Edited: s.edit != nil,
		Aspect: s.group.want.Name, Via: s.via, About: s.Aspect,
		Opinion: opinion, OriginalOpinion: s.Opinion, Sentiment: s.Polarity,
		AspectSpan: [2]int{aspectSpan.Start, aspectSpan.End}, OpinionSpan: [2]int{opinionSpan.Start, opinionSpan.End},
		Reviewer: s.plan.item.record.Reviews[s.Review].User,
	}
}
