// Package judge scores mentions with small networks, the heads, over a frozen sentence encoder:
// is the verdict right, does its sentence stand alone, is it specific, and is it unsafe?
//
// The heads learn from a model-written set, and then from a [Sample] of the user's corpus with
// the rules' confidence as weak labels. docs/extraction.md has the method.
package judge

import (
	"context"
	"errors"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
)

// Weights are all that [Fit] learns, as plain JSON data.
type Weights struct {
	// Student is set where the heads read the encoder's input embeddings, and not its middle layer.
	Student    bool       `json:"student"`
	Heads      heads      `json:"heads"`
	Typicality typicality `json:"typicality"`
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
	if width := encoder.Info().Width; !weights.Heads.fits(width) || len(weights.Typicality.Centroid) != regionCount*width ||
		len(weights.Projection) == 0 || len(weights.Projection)%width != 0 {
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
// probably wrong. Each must come with the rules' Confidence. read has sentences that the caller has read already.
func (j *Judge) Review(ctx context.Context, mentions []corpus.Mention, read map[string]infer.Encoding) (kept []corpus.Mention, err error) {
	for sentence := range bySentence(mentions) {
		encoding, ok := read[sentence[0].Text]
		if !ok {
			if encoding, err = j.Read(ctx, sentence[0].Text); err != nil {
				return nil, err
			}
		}
		kept = append(kept, j.Sentence(encoding, sentence)...)
	}
	return kept, nil
}

// minConfidence is the confidence below which a mention is more likely wrong than right.
const minConfidence = 0.5

// Sentence is Review for the mentions of one sentence that has been read.
func (j *Judge) Sentence(encoding infer.Encoding, mentions []corpus.Mention) (kept []corpus.Mention) {
	var unsafety float32
	for _, m := range mentions {
		m.Scores, _ = j.scores(pool(encoding, m.AspectSpan, m.OpinionSpan), m)
		if unsafety += m.Scores.Unsafe; m.Scores.Confidence >= minConfidence {
			kept = append(kept, m)
		}
	}
	// A sentence is unsafe whichever of its mentions shows it, so they share their mean.
	unsafety, vector := probability(logOdds(unsafety/float32(len(mentions)))), j.Vector(encoding)
	for i := range kept {
		kept[i].Scores.Unsafe, kept[i].Vector = unsafety, vector
	}
	return kept
}
