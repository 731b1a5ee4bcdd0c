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
	maxExamples = 30_000 // a larger corpus gives every n-th mention
	maxClasses  = 120    // rarer aspects make one class, which is never assigned
	minUses     = 2      // of a feature
)

// To be assigned, an aspect must have this probability, and reviewers must have
// used the opinion of it so many times: being the commonest aspect is not enough.
const (
	confidence = 0.6
	minSaid    = 2
)

// Options says how Fit works. The zero Options are the defaults.
type Options struct {
	// Tree pools the aspects of each node, and finds the corpus's word for a
	// property. Without it every aspect stands alone, and no other is assigned.
	Tree *hierarchy.Tree
	// Groups names the groups that an aspect is in, whose members learn from each
	// other. If it is nil, an aspect is in one with its parent in Tree.
	Groups func(aspect string) []string
	Seed   uint64
}

// Model assigns aspects. It is safe for concurrent use.
type Model struct {
	tree *hierarchy.Tree
	// aspects names each class but the last, which is all the others.
	aspects []string
	// mentions counts those of each aspect, after pooling.
	mentions map[string]int
	// said counts the mentions of each opinion and aspect, after pooling.
	said    map[[2]string]int
	ids     map[string]int32
	softmax softmax
}

// Fit learns from the mentions of train, in bounded time and memory.
func Fit(ctx context.Context, train *corpus.Corpus, opts Options) (*Model, error) {
	m := &Model{tree: opts.Tree, mentions: map[string]int{}, said: map[[2]string]int{}, ids: map[string]int32{}}
	var mentions []corpus.Mention
	pooled := map[string]string{}
	for i := 0; i < len(train.Mentions); i += len(train.Mentions)/maxExamples + 1 {
		mention := train.Mentions[i]
		if _, ok := pooled[mention.Aspect]; !ok {
			pooled[mention.Aspect] = m.pool(mention.Aspect)
		}
		m.mentions[pooled[mention.Aspect]]++
		m.said[[2]string{mention.Opinion, pooled[mention.Aspect]}]++
		mentions = append(mentions, mention)
	}
	m.aspects = slices.SortedFunc(maps.Keys(m.mentions), func(a, b string) int {
		return cmp.Or(cmp.Compare(m.mentions[b], m.mentions[a]), cmp.Compare(a, b))
	})
	m.aspects = m.aspects[:min(len(m.aspects), maxClasses)]
	if opts.Groups == nil {
		opts.Groups = m.family
	}
	m.softmax = newSoftmax(m.aspects, opts.Groups)

	uses := map[string]int{}
	for _, mention := range mentions {
		describe(mention, func(name string, _ float32) {
			if uses[name]++; uses[name] == minUses {
				m.ids[name] = int32(len(m.ids))
			}
		})
	}
	examples := make([]example, len(mentions))
	for i, mention := range mentions {
		examples[i] = example{m.features(mention), slices.Index(m.aspects, pooled[mention.Aspect])}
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

// pool returns the most mentioned aspect of a name's node.
func (m *Model) pool(name string) string {
	if m.tree != nil {
		if id, ok := m.tree.Find(name); ok && len(m.tree.Nodes()[id].Aspects) > 0 {
			return m.tree.Nodes()[id].Aspects[0]
		}
	}
	return name
}

// family puts an aspect in the group that is named after its parent.
func (m *Model) family(aspect string) (groups []string) {
	if m.tree != nil {
		if parent, ok := m.tree.Parent(aspect); ok {
			groups = append(groups, m.pool(parent))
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

func (m *Model) features(mention corpus.Mention) (features []feature) {
	describe(mention, func(name string, value float32) {
		if id, ok := m.ids[name]; ok {
			features = append(features, feature{id, value})
		}
	})
	return features
}

// Likeliest returns the aspect that an opinion is most likely about, and its
// probability. It is "" only for a model that was fitted to no mentions.
func (m *Model) Likeliest(mention corpus.Mention) (aspect string, probability float64) {
	if len(m.aspects) == 0 {
		return "", 0
	}
	p := make([]float32, len(m.aspects)+1)
	m.softmax.predict(p, make([]float32, m.softmax.outputs), m.features(mention))
	top := slices.Max(p[:len(m.aspects)])
	return m.aspects[slices.Index(p, top)], float64(top)
}

// Assign returns the aspect that an opinion implies, if it is confident of one.
// It prefers what the training corpus names to a property that nobody has named.
func (m *Model) Assign(mention corpus.Mention) (aspect string, ok bool) {
	before, after := around(mention)
	if isOfAnother(mention.Opinion, before, after) {
		return "", false
	}
	property := m.pool(propertyOf(mention, before))
	if m.mentions[property] > 0 {
		return property, true
	}
	if aspect, p := m.Likeliest(mention); p >= confidence && m.said[[2]string{mention.Opinion, aspect}] >= minSaid {
		return aspect, true
	}
	if m.tree == nil || property == "" {
		return "", false
	}
	if property == "volume" && mention.Polarity < 0 && !mention.Negated {
		property = m.pool("noise") // of a thing with no volume to speak of
	}
	return property, true
}
