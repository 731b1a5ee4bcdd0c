package tagger

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/labels"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/parallel"
)

// Encoder gives the tagger the subwords of sentences.
type Encoder struct {
	infer.EncoderInfo
	// Encode may be called from several goroutines at once.
	Encode func(ctx context.Context, sentence string) (infer.Encoding, error)
}

// NewEncoder returns an Encoder that encodes each sentence afresh.
func NewEncoder(e *infer.Encoder) Encoder {
	return Encoder{e.Info(), func(ctx context.Context, sentence string) (encoding infer.Encoding, err error) {
		err = e.EncodeSubwords(ctx, []string{sentence}, func(_ int, e infer.Encoding) { encoding = e })
		return encoding, err
	}}
}

const (
	// SureSentences is how many sentences with sure mentions of the rules are learnt from.
	SureSentences = 600
	// rehearsed is how many model-written sentences are learnt again beside those, or beside too few
	// labels, so that the network does not forget what the rules cannot teach.
	rehearsed = 500
	// Labels are gone over until about labelledViews sentences have been seen, within these epochs.
	labelledViews, minEpochs, maxEpochs = 15_000, 2, 10
	labelledRate                        = 2e-3
)

// adapting is the schedule for the rules' sure mentions.
var adapting = schedule{epochs: 3, rate: 5e-4}

// Fit adapts the pretrained network to a corpus. It learns from the labelled sentences if there
// are any, and otherwise from sure, which has sentences of the corpus with the rules' surest mentions.
func Fit(ctx context.Context, encoder Encoder, parser *parse.Parser, sure, labelled []labels.Sentence) (*Tagger, error) {
	var annotations []annotation
	for i, s := range labelled {
		if err := s.Check(); err != nil {
			return nil, fmt.Errorf("labelled sentence %d: %w", i+1, err)
		}
		annotations = append(annotations, annotation{Sentence: s})
	}
	plan := adapting
	if len(labelled) > 0 {
		plan = schedule{min(max(labelledViews/len(labelled), minEpochs), maxEpochs), labelledRate}
	} else {
		for _, s := range sure {
			annotations = append(annotations, annotation{Sentence: s, partial: true, fromRules: true})
		}
	}
	annotations = append(annotations, metrics.EvenlySpaced(written(), max(0, rehearsed-len(labelled)))...)
	p, err := pretrainedNetwork(ctx, encoder)
	if err != nil {
		return nil, err
	}
	examples, err := examplesOf(ctx, encoder, parser, annotations)
	if err != nil {
		return nil, err
	}
	if p, err = p.trained(ctx, examples, encoder.Width, plan); err != nil {
		return nil, err
	}
	return New(Weights{p, len(labelled) > 0}, parser, encoder.Width)
}

// examplesOf encodes annotated sentences, and leaves out those with no words.
func examplesOf(ctx context.Context, encoder Encoder, parser *parse.Parser, annotations []annotation) ([]*example, error) {
	examples := make([]*example, len(annotations))
	err := parallel.TryBlocks(ctx, runtime.GOMAXPROCS(0), len(annotations), 1, func(i, _ int) error {
		encoding, err := encoder.Encode(ctx, annotations[i].Text)
		examples[i] = newSentence(parser, annotations[i].Text, encoding, encoder.Width).example(annotations[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(examples, func(e *example) bool { return len(e.words) == 0 }), nil
}
