package extractor

import (
	"maps"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/labels"
	"github.com/seer-toolkit/seer/internal/text/english"
)

// labelledShare is the share of its uses in labelled sentences in which a name must be marked, to be an aspect whatever the counts say.
const labelledShare = 0.2

// withLabelledAspects returns l with the user's labelled aspects as aspects, however rare, and not as names of products.
func (l Learnt) withLabelledAspects(sentences []labels.Sentence) Learnt {
	var marked, uses Counter[string]
	for _, s := range sentences {
		for _, word := range corpus.Tokens(s.Text) {
			uses.add(english.Singular(word), 1)
		}
		seen := map[corpus.Span]bool{}
		for _, t := range s.Triplets {
			if !seen[t.Aspect] {
				marked.add(english.Singular(strings.Join(corpus.Tokens(s.Text[t.Aspect.Start:t.Aspect.End]), "_")), 1)
			}
			seen[t.Aspect] = true
		}
	}
	maps.DeleteFunc(marked, func(name string, n int) bool { return float64(n) < labelledShare*float64(uses[name]) })
	l.Products = slices.DeleteFunc(slices.Clone(l.Products), func(name string) bool { return marked[name] > 0 })
	l.Kinds = maps.Clone(l.Kinds)
	maps.DeleteFunc(l.Kinds, func(name string, _ Kind) bool { return marked[name] > 0 })
	if len(l.Aspects) > 0 {
		l.Aspects = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(l.Aspects), maps.Keys(marked)))))
	}
	return l
}
