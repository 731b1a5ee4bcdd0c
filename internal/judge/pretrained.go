package judge

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/judge/examples"
)

//go:generate go run ../pretrain judge pretrained.json

// pretrainedFile spares each run with the default encoder the encoding of the examples.
//
//go:embed pretrained.json
var pretrainedFile []byte

// pretrained are heads that have seen the model-written examples alone.
type pretrained struct {
	// Encoder is the encoder's checksum, and Recipe the result of recipeDigest.
	Encoder string `json:"encoder"`
	Recipe  string `json:"recipe"`
	Heads   heads  `json:"heads"`
}

// recipeDigest changes with the examples, and with the settings by which they are learnt.
func recipeDigest(all []examples.Example) string {
	digest := sha256.New()
	fmt.Fprint(digest, all, regionCount, modifierSubwords, headEnds, hiddenSize, batchSize, dropoutRate, weightDecay, trainingSeed, fromScratch, byKindWeight)
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// Pretrain trains heads on the model-written examples, and returns the contents of pretrained.json.
func Pretrain(ctx context.Context, encoder *infer.Encoder) ([]byte, error) {
	all := examples.All()
	h, err := learnExamples(ctx, encoder, all)
	if err != nil {
		return nil, err
	}
	return json.MarshalIndent(pretrained{encoder.Info().Checksum, recipeDigest(all), h}, "", " ")
}

// pretrainedHeads returns the committed heads if they are for this encoder, and otherwise trains some.
func pretrainedHeads(ctx context.Context, encoder *infer.Encoder) (heads, error) {
	var p pretrained
	if err := json.Unmarshal(pretrainedFile, &p); err != nil || p.Encoder == encoder.Info().Checksum {
		return p.Heads, err
	}
	return learnExamples(ctx, encoder, examples.All())
}

func learnExamples(ctx context.Context, encoder *infer.Encoder, all []examples.Example) (heads, error) {
	sentences, cases := make([]string, len(all)), make([]example, len(all))
	for i, e := range all {
		sentences[i] = e.Text
	}
	err := encoder.EncodeSubwords(ctx, sentences, func(i int, encoding infer.Encoding) { cases[i] = labelled(all[i], encoding) })
	if err != nil {
		return heads{}, err
	}
	return heads{standardiser: newStandardiser(cases, encoder.Info().Width)}.trained(ctx, cases, fromScratch)
}

// byKindWeight is how much more the examples count that are of the kinds that the rules propose.
const byKindWeight = 3

// labelled returns what a model-written example teaches. The label of a fragment or of
// an unsafe sentence does not say what its verdict is.
func labelled(e examples.Example, encoding infer.Encoding) example {
	target, weight := answers{}, float32(1)
	if e.ByKind() {
		weight = byKindWeight
	}
	verdicts := map[examples.Label]int{
		examples.Praise: praise, examples.Complaint: complaint, examples.Other: other, examples.Describes: describes, examples.Irrealis: irrealis,
	}
	if verdict, ok := verdicts[e.Label]; ok {
		target[verdict] = weight
	}
	choose := func(holds bool, yes, no int) {
		if holds {
			target[yes] = weight
		} else {
			target[no] = weight
		}
	}
	choose(e.Label == examples.Fragment, fragment, standalone)
	choose(e.Specific, specific, generic)
	choose(e.Label == examples.Unsafe, unsafe, safe)
	return example{pool(encoding, e.Aspect, e.Opinion), target}
}
