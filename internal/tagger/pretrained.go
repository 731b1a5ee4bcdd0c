package tagger

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

//go:generate go run ../pretrain tagger pretrained.json

// pretrainedFile spares each run with the default encoder the learning of the examples.
//
//go:embed pretrained.json
var pretrainedFile []byte

// pretrained is a network that has seen model-written sentences alone.
type pretrained struct {
	// Encoder is the encoder's checksum, and Recipe the result of recipeDigest.
	Encoder string     `json:"encoder"`
	Recipe  string     `json:"recipe"`
	Network parameters `json:"network"`
}

// The network learns first from all the model-written sentences, and then from those that are fully marked, with as many of the others.
var allSentences, markedSentences = schedule{epochs: 4, rate: 3e-3}, schedule{epochs: 6, rate: 2e-3}

// recipeDigest changes with the fully marked sentences, with the settings by which they are learnt,
// and with the codes of the lexicon's classes.
func recipeDigest() string {
	digest := sha256.New()
	fmt.Fprint(digest, writtenFile, allSentences, markedSentences, layerSizes(0), maxHidden, featureRows, batchSentences,
		inputDropout, hiddenDropout, weightDecay, hiddenHints, hiddenOpinions, tableRate, trainingSeed, unmarkedWeight, lexicon.Opinions)
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// Pretrain trains a network on the model-written sentences, and returns the contents of pretrained.json.
func Pretrain(ctx context.Context, e *infer.Encoder) ([]byte, error) {
	encoder := NewEncoder(e)
	examples, err := examplesOf(ctx, encoder, parse.New(lexicon.English()), slices.Concat(written(), judgeExamples()))
	if err != nil {
		return nil, err
	}
	p, err := parameters{}.trained(ctx, examples, encoder.Width, allSentences)
	if err != nil {
		return nil, err
	}
	marked := len(written())
	if p, err = p.trained(ctx, slices.Concat(examples[:marked], metrics.EvenlySpaced(examples[marked:], marked)), encoder.Width, markedSentences); err != nil {
		return nil, err
	}
	return json.MarshalIndent(pretrained{encoder.Checksum, recipeDigest(), p}, "", " ")
}

// pretrainedNetwork returns the committed network if it is for this encoder. Otherwise it trains
// one, on the fully marked sentences alone, since the others would take several times as long.
func pretrainedNetwork(ctx context.Context, encoder Encoder) (parameters, error) {
	var p pretrained
	if err := json.Unmarshal(pretrainedFile, &p); err != nil || p.Encoder == encoder.Checksum {
		return p.Network, err
	}
	examples, err := examplesOf(ctx, encoder, parse.New(lexicon.English()), written())
	if err != nil {
		return parameters{}, err
	}
	return parameters{}.trained(ctx, examples, encoder.Width, markedSentences)
}
