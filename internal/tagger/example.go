package tagger

import (
	"slices"

	"github.com/seer-toolkit/seer/internal/labels"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
	"github.com/seer-toolkit/seer/nn"
)

// annotation is a sentence with what is known of its mentions.
type annotation struct {
	labels.Sentence
	// partial is set where the sentence may have further mentions. Those in wrong it has not.
	partial bool
	wrong   []labels.Triplet
	// fromRules is set where the triplets are the rules' own, which the network must then not be shown.
	fromRules bool
}

// example is a sentence with its targets. A head whose targets sum to w counts w times.
type example struct {
	*sentence
	fromRules bool
	tags      nn.Matrix
	pairs     []pairTarget
}

type pairTarget struct {
	pair
	target [pairOutputs]float32
}

// unmarkedWeight is how far a word that might be an aspect or an opinion counts as
// neither, where a partial annotation and the rules both pass over it.
const unmarkedWeight = 0.2

// example returns what an annotation of s teaches.
func (s *sentence) example(a annotation) *example {
	e := &example{sentence: s, fromRules: a.fromRules, tags: nn.NewMatrix(len(s.words), 2*tagCount)}
	var marked []pair
	for _, t := range a.Triplets {
		p := s.pairOf(t.Aspect, t.Opinion)
		if p[opinion] = s.withoutNegation(p[opinion]); !p[aspect].empty() && !p[opinion].empty() {
			marked, e.pairs = append(marked, p), append(e.pairs, pairTarget{pair: p})
			target := &e.pairs[len(e.pairs)-1].target
			target[related], target[neutral+t.Polarity] = 1, 1
		}
	}
	for _, t := range a.wrong {
		e.addUnrelated(s.pairOf(t.Aspect, t.Opinion), marked)
	}
	all := slices.Clone(marked)
	for _, p := range s.proposals {
		all = append(all, p.pair)
	}
	possible := marked
	if a.partial {
		possible = all
	}
	for _, p := range all {
		for _, q := range all {
			e.addUnrelated(pair{p[aspect], q[opinion]}, possible)
		}
	}
	if !a.partial {
		e.addDistractors(marked)
	}
	for i := range s.words {
		for _, kind := range []int{aspect, opinion} {
			tag, weight := s.tagOf(i, kind, marked, a.partial)
			e.tags.Row(i)[kind*tagCount+tag] = weight
		}
	}
	return e
}

// addDistractors pairs the marked opinions with all other names, and the marked aspects with all other words that might be opinions.
func (e *example) addDistractors(marked []pair) {
	name := span{}
	for i, w := range e.words {
		if name.end = i + 1; !w.InName {
			name.start = i + 1
		}
		for _, m := range marked {
			if i+1 == len(e.words) || !e.words[i+1].InName {
				e.addUnrelated(pair{name, m[opinion]}, marked)
			}
			if w.Is(lexicon.Opinions) || w.IsAdjective() {
				e.addUnrelated(pair{m[aspect], {i, i + 1}}, marked)
			}
		}
	}
}

// addUnrelated adds p as a pair that is no mention, unless it is much the same as a possible one.
func (e *example) addUnrelated(p pair, possible []pair) {
	if p[aspect].empty() || p[opinion].empty() || p[aspect].overlaps(p[opinion]) || slices.ContainsFunc(possible, p.overlaps) ||
		slices.ContainsFunc(e.pairs, func(t pairTarget) bool { return t.pair == p }) {
		return
	}
	e.pairs = append(e.pairs, pairTarget{p, [pairOutputs]float32{unrelated: 1}})
}

// tagOf returns the tag of word i for one kind of span, and how sure that is.
func (s *sentence) tagOf(i, kind int, marked []pair, partial bool) (tag int, weight float32) {
	if k := slices.IndexFunc(marked, func(p pair) bool { return p[kind].has(i) }); k >= 0 {
		if marked[k][kind].start == i {
			return begins, 1
		}
		return inside, 1
	}
	w := &s.words[i]
	switch {
	case !partial:
	case slices.ContainsFunc(s.proposals, func(p proposal) bool { return p.pair[kind].has(i) }):
		return outside, 0
	case kind == aspect && w.InName, kind == opinion && (w.Is(lexicon.Opinions) || w.IsAdjective() || w.IsVerb()):
		return outside, unmarkedWeight
	}
	return outside, 1
}
