// Package treebuild learns a hierarchy.Tree from reviews, after Yu, Zha, Wang, Wang
// and Chua, "Domain-Assisted Product Aspect Hierarchy Generation", EMNLP 2011.
package treebuild

import (
	"context"
	"encoding/json"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// Component is a set of components of the method, which an ablation leaves out.
type Component uint16

// The components of the method.
const (
	Evolution Component = 1 << iota
	Discrepancy
	Inconsistency
	ContextFeatures
	CooccurrenceFeatures
	SyntacticFeature
	PatternFeature
	LexicalFeatures
	// GeneralList is the built-in thesaurus.
	GeneralList
	// Names is the placing of a compound under one of its own words.
	Names
	// Shortlist is the rule that the objectives choose only among the nodes that
	// are unusually near an aspect. The paper has none of these last three.
	Shortlist
)

// Options says how Build works. The zero Options are the defaults.
type Options struct {
	hierarchy.Options
	// Encoder, unless nil, finds more synonyms, and guesses the parents that nothing else gives.
	Encoder *NameEncoder
	// Mentions, unless nil, counts each aspect's mentions in the whole of a corpus, of which Build gets a sample.
	Mentions map[string]int
	// Without leaves components of the method out.
	Without Component
	// Progress, if not nil, is told how many aspects have been placed.
	Progress func(done, total int)
}

const root = taxonomy.Root

type placement = taxonomy.Placement

// Build makes the tree of a corpus's aspects. It merges synonyms, fits the
// semantic distance, and inserts the aspects one by one, the most mentioned first.
// Its time and memory are bounded: see maxSentences, maxConcepts and maxEncoded.
func Build(ctx context.Context, train *corpus.Corpus, opts Options) (*hierarchy.Tree, error) {
	list := taxonomy.General()
	if opts.Without&GeneralList != 0 {
		list = &taxonomy.Thesaurus{}
	}
	if opts.Mentions == nil {
		opts.Mentions = countAspects(train)
	}
	text := sampleText(train)
	set, rest := newConceptSet(opts.Mentions, opts.Outline)
	names, err := newNameSpace(ctx, opts.Encoder, set)
	if err != nil {
		return nil, err
	}
	mergeSynonyms(set, text, list, names, newStandardiser(newFeatureSpace(text, set, opts.Without), contextWeights()))
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	sp := newFeatureSpace(text, set, opts.Without)
	addCandidateParents(set, list, newStandardiser(sp, contextWeights()), opts.Without)
	initial := set.initial()
	prior, pairs, err := priorFrom(opts.WordNet, set, sp)
	if err != nil {
		return nil, err
	}
	w, fit, err := tune(ctx, set, sp, prior, opts.Without)
	if err != nil {
		return nil, err
	}
	fit.WordNetPairs = pairs

	in := newInserter(set, newStandardiser(sp, w), fit.Lambda, opts.Without)
	for _, id := range initial {
		in.insert(id)
	}
	in.tree.initial = in.tree.information
	for id := range set.concepts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if in.insert(id); opts.Progress != nil {
			opts.Progress(id+1, len(set.concepts))
		}
	}
	if names, err = newNameSpace(ctx, opts.Encoder, set); err != nil { // merging changed the ids
		return nil, err
	}
	in.guessTopics(names, initial)
	t := set.tree(in.placed)
	t.Fit, err = json.Marshal(fit)
	return t.Extend(rest), err
}
