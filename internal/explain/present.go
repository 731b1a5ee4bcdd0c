package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
)

const (
	// suggestedNames is how many near names the notice of an unknown aspect offers.
	suggestedNames = 3
	// maxSuggestingNotices bounds those notices, since each searches every name in the tree.
	maxSuggestingNotices = 5
	// maxAttesting is how many attesting sentences an edit lists.
	maxAttesting = 5
)

// present is the last stage. It writes the Explanation, with each review's sentences together.
func (e *Engine) present(d draft, r reworded) (_ *Explanation, err error) {
	q, solution := d.query, d.selection.solution
	x := &Explanation{
		User: q.User, Item: q.Item, Title: q.item.record.Title, Personal: q.user.params != nil, Understood: slices.Clone(q.user.understood),
		Sentences: make([]Sentence, len(r.sentences)), Aspects: make([]Aspect, len(d.aspects)), Unmet: map[string]int{},
		Cost:    Cost{solution.Cost.Coherence, max(0, solution.Cost.Representation-r.saved), solution.Cost.Sentences},
		Optimal: solution.Optimal, Gap: solution.Gap(),
	}
	if q.user.reviewsUnused {
		x.Notices = append(x.Notices, unusedReviews)
	}
	if !x.Personal {
		x.Notices = append(x.Notices, unknownUser(x.User))
	}
	if r.timedOut {
		x.Notices = append(x.Notices, "the time limit came before every sentence had been reworded")
	}
	met, reviewNumbers := make([]int, len(d.aspects)), map[int]int{}
	for _, s := range r.sentences {
		if s.via != ViaFill {
			met[s.aspect]++
		}
		if reviewNumbers[s.Review] == 0 {
			reviewNumbers[s.Review] = len(reviewNumbers) + 1
		}
	}
	for i, a := range d.aspects {
		x.Aspects[i] = Aspect{Name: a.asked, Demand: a.sentences, Predicted: a.predicted, Positive: a.positive, Negative: a.negative, Withheld: a.withheld}
		if met[i] < a.sentences {
			x.Unmet[a.asked] = a.sentences - met[i]
			if notice, unknown := e.unknownAspect(a.asked, len(x.Notices) < maxSuggestingNotices); unknown {
				x.Notices = append(x.Notices, notice)
			}
		}
	}
	for i, s := range slices.SortedFunc(slices.Values(r.sentences), func(a, b shown) int {
		return cmp.Or(reviewNumbers[a.Review]-reviewNumbers[b.Review], a.sentence.before(b.sentence))
	}) {
		sentence := s.present(q)
		if sentence.Review = reviewNumbers[s.Review]; s.via != ViaFill {
			sentence.Aspect = d.aspects[s.aspect].asked
		}
		if q.Sources {
			if sentence.Source, err = e.source(q.item, s.sentence); err != nil {
				return nil, err
			}
		}
		x.Sentences[i] = sentence
	}
	return x, nil
}

// present returns the sentence's text, with the spans moved to fit its edit.
func (s shown) present(q *query) Sentence {
	text, opinion, aspectSpan, opinionSpan := s.Text, s.Opinion, s.aspectSpan, s.OpinionSpan
	if s.edit != nil {
		text, opinion, opinionSpan = s.edit.Text, s.edit.Opinion, s.edit.Span
		if grown := len(text) - len(s.Text); aspectSpan.Start >= s.OpinionSpan.End {
			aspectSpan = corpus.Span{Start: aspectSpan.Start + grown, End: aspectSpan.End + grown}
		} else if aspectSpan.End > s.OpinionSpan.Start { // the edit took part of it
			aspectSpan = corpus.Span{}
		}
	}
	var attestedBy []string
	confidence := s.confidence()
	for _, m := range s.attestedBy { // the surest first
		if q.byAnother(m) && len(attestedBy) < maxAttesting {
			if attestedBy = append(attestedBy, m.Text); len(attestedBy) == 1 {
				confidence = min(confidence, m.confidence())
			}
		}
	}
	return Sentence{
		Aspect: s.Aspect, Reviewer: q.item.record.Reviews[s.Review].User,
		Confidence: math.Round(1000*confidence) / 1000, Support: q.support(s.mention), AttestedBy: attestedBy,
		Text: text, Original: s.Text, Edited: s.edit != nil, Via: s.via, About: s.Aspect,
		Opinion: opinion, OriginalOpinion: s.Opinion, Sentiment: s.Polarity,
		AspectSpan: [2]int{aspectSpan.Start, aspectSpan.End}, OpinionSpan: [2]int{opinionSpan.Start, opinionSpan.End},
	}
}

// unknownAspect returns a notice if the model has no aspect of some name.
func (e *Engine) unknownAspect(name string, suggest bool) (notice string, unknown bool) {
	if _, known := e.tree.Find(name); known {
		return "", false
	}
	notice = fmt.Sprintf("aspect %q is not in this model", name)
	if !suggest {
		return notice, true
	}
	if near := e.tree.Suggest(name, suggestedNames); len(near) > 0 {
		notice += "; the nearest names: " + strings.Join(near, ", ")
	}
	return notice, true
}
