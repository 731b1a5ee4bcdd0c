package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
	"github.com/seer-toolkit/seer/internal/treebuild"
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
		parents = append(parents, TrueParent{corpus.Name(row.Text(0)), outline.Nodes()[id].Name})
		return nil
	})
	if err == nil && len(parents) == 0 {
		err = fmt.Errorf("%s has no aspects", table.Name(path))
	}
	return parents, err
}

// HierarchyScores measures where a tree places aspects. An aspect's answer is the
// nearest node of the outline at or above its own.
type HierarchyScores struct {
	LabelScores
	Aspects int `json:"aspects"`
	// DirectAccuracy counts an aspect as wrong if a node lies between it and its answer.
	DirectAccuracy float64 `json:"direct_accuracy"`
	// SureShare of the aspects are surely under a node of the outline other than
	// the root, so that explanations would use them. SurePrecision of those are right.
	SureShare     float64         `json:"sure_share"`
	SurePrecision float64         `json:"sure_precision"`
	Fit           json.RawMessage `json:"fit"`
	Baselines     []LabelMethod   `json:"baselines"`
	Ablations     []LabelMethod   `json:"ablations"`
}

// hierarchyAblations are the components that Hierarchy leaves out in turn.
var hierarchyAblations = [...]struct {
	name    string
	without treebuild.Component
}{
	{"no evolution", treebuild.Evolution},
	{"no discrepancy", treebuild.Discrepancy},
	{"no inconsistency", treebuild.Inconsistency},
	{"no context features", treebuild.ContextFeatures},
	{"no co-occurrence features", treebuild.CooccurrenceFeatures},
	{"no syntactic feature", treebuild.SyntacticFeature},
	{"no pattern feature", treebuild.PatternFeature},
	{"no lexical features", treebuild.LexicalFeatures},
	{"no word list", treebuild.GeneralList},
	{"no filing by name", treebuild.Names},
	{"no shortlist", treebuild.Shortlist},
	{"no word list or filing by name", treebuild.GeneralList | treebuild.Names},
}

// Hierarchy builds a tree from opts.Outline and the sentences and aspect terms of
// quads, and scores it, its ablations and the paper's baselines against parents.
// progress, if not nil, counts the trees.
func Hierarchy(ctx context.Context, quads []Quad, parents []TrueParent, opts treebuild.Options, progress func(done, total int)) (*HierarchyScores, error) {
	text, outline := termsOf(quads), opts.Outline
	tree, err := treebuild.Build(ctx, text, opts)
	if err != nil {
		return nil, err
	}
	scores := scoreTree(tree, outline, parents)
	scores.Fit = tree.Fit
	patterns, patternsErr := treebuild.ByPatterns(ctx, text, outline)
	clusters, err := treebuild.ByClusters(ctx, text, outline)
	if err = cmp.Or(patternsErr, err); err != nil {
		return nil, err
	}
	score := func(name string, tree *hierarchy.Tree) LabelMethod {
		return LabelMethod{name, scoreTree(tree, outline, parents).LabelScores}
	}
	scores.Baselines = []LabelMethod{{"always the root", scoreRoot(outline, parents)}, score("patterns", patterns), score("clustering", clusters)}

	var names []string
	var variants []treebuild.Options
	add := func(name string, change func(*treebuild.Options)) {
		variant := opts
		change(&variant)
		names, variants = append(names, name), append(variants, variant)
	}
	add("no initial hierarchy", func(o *treebuild.Options) { o.Outline = nil })
	if opts.WordNet != "" {
		add("no WordNet", func(o *treebuild.Options) { o.WordNet = "" })
	}
	if opts.Encoder != nil {
		add("no encoder", func(o *treebuild.Options) { o.Encoder = nil })
		add("no encoder or word list", func(o *treebuild.Options) { o.Encoder, o.Without = nil, treebuild.GeneralList })
	}
	for _, a := range hierarchyAblations {
		add(a.name, func(o *treebuild.Options) { o.Without = a.without })
	}
	add("the paper's parts alone", func(o *treebuild.Options) {
		o.Encoder, o.Without = nil, treebuild.GeneralList|treebuild.Names|treebuild.Shortlist
	})
	for i, variant := range variants {
		if tree, err = treebuild.Build(ctx, text, variant); err != nil {
			return nil, err
		}
		if scores.Ablations = append(scores.Ablations, score(names[i], tree)); progress != nil {
			progress(i+1, len(variants))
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
	var truths, predictions []string
	for _, p := range parents {
		truths, predictions = append(truths, p.Parent), append(predictions, outline.Nodes()[hierarchy.Root].Name)
	}
	return scoreLabels(truths, predictions)
}

func scoreTree(tree, outline *hierarchy.Tree, parents []TrueParent) *HierarchyScores {
	var aspects, truths, predictions []string
	for _, p := range parents {
		aspects = append(aspects, p.Aspect)
	}
	tree = tree.Extend(aspects)
	answers := map[int]string{hierarchy.Root: outline.Nodes()[hierarchy.Root].Name}
	for i := 1; i < len(outline.Nodes()); i++ {
		if id, ok := tree.Find(outline.Nodes()[i].Name); ok && id != hierarchy.Root {
			answers[id] = outline.Nodes()[i].Name
		}
	}
	var direct, sure, sureRight float64
	for _, p := range parents {
		id, _ := tree.Find(p.Aspect)
		steps := 0
		for ; answers[id] == ""; steps++ {
			id = tree.Nodes()[id].Parent
		}
		truths, predictions = append(truths, p.Parent), append(predictions, answers[id])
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
		LabelScores: scoreLabels(truths, predictions), Aspects: len(parents),
		DirectAccuracy: direct / n, SureShare: sure / n, SurePrecision: sureRight / max(sure, 1),
	}
}
