package train

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/seer-toolkit/seer/asc2v"
	"github.com/seer-toolkit/seer/asc2v/encode"
	"github.com/seer-toolkit/seer/corpus"
)

// maxValidation bounds the sentences scored after each epoch. So many put the
// MRR within ±0.004, and more would only cost time.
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
	encodeAll := func(reviews []corpus.Review, mentions []corpus.Mention, limit int) ([]lesson, error) {
		all := make([]lesson, min(limit, len(mentions)))
		for i := range all {
			m := mentions[i*len(mentions)/len(all)]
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
	if d.train, err = encodeAll(part.Reviews, part.Mentions, len(part.Mentions)); err != nil {
		return nil, err
	}
	if d.validation, err = encodeAll(c.Reviews, c.Scored(corpus.Validation), maxValidation); err != nil {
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

// plan returns an epoch's batches.
func (d *lessons) plan(random *rand.Rand) [][]place {
	places := make([]place, len(d.train))
	for i, l := range d.train {
		places[i] = place{int32(i), int32(l.Slot)}
	}
	shuffle(d.incidentalCopy(&places, random), random)
	if d.settings.Recipe == asc2v.Paper { // as context2vec does, batch sentences of one length
		slices.SortStableFunc(places, func(a, b place) int { return len(d.train[a.lesson].Tokens) - len(d.train[b.lesson].Tokens) })
	}
	batches := slices.Collect(slices.Chunk(places, d.settings.Batch))
	shuffle(batches, random)
	return batches
}

func (d *lessons) incidentalCopy(places *[]place, random *rand.Rand) []place {
	extra := slices.Clone(d.incidental)
	shuffle(extra, random)
	*places = append(*places, extra[:min(len(extra), int(1*float64(len(d.train))))]...)
	return *places
}

func shuffle[T any](items []T, random *rand.Rand) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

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
	if random.Float64() < 0.05 {
		e.Aspect = encode.Unknown
	}
	e.Sentiment = d.train[random.IntN(len(d.train))].Sentiment
	if polarity < 0 && random.Float64() < 0.5 || polarity == 0 && random.Float64() < 0.02 {
		e.Sentiment = -0.3 - 0.7*random.Float32()
	} else if polarity > 0 && e.Sentiment < 0 {
		e.Sentiment = random.Float32()
	}
	if wd := 0.1; wd > 0 {
		e.Tokens = slices.Clone(e.Tokens)
		for i := range e.Tokens {
			if i != e.Slot && random.Float64() < wd {
				e.Tokens[i] = encode.Unknown
			}
		}
	}
	return e
}
