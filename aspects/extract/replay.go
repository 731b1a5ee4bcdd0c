package extract

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extraction"
	"github.com/seer-toolkit/seer/internal/extraction/records"
	"github.com/seer-toolkit/seer/internal/extractor"
)

// runOrReplay extracts an input's mentions, unless that has been done.
func runOrReplay(ctx context.Context, in *corpus.Input, opts Options, emit func(corpus.Mention) error) (*Result, error) {
	findings := records.Of(in)
	if findings == nil {
		return run(ctx, in.Reviews, in.Texts, opts, emit)
	}
	learnt, err := extraction.Learnt(findings)
	if err != nil {
		return nil, err
	}
	if len(opts.Labels) > 0 {
		return nil, errors.New("labelled sentences cannot change an extraction; give them only to extract, or train on the raw reviews")
	}
	if what := opts.unmetBy(learnt); what != "" {
		return nil, fmt.Errorf("the extraction was not made with %s, and cannot be changed; extract again, or train on the raw reviews", what)
	}
	t := tally{aspects: names{}, opinions: names{}, emit: emit}
	err = findings.Mentions(ctx, func(encoded []byte) error {
		mentions, err := extraction.DecodeMentions(encoded)
		return errors.Join(err, t.addReview(extractor.Found{Mentions: mentions}))
	})
	if err != nil {
		return nil, err
	}
	t.omitted = findings.Omitted
	return t.result(learnt), nil
}

// unmetBy names an option that the run which learnt all this did not have, or is "".
func (o Options) unmetBy(learnt Learnt) string {
	switch {
	case !reflect.ValueOf(o.Custom).IsZero() && !reflect.DeepEqual(o.Custom, learnt.Custom):
		return "this lexicon"
	case o.Encoder != nil && learnt.Encoder != nil && o.Encoder.Info().Checksum != learnt.Encoder.Checksum:
		return fmt.Sprintf("the encoder %s (checksum %.12s)", o.Encoder.Info().Name, o.Encoder.Info().Checksum)
	}
	return ""
}
