package hierarchy

import (
	"context"

	"github.com/seer-toolkit/seer/corpus"
)

// Part is a set of parts of the method, which an ablation leaves out.
type Part uint16

// The parts of the method.
const (
	Evolution Part = 1 << iota
	Discrepancy
	Inconsistency
	ContextFeatures
	CooccurrenceFeatures
	SyntacticFeature
	PatternFeature
	LexicalFeatures
	// GeneralList is the built-in list of synonyms and children.
	GeneralList
	// Names is the filing of a compound under a name that it holds.
	Names
	// Shortlist is the rule that the objectives choose only among the nodes that
	// stand out as near an aspect. The paper has none of these last three.
	Shortlist
)

// Options says how Build works. The zero Options are the defaults.
type Options struct {
	// Outline is the initial hierarchy, from ReadOutline or ReadPage. Its nodes keep
	// their places. Without one, the tree starts from the most mentioned aspects.
	Outline *Tree
	// WordNet is the folder of WordNet's index.noun and data.noun, from which to
	// learn the prior of the distance's weights. Without it they are drawn to being equal.
	WordNet string
	// Without leaves parts of the method out.
	Without Part
	// Progress, if not nil, is told how many aspects have been placed.
	Progress func(done, total int)
}

// defaultRoot names the root where no outline does.
const defaultRoot = "product"

func (o Options) outline() *Tree {
	if o.Outline == nil {
		return newTree([]Node{{Name: defaultRoot}})
	}
	return o.Outline
}

// Build makes the tree of a corpus's aspects. It merges synonyms, fits the
// semantic distance, and inserts the aspects one by one, the most mentioned first.
// Its time and memory are bounded: see maxSentences and maxConcepts.
func Build(ctx context.Context, train *corpus.Corpus, opts Options) (*Tree, error) {
	list := general()
	if opts.Without&GeneralList != 0 {
		list = &wordList{}
	}
	text := sampleOf(train)
	d, rest := newDraft(train, opts.outline())
	mergeSynonyms(d, text, list, newGauge(newSpace(text, d, opts.Without), contextWeights()))
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	sp := newSpace(text, d, opts.Without)
	fileClaims(d, list, newGauge(sp, contextWeights()), opts.Without)
	initial := d.initial()
	prior, pairs, err := priorFrom(opts.WordNet, d, sp)
	if err != nil {
		return nil, err
	}
	w, fit, err := tune(ctx, d, sp, prior, opts.Without)
	if err != nil {
		return nil, err
	}
	fit.WordNetPairs = pairs

	in := newInserter(d, newGauge(sp, w), fit.Lambda, opts.Without)
	for _, id := range initial {
		in.insert(id)
	}
	in.growth.initial = in.growth.information
	for id := range d.concepts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if in.insert(id); opts.Progress != nil {
			opts.Progress(id+1, len(d.concepts))
		}
	}
	t := d.tree(in.placed)
	t.fit = fit
	return t.Extend(rest), nil
}
