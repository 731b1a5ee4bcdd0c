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
	"github.com/seer-toolkit/seer/internal/prior"
)

// maxValidation bounds the sentences scored after each epoch. So many put the
// MRR within about ±0.008, and more would only cost time.
const maxValidation = 10000

// lesson is an encoded mention.
type lesson struct {
	encode.Sentence
	review   *corpus.Review
	polarity int8
}

// place is a token of a train lesson.
type place struct{ lesson, token int32 }

// lessons is a corpus as the network learns it.
type lessons struct {
	settings          NetworkSettings
	vocabulary        *encode.Vocabulary
	train, validation []lesson
	// incidental has the opinion words of the train sentences that are in no
	// mention's slot. The Fast recipe practises on those too.
	incidental []place
}

// encodeLessons encodes part, the train part of c, and c's validation mentions.
func encodeLessons(ctx context.Context, c, part *corpus.Corpus, sentiment Sentiment, s NetworkSettings, known *encode.Vocabulary) (*lessons, error) {
	v := &encode.Vocabulary{Context: s.Context, Window: s.Window}
	if err := v.Learn(part.Mentions, known); err != nil {
		return nil, err
	}
	encodeAll := func(reviews []corpus.Review, mentions []corpus.Mention) ([]lesson, error) {
		all := make([]lesson, len(mentions))
		for i, m := range mentions {
			r := &reviews[m.Review]
			z, signed := sentiment(r.User, r.Item, m.Aspect)
			if sum := float64(z + signed); math.IsNaN(sum) || math.IsInf(sum, 0) {
				return nil, fmt.Errorf("the sentiment of user %q on the %s of item %q is %v", r.User, m.Aspect, r.Item, sum)
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			all[i] = lesson{v.Mention(m, z, signed), r, m.Polarity}
		}
		return all, nil
	}
	d := &lessons{settings: s, vocabulary: v}
	var err error
	if d.train, err = encodeAll(part.Reviews, part.Mentions); err != nil {
		return nil, err
	}
	if d.validation, err = encodeAll(c.Reviews, prior.Spread(c.Scored(corpus.Validation), maxValidation)); err != nil {
		return nil, err
	}
	if s.Recipe == asc2v.Paper {
		v.RawZ = d.lineOfZ()
	} else {
		d.findIncidental(part.Mentions)
	}
	return d, nil
}

// lineOfZ fits the sentiment model's own z to its signed sentiment.
func (d *lessons) lineOfZ() *[2]float32 {
	signed, z := make([]float64, len(d.train)), make([]float64, len(d.train))
	for i, l := range d.train {
		signed[i], z[i] = float64(l.Sentiment), float64(l.Z)
	}
	if slices.Min(signed) == slices.Max(signed) {
		return &[2]float32{float32(z[0] - signed[0]), 1}
	}
	intercept, slope := stat.LinearRegression(signed, z, nil, false)
	return &[2]float32{float32(intercept), float32(slope)}
}

// findIncidental fills d.incidental. The mentions of one sentence are neighbours.
func (d *lessons) findIncidental(mentions []corpus.Mention) {
	for first, end := 0, 0; first < len(mentions); first = end {
		var taken []int32
		for ; end < len(mentions) && mentions[end].Text == mentions[first].Text; end++ {
			taken = append(taken, d.train[end].Tokens[d.train[end].Slot])
		}
		for at, word := range d.train[first].Tokens {
			if _, ok := d.vocabulary.Opinion(word); ok && !slices.Contains(taken, word) {
				d.incidental = append(d.incidental, place{int32(first), int32(at)})
			}
		}
	}
}

// counts returns how often each word is a target.
func (d *lessons) counts() []float64 {
	counts := make([]float64, len(d.vocabulary.Words))
	for _, l := range d.train {
		targets := l.Tokens
		if d.settings.Recipe == asc2v.Fast {
			targets = targets[l.Slot : l.Slot+1]
		}
		for _, word := range targets {
			counts[word]++
		}
	}
	return counts
}

// plan returns an epoch's batches. They have every mention, and up to as many
// incidental places.
func (d *lessons) plan(random *rand.Rand) [][]place {
	var places []place
	steers := d.settings.Recipe == asc2v.Fast && d.settings.Context == encode.ASC2V
	for i, l := range d.train {
		places = append(places, place{int32(i), int32(l.Slot)})
		if l.polarity < 0 && steers { // twice: complaints are few, and steering rests on them
			places = append(places, places[len(places)-1])
		}
	}
	extra := slices.Clone(d.incidental)
	shuffle(extra, random)
	places = append(places, extra[:min(len(extra), len(d.train))]...)
	shuffle(places, random)
	if d.settings.Recipe == asc2v.Paper { // as context2vec does, batch sentences of one length
		slices.SortStableFunc(places, func(a, b place) int { return len(d.train[a.lesson].Tokens) - len(d.train[b.lesson].Tokens) })
	}
	batches := slices.Collect(slices.Chunk(places, d.settings.Batch))
	shuffle(batches, random)
	return batches
}

func shuffle[T any](items []T, random *rand.Rand) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// How the Fast recipe varies what the network is shown.
const (
	// hideWord and hideAspect are the chances that one is replaced by Unknown.
	hideWord   = 0.1
	hideAspect = 0.05
	// A complaint is shown with a sentiment from −1 to clearlyNegative with the
	// chance steerComplaint. So is a description with steerDescription, which
	// keeps "acoustic" possible for a user who is displeased.
	steerComplaint   = 0.8
	steerDescription = 0.02
	clearlyNegative  = -0.4
)

// example returns what the network is shown of a place this time.
func (d *lessons) example(p place, random *rand.Rand) asc2v.Example {
	l := &d.train[p.lesson]
	e := asc2v.Example{Sentence: l.Sentence}
	if d.settings.Recipe == asc2v.Paper {
		return e
	}
	v, polarity := d.vocabulary, l.polarity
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
	e.Sentiment = shownSentiment(l.Sentiment, polarity, random)
	e.Tokens = slices.Clone(e.Tokens)
	for i := range e.Tokens {
		if i != e.Slot && random.Float64() < hideWord {
			e.Tokens[i] = encode.Unknown
		}
	}
	return e
}

// shownSentiment moves a predicted sentiment to the side of the observed polarity,
// so that the network learns to follow it. Some complaints keep their prediction,
// since people do complain against it.
func shownSentiment(predicted float32, polarity int8, random *rand.Rand) float32 {
	switch chance := random.Float64(); {
	case polarity > 0:
		return max(predicted, -predicted)
	case polarity < 0 && chance < steerComplaint, polarity == 0 && chance < steerDescription:
		return clearlyNegative - (1+clearlyNegative)*random.Float32()
	}
	return predicted
}
