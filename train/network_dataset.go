package train

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/seer-toolkit/seer/asc2v"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/mentionfile"
)

const (
	// maxValidation bounds the sentences scored after each epoch. So many put the
	// MRR within about ±0.008, and more would only cost time.
	maxValidation = 10000
	// maxIncidental bounds an epoch's incidental opinion words. They make up for a
	// lack of mentions, so a large corpus spends its time on mentions instead.
	maxIncidental = 40_000
)

// epochMentions is about the most train mentions that one epoch reads, and so that are in memory.
// It is a variable for the tests.
var epochMentions = 300_000

// position identifies a token of a train example.
type position struct{ example, token int32 }

// dataset is a corpus encoded for the network.
type dataset struct {
	stored
	sentiment  sentimentFunc
	settings   NetworkSettings
	vocabulary *encode.Vocabulary
	// sentences counts the train mentions. They are cut into shards, of which
	// train holds the one numbered shard.
	sentences, shards, shard int
	train, validation        []example
	// incidental has the opinion words of train's sentences that are in no
	// mention's slot. The Fast recipe trains on those too.
	incidental []position
}

// prepare learns the vocabulary, and encodes the validation mentions and the first shard.
func (d *dataset) prepare(ctx context.Context, s NetworkSettings, known *encode.Vocabulary) (err error) {
	words := map[string]int{}
	err = mentionfile.Map(ctx, d.mentions, d.trainShard(0, d.shards), func(block []corpus.Mention) (map[string]int, error) {
		return encode.CountWords(block), nil
	}, func(counts map[string]int) error {
		for word, n := range counts {
			words[strings.Clone(word)] += n // a copy, or it would keep its sentence in memory
		}
		return nil
	})
	if err != nil {
		return err
	}
	d.settings, d.vocabulary = s, &encode.Vocabulary{Context: s.Context, Window: s.Window}
	if err := cmp.Or(d.vocabulary.Learn(d.mentions.Mentions(d.only(corpus.Train)), words, known), d.loadShard(ctx, 0)); err != nil {
		return cmp.Or(d.mentions.Err(), err)
	}
	if s.Recipe == asc2v.Paper {
		d.vocabulary.RawZ = d.fitRawZ()
	}
	d.validation, err = d.readValidation()
	return cmp.Or(d.mentions.Err(), err)
}

// loadShard makes train that of a shard.
func (d *dataset) loadShard(ctx context.Context, shard int) (err error) {
	if d.train != nil && shard == d.shard {
		return nil
	}
	clear(d.train)
	d.train, err = d.read(ctx, d.train[:0], d.trainShard(shard, d.shards))
	if d.shard = shard; d.settings.Recipe == asc2v.Fast {
		d.findIncidental()
	}
	return err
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

// findIncidental fills d.incidental.
func (d *dataset) findIncidental() {
	d.incidental = d.incidental[:0]
	var taken []int32
	for first, end := 0, 0; first < len(d.train); first = end {
		for taken = taken[:0]; end == first || end < len(d.train) && d.train[end].repeat; end++ {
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
	positions = append(positions, extra[:min(len(extra), len(d.train), maxIncidental)]...)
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
