// Package judge scores mentions with small networks, the heads, over a frozen sentence encoder:
// is the verdict right, does its sentence stand alone, is it specific, and is it unsafe?
//
// The heads learn from a model-written set, and then from a [Sample] of the user's corpus with
// the rules' confidence as weak labels. docs/extraction.md has the method.
package judge

import (
	"context"
	"errors"
	"math"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
)

// Weights are all that [Fit] learns, as plain JSON data.
type Weights struct {
	// Student is set where the heads read the encoder's input embeddings, and not its middle layer.
	Student bool  `json:"student"`
	Heads   heads `json:"heads"`
	// Projection makes a sentence's vector from the mean of its subwords. It has one output a row.
	Projection Floats `json:"projection"`
}

// Judge applies Weights. It is safe for concurrent use.
type Judge struct {
	Weights
	encoder *infer.Encoder
	// encoded has the sentences that Fit encoded, so that none is encoded twice.
	encoded map[string]infer.Encoding
}

// New returns the Judge of weights that were fitted with this encoder.
func New(weights Weights, encoder *infer.Encoder) (*Judge, error) {
	if width := encoder.Info().Width; !weights.Heads.fits(width) || len(weights.Projection) == 0 || len(weights.Projection)%width != 0 {
		return nil, errors.New("the weights that judge mentions do not have the sizes that the encoder needs")
	}
	return &Judge{Weights: weights, encoder: encoder}, nil
}

// Read returns what the heads see of a sentence.
func (j *Judge) Read(ctx context.Context, sentence string) (encoding infer.Encoding, err error) {
	if j.Student {
		return j.encoder.Lookup(sentence), nil
	}
	if encoding, ok := j.encoded[sentence]; ok {
		return encoding, nil
	}
	err = j.encoder.EncodeSubwords(ctx, []string{sentence}, func(_ int, e infer.Encoding) { encoding = e })
	return encoding, err
}

// Review returns the mentions of one review with their scores and vectors, less those that are
// probably wrong. Each must come with the rules' Confidence.
func (j *Judge) Review(ctx context.Context, mentions []corpus.Mention) (kept []corpus.Mention, err error) {
	for sentence := range bySentence(mentions) {
		encoding, err := j.Read(ctx, sentence[0].Text)
		if err != nil {
			return nil, err
		}
		kept = append(kept, j.Sentence(encoding, sentence)...)
	}
	return kept, nil
}

// minConfidence is the confidence below which a mention is more likely wrong than right.
const minConfidence = 0.5

// Sentence is Review for the mentions of one sentence that has been read.
func (j *Judge) Sentence(encoding infer.Encoding, mentions []corpus.Mention) (kept []corpus.Mention) {
	vector := j.Vector(encoding)
	for _, m := range mentions {
		a := j.Heads.predict(pool(encoding, m.AspectSpan, m.OpinionSpan))
		m.Scores = corpus.Scores{Confidence: confidence(a, m), Standalone: a[standalone], Specific: a[specific], Unsafe: a[unsafe]}
		if m.Vector = vector; m.Scores.Confidence >= minConfidence {
			kept = append(kept, m)
		}
	}
	return kept
}

// How the heads' answer joins the rules' confidence. Both have seen the same words, so it counts for less than its face value.
const (
	headWeight = 0.6
	// neutralLogOdds is the answer that leaves the rules' confidence as it is.
	neutralLogOdds = 0.5
	// oppositeShare is what the opposite verdict counts for: the rules read polarity better than the heads do.
	oppositeShare = 0.3
	// minProbability keeps log odds finite.
	minProbability = 1e-4
)

// confidence returns the probability that m is right, given the heads' answers and the rules' Confidence.
func confidence(a answers, m corpus.Mention) float32 {
	right := a[praise] + a[complaint]
	if m.Polarity > 0 {
		right = a[praise] + oppositeShare*a[complaint]
	} else if m.Polarity < 0 {
		right = a[complaint] + oppositeShare*a[praise]
	}
	return float32(1 / (1 + math.Exp(-logOdds(m.Scores.Confidence)-headWeight*(logOdds(right)-neutralLogOdds))))
}

func logOdds(probability float32) float64 {
	p := float64(min(max(probability, minProbability), 1-minProbability))
	return math.Log(p / (1 - p))
}
