package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/extractor"
)

// What a worker opens once for an extraction.
var (
	jobSettings perProcess[extractSettings]
	encoders    perProcess[*infer.Encoder]
	extractors  perProcess[*extractor.Extractor]
)

func extractSettingsOf(ctx context.Context, w workFolder) (extractSettings, error) {
	return jobSettings.get(string(w), func() (extractSettings, error) { return get[extractSettings](ctx, w, settingsFile) })
}

// encoderOf returns the job's encoder, which must be the one that the launcher has.
func encoderOf(ctx context.Context, w workFolder) (*infer.Encoder, error) {
	return encoders.get(string(w), func() (_ *infer.Encoder, err error) {
		settings, err := extractSettingsOf(ctx, w)
		if err != nil {
			return nil, err
		}
		var copies downloads
		defer copies.close(&err) // an open encoder needs no file
		choice, err := copies.fetch(ctx, settings.Encoder)
		if err != nil {
			return nil, err
		}
		encoder, err := infer.OpenEncoder(choice, infer.Options{Runtime: settings.Runtime})
		if err == nil && (encoder == nil || encoder.Info().Checksum != settings.Checksum) {
			_ = encoder.Close() // it was not used
			return nil, fmt.Errorf("it lacks the launcher's encoder (checksum %.12s) as --encoder %s; run `seer setup` there, or name a folder that all workers can read", settings.Checksum, settings.Encoder)
		}
		return encoder, err
	})
}

// extractorOf returns the Extractor that applies a file of what was learnt.
func extractorOf(ctx context.Context, w workFolder, learntFile string) (*extractor.Extractor, error) {
	return extractors.get(w.path(learntFile), func() (*extractor.Extractor, error) {
		encoded, err := get[[]byte](ctx, w, learntFile)
		if err != nil {
			return nil, err
		}
		var learnt extractor.Learnt
		if err := json.Unmarshal(encoded, &learnt); err != nil {
			return nil, err
		}
		var encoder *infer.Encoder
		if learnt.Encoder != nil {
			if encoder, err = encoderOf(ctx, w); err != nil {
				return nil, err
			}
		}
		return extractor.Open(learnt, encoder)
	})
}

// parserOf returns the Extractor that parses, which needs nothing learnt.
func parserOf(ctx context.Context, w workFolder) (*extractor.Extractor, error) {
	return extractors.get(w.path(settingsFile), func() (*extractor.Extractor, error) {
		settings, err := extractSettingsOf(ctx, w)
		return extractor.New(extractor.Learnt{Custom: settings.Custom}), err
	})
}
