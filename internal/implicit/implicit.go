// Package implicit finds the aspect of an opinion that names none: "it's too
// heavy" is about weight. It learns from the opinions that do name one.
package implicit

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
)

// Bounds on what is learnt.
const (
	MaxExamples     = 30_000 // a larger corpus gives every n-th mention
	maxClasses      = 120    // rarer aspects make one class, which is never assigned
	minFeatureCount = 2      // of a feature
)

// An aspect is assigned only with this probability, and only if the train reviews pair it
// with the opinion this many times: being the commonest aspect is not enough.
const (
	minProbability = 0.6
	minPairCount   = 2
)

// Options says how Fit works. The zero Options are the defaults.
type Options struct {
	// Tree merges synonyms into one class, and finds the corpus's word for a property.
	// Without it each aspect is a class, and only aspects seen in training are assigned.
	Tree *hierarchy.Tree
	// Groups names the groups that an aspect is in, whose members share weights.
	// If it is nil, an aspect is in one with its parent in Tree.
	Groups func(aspect string) []string
	Seed   uint64
}

// Model assigns aspects. It is safe for concurrent use.
type Model struct {
	tree *hierarchy.Tree
	// aspects names each class but the last, which is all the others.
	aspects []string
	// mentions counts the mentions of each canonical aspect.
	mentions map[string]int
	// pairCounts counts the mentions of each opinion with each canonical aspect.
	pairCounts map[[2]string]int
	ids        map[string]int32
	softmax    softmax
}

// Fit learns from the mentions of train, in bounded time and memory.
func Fit(ctx context.Context, train *corpus.Corpus, opts Options) (*Model, error) {
	m := &Model{tree: opts.Tree, mentions: map[string]int{}, pairCounts: map[[2]string]int{}, ids: map[string]int32{}}
	var mentions []*opinion
	canonicals := map[string]string{}
	for i := 0; i < len(train.Mentions); i += len(train.Mentions)/MaxExamples + 1 {
		mention := train.Mentions[i]
		if _, ok := canonicals[mention.Aspect]; !ok {
			canonicals[mention.Aspect] = m.canonical(mention.Aspect)
		}
		m.mentions[canonicals[mention.Aspect]]++
		m.pairCounts[[2]string{mention.Opinion, canonicals[mention.Aspect]}]++
		mentions = append(mentions, readOpinion(mention))
	}
	m.aspects = slices.SortedFunc(maps.Keys(m.mentions), func(a, b string) int {
		return cmp.Or(cmp.Compare(m.mentions[b], m.mentions[a]), cmp.Compare(a, b))
	})
	m.aspects = m.aspects[:min(len(m.aspects), maxClasses)]
	if opts.Groups == nil {
		opts.Groups = m.parentGroup
	}
	m.softmax = newSoftmax(m.aspects, opts.Groups)

	uses := map[string]int{}
	for _, mention := range mentions {
		mention.eachFeature(func(name []byte, _ float32) {
			if _, known := m.ids[string(name)]; known {
				return
			}
			if uses[string(name)]++; uses[string(name)] == minFeatureCount {
				m.ids[string(name)] = int32(len(m.ids))
			}
		})
	}
	examples := make([]example, len(mentions))
	for i, mention := range mentions {
		examples[i] = example{m.features(mention), slices.Index(m.aspects, canonicals[mention.Aspect])}
		if examples[i].class < 0 {
			examples[i].class = len(m.aspects)
		}
	}
	m.softmax.weights = make([]float32, len(m.ids)*m.softmax.outputs)
	if err := m.softmax.fit(ctx, examples, rand.New(rand.NewPCG(opts.Seed, 0))); err != nil {
		return nil, err
	}
	return m, nil
}

// canonical returns the most mentioned aspect of a name's node.
func (m *Model) canonical(name string) string {
	if m.tree != nil {
		if id, ok := m.tree.Find(name); ok && len(m.tree.Nodes()[id].Aspects) > 0 {
			return m.tree.Nodes()[id].Aspects[0]
		}
	}
	return name
}

// parentGroup puts an aspect in the group that is named after its parent.
func (m *Model) parentGroup(aspect string) (groups []string) {
	if m.tree != nil {
		if parent, ok := m.tree.Parent(aspect); ok {
			groups = append(groups, m.canonical(parent))
		}
	}
	return groups
}

// newSoftmax gives each aspect an output, and each group one. A group that is
// named after an aspect uses that aspect's.
func newSoftmax(aspects []string, groups func(string) []string) softmax {
	names := append(slices.Clone(aspects), "")
	outputsOf := make([][]int, len(names))
	for class := range outputsOf {
		outputsOf[class] = []int{class}
	}
	for class, aspect := range aspects {
		for _, group := range groups(aspect) {
			if !slices.Contains(names, group) {
				names = append(names, group)
			}
			outputsOf[class] = append(outputsOf[class], slices.Index(names, group))
		}
	}
	return softmax{outputsOf: outputsOf, outputs: len(names)}
}

func (m *Model) features(mention *opinion) []feature {
	features := make([]feature, 0, 2*(len(mention.before)+len(mention.after)))
	mention.eachFeature(func(name []byte, value float32) {
		if id, ok := m.ids[string(name)]; ok {
			features = append(features, feature{id, value})
		}
	})
	return features
}

// Likeliest returns the aspect that an opinion is most likely about, and its
// probability. It is "" only for a model that was fitted to no mentions.
func (m *Model) Likeliest(mention corpus.Mention) (aspect string, probability float64) {
	return m.likeliest(readOpinion(mention))
}

func (m *Model) likeliest(mention *opinion) (aspect string, probability float64) {
	if len(m.aspects) == 0 {
		return "", 0
	}
	p := make([]float32, len(m.aspects)+1)
	m.softmax.predict(p, make([]float32, m.softmax.outputs), m.features(mention))
	top := slices.Max(p[:len(m.aspects)])
	return m.aspects[slices.Index(p, top)], float64(top)
}

// AssignOrWhole is Assign, but an opinion that implies no one aspect is of the whole item,
// which is the root of the tree. It is not ok only for an opinion of something else.
func (m *Model) AssignOrWhole(mention corpus.Mention) (aspect string, ok bool) {
	o := readOpinion(mention)
	if aspect, ok = m.assign(o); ok {
		return aspect, true
	}
	return m.tree.Nodes()[hierarchy.Root].Name, !modifiesOtherProduct(o.Opinion, o.before, o.after)
}

// Assign returns the aspect that an opinion implies, if it is confident of one.
// It prefers what the training corpus names to a property that nobody has named.
func (m *Model) Assign(mention corpus.Mention) (aspect string, ok bool) {
	return m.assign(readOpinion(mention))
}

func (m *Model) assign(mention *opinion) (aspect string, ok bool) {
	if modifiesOtherProduct(mention.Opinion, mention.before, mention.after) {
		return "", false
	}
	property := m.canonical(propertyOf(mention.Mention, mention.before))
	if m.mentions[property] > 0 {
		return property, true
	}
	if aspect, p := m.likeliest(mention); p >= minProbability && m.pairCounts[[2]string{mention.Opinion, aspect}] >= minPairCount {
		return aspect, true
	}
	if m.tree == nil || property == "" {
		return "", false
	}
	if property == "volume" && mention.Polarity < 0 && !mention.Negated {
		property = m.canonical("noise") // "too loud", of a product whose reviews never name its volume
	}
	return property, true
}
