package eval

import (
	"context"
	"fmt"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
)

// TrueParent is an aspect, and the name of the outline's node that it belongs under.
type TrueParent struct{ Aspect, Parent string }

// ReadParents reads a table with the columns aspect and parent. Each parent must be in outline.
func ReadParents(path string, outline *hierarchy.Tree) (parents []TrueParent, err error) {
	err = table.Read(path, table.Options{}, []table.Column{{Name: "aspect"}, {Name: "parent"}}, func(row *table.Row) error {
		id, ok := outline.Find(row.Text(1))
		if !ok || row.Text(0) == "" {
			return fmt.Errorf("aspect %q with parent %q: a row needs an aspect, and a parent that is in the outline", row.Text(0), row.Text(1))
		}
		parents = append(parents, TrueParent{corpus.Name(row.Text(0)), outline.Node(id).Name})
		return nil
	})
	if err == nil && len(parents) == 0 {
		err = fmt.Errorf("%s has no aspects", table.Name(path))
	}
	return parents, err
}

// HierarchyScores measures where a tree files aspects. An aspect's answer is the
// nearest node of the outline at or above its own.
type HierarchyScores struct {
	LabelScores
	Aspects int `json:"aspects"`
	// DirectAccuracy counts an aspect as wrong if a node lies between it and its answer.
	DirectAccuracy float64 `json:"direct_accuracy"`
	// SureShare of the aspects are surely under a node of the outline other than
	// the root, so that explanations would use them. SurePrecision of those are right.
	SureShare     float64       `json:"sure_share"`
	SurePrecision float64       `json:"sure_precision"`
	Fit           hierarchy.Fit `json:"fit"`
	Baselines     []LabelMethod `json:"baselines"`
	Ablations     []LabelMethod `json:"ablations"`
}

// hierarchyAblations are the parts that Hierarchy leaves out in turn.
var hierarchyAblations = [...]struct {
	name    string
	without hierarchy.Part
}{
	{"no evolution", hierarchy.Evolution},
	{"no discrepancy", hierarchy.Discrepancy},
	{"no inconsistency", hierarchy.Inconsistency},
	{"no context features", hierarchy.ContextFeatures},
	{"no co-occurrence features", hierarchy.CooccurrenceFeatures},
	{"no syntactic feature", hierarchy.SyntacticFeature},
	{"no pattern feature", hierarchy.PatternFeature},
	{"no lexical features", hierarchy.LexicalFeatures},
	{"no word list", hierarchy.GeneralList},
	{"no filing by name", hierarchy.Names},
	{"no shortlist", hierarchy.Shortlist},
	{"no word list or filing by name", hierarchy.GeneralList | hierarchy.Names},
	{"the paper's parts alone", hierarchy.GeneralList | hierarchy.Names | hierarchy.Shortlist},
}

// Hierarchy builds a tree from opts.Outline and the sentences and aspect terms of
// quads, and scores it, its ablations and the paper's baselines against parents.
// opts.Progress counts the trees.
func Hierarchy(ctx context.Context, quads []Quad, parents []TrueParent, opts hierarchy.Options) (*HierarchyScores, error) {
	text, outline, progress := termsOf(quads), opts.Outline, opts.Progress
	opts.Progress = nil
	tree, err := hierarchy.Build(ctx, text, opts)
	if err != nil {
		return nil, err
	}
	scores := scoreTree(tree, outline, parents)
	scores.Fit = tree.Fit()

	type trial struct {
		into *[]LabelMethod
		name string
		tree func() (*hierarchy.Tree, error)
	}
	ablation := func(name string, opts hierarchy.Options) trial {
		return trial{&scores.Ablations, name, func() (*hierarchy.Tree, error) { return hierarchy.Build(ctx, text, opts) }}
	}
	trials := []trial{
		{&scores.Baselines, "patterns", func() (*hierarchy.Tree, error) { return hierarchy.ByPatterns(ctx, text, outline) }},
		{&scores.Baselines, "clustering", func() (*hierarchy.Tree, error) { return hierarchy.ByClusters(ctx, text, outline) }},
		ablation("no initial hierarchy", hierarchy.Options{WordNet: opts.WordNet}),
	}
	if opts.WordNet != "" {
		trials = append(trials, ablation("no WordNet", hierarchy.Options{Outline: outline}))
	}
	for _, a := range hierarchyAblations {
		trials = append(trials, ablation(a.name, hierarchy.Options{Outline: outline, WordNet: opts.WordNet, Without: a.without}))
	}
	scores.Baselines = []LabelMethod{{"always the root", scoreRoot(outline, parents)}}
	for i, trial := range trials {
		if tree, err = trial.tree(); err != nil {
			return nil, err
		}
		*trial.into = append(*trial.into, LabelMethod{trial.name, scoreTree(tree, outline, parents).LabelScores})
		if progress != nil {
			progress(i+1, len(trials))
		}
	}
	return scores, nil
}

// termsOf returns all that a hierarchy may see of quads: sentences and aspect terms.
func termsOf(quads []Quad) *corpus.Corpus {
	c := &corpus.Corpus{Reviews: make([]corpus.Review, quads[len(quads)-1].Review+1)}
	for _, q := range quads {
		m := corpus.Mention{Review: q.Review, Text: q.Text, Aspect: q.Aspect, AspectSpan: q.AspectSpan}
		if m.Aspect == "" {
			c.Unattached = append(c.Unattached, m)
		} else {
			c.Mentions = append(c.Mentions, m)
		}
	}
	return c
}

func scoreRoot(outline *hierarchy.Tree, parents []TrueParent) LabelScores {
	var truths, guesses []string
	for _, p := range parents {
		truths, guesses = append(truths, p.Parent), append(guesses, outline.Node(hierarchy.Root).Name)
	}
	return scoreLabels(truths, guesses)
}

func scoreTree(tree, outline *hierarchy.Tree, parents []TrueParent) *HierarchyScores {
	var aspects, truths, guesses []string
	for _, p := range parents {
		aspects = append(aspects, p.Aspect)
	}
	tree = tree.Extend(aspects)
	answers := map[int]string{hierarchy.Root: outline.Node(hierarchy.Root).Name}
	for i := 1; i < outline.Len(); i++ {
		if id, ok := tree.Find(outline.Node(i).Name); ok && id != hierarchy.Root {
			answers[id] = outline.Node(i).Name
		}
	}
	var direct, sure, sureRight float64
	for _, p := range parents {
		id, _ := tree.Find(p.Aspect)
		steps := 0
		for ; answers[id] == ""; steps++ {
			id = tree.Node(id).Parent
		}
		truths, guesses = append(truths, p.Parent), append(guesses, answers[id])
		right := answers[id] == p.Parent
		if right && steps <= 1 {
			direct++
		}
		if id != hierarchy.Root && tree.Related(p.Aspect, answers[id]) {
			if sure++; right {
				sureRight++
			}
		}
	}
	n := float64(len(parents))
	return &HierarchyScores{
		LabelScores: scoreLabels(truths, guesses), Aspects: len(parents),
		DirectAccuracy: direct / n, SureShare: sure / n, SurePrecision: sureRight / max(sure, 1),
	}
}
