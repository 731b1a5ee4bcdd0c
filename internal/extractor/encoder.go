package extractor

import (
	"context"
	"errors"
	"fmt"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/judge"
	"github.com/seer-toolkit/seer/internal/labels"
	"github.com/seer-toolkit/seer/internal/tagger"
)

// Networks are the weights that were learnt over an encoder.
type Networks struct {
	Judge  judge.Weights  `json:"judge"`
	Tagger tagger.Weights `json:"tagger"`
	// TaggedShare is the share of reviews in which the tagger reads every sentence, and not only those that the judge encodes.
	TaggedShare float64 `json:"tagged_share"`
}

// Sample is all that [Extractor.Adapt] needs of a set of reviews. Samples merge exactly, in any order.
type Sample struct {
	judge.Sample
	// AllBytes is the size of all sentences, with a mention or none.
	AllBytes int
}

// Merge adds another sample to s.
func (s *Sample) Merge(other *Sample) {
	s.Sample.Merge(&other.Sample)
	s.AllBytes += other.AllBytes
}

// Learnt returns all that e applies.
func (e *Extractor) Learnt() Learnt { return e.learnt }

// Sample offers a parsed review to s.
func (e *Extractor) Sample(s *Sample, p Parsed) {
	s.Add(e.Resolve(p), p.Split)
	for _, sentence := range p.Sentences {
		s.AllBytes += sentence.End - sentence.Start
	}
}

// Adapt trains networks over an encoder on a sample of the corpus and on any labelled
// sentences, and returns an Extractor that uses them.
func (e *Extractor) Adapt(ctx context.Context, encoder *infer.Encoder, s *Sample, labelled ...labels.Sentence) (*Extractor, error) {
	j, err := judge.Fit(ctx, encoder, &s.Sample)
	if err != nil {
		return nil, err
	}
	adapted := New(e.learnt.withLabelledAspects(labelled))
	adapted.judge, adapted.encoder = j, taggerEncoder(encoder, j)
	if adapted.tagger, err = tagger.Fit(ctx, adapted.encoder, adapted.parser(), sureSentences(s), labelled); err != nil {
		return nil, err
	}
	adapted.learnt.Encoder = new(encoder.Info())
	adapted.learnt.Networks = &Networks{j.Weights, adapted.tagger.Weights, adapted.taggedShare(s)}
	return adapted, nil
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
		if e.judge, err = judge.New(learnt.Networks.Judge, encoder); err != nil {
			return nil, err
		}
		e.encoder = taggerEncoder(encoder, e.judge)
		e.tagger, err = tagger.New(learnt.Networks.Tagger, e.parser(), e.encoder.Width)
	}
	return e, err
}

// Extract is [Extractor.Resolve], with the tagger's mentions and the judge's scores if there are networks.
// It also returns how many mentions they dropped as probably wrong.
func (e *Extractor) Extract(ctx context.Context, p Parsed) (mentions []corpus.Mention, dropped int, err error) {
	if e.judge == nil {
		return e.Resolve(p), 0, nil
	}
	read := map[string]infer.Encoding{}
	verdicts, overruled, err := e.tag(ctx, p, e.verdicts(p), read)
	if err != nil {
		return nil, 0, err
	}
	proposed := e.mentions(verdicts, p)
	mentions, err = e.judge.Review(ctx, proposed, read)
	limitConfidence(mentions, verdicts)
	return mentions, overruled + len(proposed) - len(mentions), err
}

// Vector returns the corpus.Mention.Vector of a sentence, which is "" with no encoder.
func (e *Extractor) Vector(ctx context.Context, sentence string) (string, error) {
	if e.judge == nil {
		return "", nil
	}
	encoding, err := e.judge.Read(ctx, sentence)
	return e.judge.Vector(encoding), err
}
