package extractor

import (
	"context"
	"errors"
	"fmt"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/judge"
)

// Networks are the weights that were learnt over an encoder.
type Networks struct {
	Judge judge.Weights `json:"judge"`
}

// Sample is all that [Extractor.Adapt] needs of a set of reviews. Samples merge exactly, in any order.
type Sample = judge.Sample

// Learnt returns all that e applies.
func (e *Extractor) Learnt() Learnt { return e.learnt }

// Sample offers a parsed review to s.
func (e *Extractor) Sample(s *Sample, p Parsed) { s.Add(e.Resolve(p), p.Split) }

// Adapt trains networks over an encoder on a sample of the corpus, and returns an Extractor that uses them.
func (e *Extractor) Adapt(ctx context.Context, encoder *infer.Encoder, s *Sample) (*Extractor, error) {
	j, err := judge.Fit(ctx, encoder, s)
	if err != nil {
		return nil, err
	}
	adapted := *e
	adapted.judge, adapted.learnt.Encoder, adapted.learnt.Networks = j, new(encoder.Info()), &Networks{j.Weights}
	return &adapted, nil
}

// Open returns an Extractor that extracts as the one that learnt all this did. It needs the
// same encoder. If there was none, it is [New].
func Open(learnt Learnt, encoder *infer.Encoder) (e *Extractor, err error) {
	e = New(learnt)
	switch want := learnt.Encoder; {
	case want == nil:
	case encoder == nil:
		return nil, fmt.Errorf("the mentions were judged with the encoder %s, which is needed to judge more; `seer setup --encoder %[1]s` installs it", want.Name)
	case encoder.Info().Checksum != want.Checksum:
		return nil, fmt.Errorf("the mentions were judged with the encoder %s (checksum %.12s), not with %s (%.12s)", want.Name, want.Checksum, encoder.Info().Name, encoder.Info().Checksum)
	case learnt.Networks == nil:
		return nil, errors.New("what was learnt names an encoder, but lacks the networks over it")
	default:
		e.judge, err = judge.New(learnt.Networks.Judge, encoder)
	}
	return e, err
}

// Extract is [Extractor.Resolve], and then the judgement of the networks if there are any.
// It also returns how many mentions they dropped as probably wrong.
func (e *Extractor) Extract(ctx context.Context, p Parsed) (mentions []corpus.Mention, dropped int, err error) {
	proposed := e.Resolve(p)
	if e.judge == nil {
		return proposed, 0, nil
	}
	mentions, err = e.judge.Review(ctx, proposed)
	return mentions, len(proposed) - len(mentions), err
}

// Vector returns the corpus.Mention.Vector of a sentence, which is "" with no encoder.
func (e *Extractor) Vector(ctx context.Context, sentence string) (string, error) {
	if e.judge == nil {
		return "", nil
	}
	encoding, err := e.judge.Read(ctx, sentence)
	return e.judge.Vector(encoding), err
}
