package train

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/seer-toolkit/seer/asc2v"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/metrics"
)

// maxValidation bounds the sentences scored after each epoch. So many put the
// MRR within about ±0.008, and more would only cost time.
const maxValidation = 10000

// example is an encoded mention.
type example struct {
	encode.Sentence
	review   *corpus.Review
	polarity int8
}

// position identifies a token of a train example.
type position struct{ example, token int32 }

// dataset is a corpus encoded for the network.
type dataset struct {
	settings          NetworkSettings
	vocabulary        *encode.Vocabulary
	train, validation []example
	// incidental has the opinion words of the train sentences that are in no
	// mention's slot. The Fast recipe trains on those too.
	incidental []position
}

// encodeDataset encodes part, the train part of c, and c's validation mentions.
func encodeDataset(ctx context.Context, c, part *corpus.Corpus, sentiment sentimentFunc, s NetworkSettings, known *encode.Vocabulary) (*dataset, error) {
	v := &encode.Vocabulary{Context: s.Context, Window: s.Window}
	if err := v.Learn(part.Mentions, known); err != nil {
		return nil, err
	}
	encodeAll := func(reviews []corpus.Review, mentions []corpus.Mention) ([]example, error) {
		all := make([]example, len(mentions))
		for i, m := range mentions {
			r := &reviews[m.Review]
			z, signed := sentiment(r.User, r.Item, m.Aspect)
			if sum := float64(z + signed); math.IsNaN(sum) || math.IsInf(sum, 0) {
				return nil, fmt.Errorf("the sentiment of user %q on the %s of item %q is %v", r.User, m.Aspect, r.Item, sum)
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			all[i] = example{v.Mention(m, z, signed), r, m.Polarity}
		}
		return all, nil
	}
	d := &dataset{settings: s, vocabulary: v}
	var err error
	if d.train, err = encodeAll(part.Reviews, part.Mentions); err != nil {
		return nil, err
	}
	if d.validation, err = encodeAll(c.Reviews, metrics.EvenlySpaced(c.Scored(corpus.Validation), maxValidation)); err != nil {
		return nil, err
	}
	if s.Recipe == asc2v.Paper {
		v.RawZ = d.fitRawZ()
	} else {
		d.findIncidental(part.Mentions)
	}
	return d, nil
}

// fitRawZ returns the linear regression of the sentiment model's own z on its signed sentiment.
func (d *dataset) fitRawZ() *[2]float32 {
	signed, z := make([]float64, len(d.train)), make([]float64, len(d.train))
	for i, ex := range d.train {
		signed[i], z[i] = float64(ex.Sentiment), float64(ex.Z)
	}
	if slices.Min(signed) == slices.Max(signed) {
		return &[2]float32{float32(z[0] - signed[0]), 1}
	}
	intercept, slope := stat.LinearRegression(signed, z, nil, false)
	return &[2]float32{float32(intercept), float32(slope)}
}

// findIncidental fills d.incidental. The mentions of one sentence are neighbours.
func (d *dataset) findIncidental(mentions []corpus.Mention) {
	for first, end := 0, 0; first < len(mentions); first = end {
		var taken []int32
		for ; end < len(mentions) && mentions[end].Text == mentions[first].Text; end++ {
			taken = append(taken, d.train[end].Tokens[d.train[end].Slot])
		}
		for at, word := range d.train[first].Tokens {
			if _, ok := d.vocabulary.Opinion(word); ok && !slices.Contains(taken, word) {
				d.incidental = append(d.incidental, position{int32(first), int32(at)})
			}
		}
	}
}

// counts returns how often each word is a target.
func (d *dataset) counts() []float64 {
	counts := make([]float64, len(d.vocabulary.Words))
	for _, ex := range d.train {
		targets := ex.Tokens
		if d.settings.Recipe == asc2v.Fast {
			targets = targets[ex.Slot : ex.Slot+1]
		}
		for _, word := range targets {
			counts[word]++
		}
	}
	return counts
}

// epochBatches returns an epoch's batches. They have every mention, and up to as many
// incidental opinion words.
func (d *dataset) epochBatches(random *rand.Rand) [][]position {
	var positions []position
	steers := d.settings.Recipe == asc2v.Fast && d.settings.Context == encode.ASC2V
	for i, ex := range d.train {
		positions = append(positions, position{int32(i), int32(ex.Slot)})
		if ex.polarity < 0 && steers { // oversampled, since complaints are few and steering is learnt from them
			positions = append(positions, positions[len(positions)-1])
		}
	}
	extra := slices.Clone(d.incidental)
	shuffle(extra, random)
	positions = append(positions, extra[:min(len(extra), len(d.train))]...)
	shuffle(positions, random)
	if d.settings.Recipe == asc2v.Paper { // as context2vec does, batch sentences of one length
		slices.SortStableFunc(positions, func(a, b position) int { return len(d.train[a.example].Tokens) - len(d.train[b.example].Tokens) })
	}
	batches := slices.Collect(slices.Chunk(positions, d.settings.Batch))
	shuffle(batches, random)
	return batches
}

func shuffle[T any](items []T, random *rand.Rand) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// The Fast recipe's data augmentation.
const (
	// hideWord and hideAspect are the chances that one is replaced by Unknown.
	hideWord   = 0.1
	hideAspect = 0.05
	// steerComplaint is the probability that a complaint's sentiment is replaced by one
	// from −1 to clearlyNegative. steerDescription is the same for a neutral mention,
	// which keeps a word such as "acoustic" possible at a negative sentiment.
	steerComplaint   = 0.8
	steerDescription = 0.02
	clearlyNegative  = -0.4
)

// augment returns the network's input for a position, with random augmentation.
func (d *dataset) augment(p position, random *rand.Rand) asc2v.Example {
	ex := &d.train[p.example]
	e := asc2v.Example{Sentence: ex.Sentence}
	if d.settings.Recipe == asc2v.Paper {
		return e
	}
	v, polarity := d.vocabulary, ex.polarity
	if e.Slot != int(p.token) {
		e.Slot, e.Incidental, e.Aspect = int(p.token), true, encode.Unknown
		polarity = v.Polarity[e.Tokens[e.Slot]-1]
		if e.Slot+1 < len(e.Tokens) {
			e.Aspect = v.Aspect(v.Words[e.Tokens[e.Slot+1]])
		}
	}
	if random.Float64() < hideAspect {
		e.Aspect = encode.Unknown
	}
	e.Sentiment = augmentSentiment(ex.Sentiment, polarity, random)
	e.Tokens = slices.Clone(e.Tokens)
	for i := range e.Tokens {
		if i != e.Slot && random.Float64() < hideWord {
			e.Tokens[i] = encode.Unknown
		}
	}
	return e
}

// augmentSentiment moves a predicted sentiment to the side of the observed polarity,
// so that the network learns to follow it. Some complaints keep their prediction,
// since people do complain against it.
func augmentSentiment(predicted float32, polarity int8, random *rand.Rand) float32 {
	switch chance := random.Float64(); {
	case polarity > 0:
		return max(predicted, -predicted)
	case polarity < 0 && chance < steerComplaint, polarity == 0 && chance < steerDescription:
		return clearlyNegative - (1+clearlyNegative)*random.Float32()
	}
	return predicted
}
