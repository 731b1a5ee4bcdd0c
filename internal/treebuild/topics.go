package treebuild

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// The logit of a topic for a concept is
//
//	similarityWeight·(the similarity of their names) + zScoreWeight·(their z-score in the corpus)
//
// and that of the root is rootBias + propertyWeight·(the concept's mean similarity to its
// nearestProperties), since a property such as "sturdiness" belongs to no topic. The weights are from a
// softmax regression on model-labelled parents in reviews of instruments, businesses and magazines.
const (
	similarityWeight, zScoreWeight = 9.2, 0.65
	minTopicZScore, maxTopicZScore = -1, 5
	rootBias, propertyWeight       = -0.15, 10.8
	nearestProperties              = 3
)

// Label spreading (Zhou et al., 2004) takes this share of a concept's probabilities from its nearest neighbours.
const (
	neighbourShare  = 0.5
	spreadingRounds = 5
)

// Without an outline, a concept of the initial hierarchy is no topic if it is this similar to
// one with this many times its mentions, as "pizza" is to "food".
const (
	subtopicSimilarity = 0.3
	subtopicRatio      = 3
)

// What a guess needs where there is no outline, since the right topic may be missing.
const minTopicProbability, minTopicSimilarity = 0.5, 0.3

// topicGuesser guesses, with the encoder, the parents that nothing else gives. They are
// topics: the root, and nodes of the initial hierarchy.
type topicGuesser struct {
	*inserter
	names  nameSpace
	topics []int
}

// guessTopics moves concepts that are under the root, or under a guess by distance, to
// their likeliest topics. Each move is a guess, and no sure placement changes.
func (in *inserter) guessTopics(names nameSpace, initial []int) {
	if len(names.concepts) == 0 {
		return
	}
	t := &topicGuesser{in, names, []int{root}}
	for _, id := range initial {
		if id < len(names.concepts) && (id < in.set.outlineSize || !t.isSubtopic(id)) {
			t.topics = append(t.topics, id)
		}
	}
	scores := newStandardiser(in.scores.featureSpace, evenWeights())
	own, neighbours := make([][]float64, len(names.concepts)), make([][]neighbour, len(names.concepts))
	for a := range own {
		if topic := t.knownTopic(a); topic >= 0 {
			own[a] = make([]float64, len(t.topics))
			own[a][topic] = 1
		} else {
			scores.load(a)
			own[a], neighbours[a] = t.probabilities(a, scores.zScore), names.neighbours(a)
		}
	}
	for a, p := range spread(own, neighbours) {
		if neighbours[a] == nil || !t.isOpen(a) {
			continue
		}
		switch topic := t.topics[floats.MaxIdx(p)]; {
		case in.set.outlineSize == 1 && (topic == root || floats.Max(p) < minTopicProbability || names.similarity(a, topic) < minTopicSimilarity):
		case topic == root:
			in.placed[a] = placement{Parent: root}
		default:
			in.placed[a] = placement{Parent: topic, Basis: taxonomy.ByEncoder, Unsure: true}
		}
	}
}

func (t *topicGuesser) isSubtopic(a int) bool {
	return slices.ContainsFunc(t.topics[1:], func(topic int) bool {
		return t.set.concepts[topic].mentions >= subtopicRatio*t.set.concepts[a].mentions && t.names.similarity(a, topic) >= subtopicSimilarity
	})
}

// isOpen reports whether a's parent is for the encoder to choose.
func (t *topicGuesser) isOpen(a int) bool {
	at := t.placed[a]
	return a >= t.set.outlineSize && (at.Parent == root || at.Unsure && at.Basis == taxonomy.ByDistance)
}

// knownTopic returns the index of the topic that a is at or under by other evidence, or -1.
func (t *topicGuesser) knownTopic(a int) int {
	for ; ; a = t.placed[a].Parent {
		if topic := slices.Index(t.topics, a); topic >= 0 {
			return topic
		}
		if t.placed[a].Parent == root && (t.isGeneric(a) || t.scores.isProduct(a)) {
			return 0
		}
		if t.isOpen(a) {
			return -1
		}
	}
}

// probabilities returns that of each topic for a, given a's z-scores.
func (t *topicGuesser) probabilities(a int, zScores []float64) []float64 {
	logits := make([]float64, len(t.topics))
	for i, topic := range t.topics {
		logits[i] = similarityWeight * t.names.similarity(a, topic)
		if z := zScores[topic]; !math.IsNaN(z) {
			logits[i] += zScoreWeight * min(max(z, minTopicZScore), maxTopicZScore)
		}
	}
	toProperties := make([]float64, len(t.names.properties))
	for i, property := range t.names.properties {
		toProperties[i] = t.names.rescaledCosine(t.names.concepts[a], property)
	}
	slices.Sort(toProperties)
	logits[0] = max(logits[0], rootBias+propertyWeight*stat.Mean(toProperties[len(toProperties)-nearestProperties:], nil))
	total := floats.LogSumExp(logits)
	for i, logit := range logits {
		logits[i] = math.Exp(logit - total)
	}
	return logits
}

// spread mixes each concept's own probabilities with its neighbours'. One with no neighbours keeps its own.
func spread(own [][]float64, neighbours [][]neighbour) [][]float64 {
	current := own
	for range spreadingRounds {
		next := make([][]float64, len(own))
		for a := range own {
			next[a] = slices.Clone(own[a])
			for _, n := range neighbours[a] {
				floats.AddScaled(next[a], neighbourShare*n.weight, current[n.concept])
				floats.AddScaled(next[a], -neighbourShare*n.weight, own[a])
			}
		}
		current = next
	}
	return current
}
