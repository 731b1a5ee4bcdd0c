package main

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/internal/extraction"
	"github.com/seer-toolkit/seer/internal/extraction/records"
	"github.com/seer-toolkit/seer/internal/extractor"
)

// The work files of an extraction.
const (
	settingsFile = "settings" // extractSettings, or explainSettings
	reviewParts  = "reviews"  // shards of extractor.Review
	parsedParts  = "parsed"   // each an encoded extractor.Shard
	rulesFile    = "rules"    // the JSON of what was learnt from the countsElement
	networksFile = "networks" // the same, with the networks over the encoder
	mentionParts = "mentions" // foundReviews
)

// mergeFanIn is how many parts' counts or samples one worker merges, before another merges the results.
// It is a variable so that a test needs only a few parts.
var mergeFanIn = 256

type extractSettings struct {
	Custom extract.Custom
	Labels []extract.LabelledSentence
	// Encoder is as --encoder gives it, or "" for none. Checksum is what the launcher found for it.
	Encoder, Checksum string
	Runtime           string
}

// foundReview is what was found in one review.
type foundReview struct {
	Mentions []byte // encoded
	Omitted  records.Omitted
}

// extractPipeline takes the steps of package extractor. A step for each part is given the
// part's number, and a step for the whole corpus returns a signal that starts the next.
func extractPipeline(s beam.Scope, work workFolder, parts int, learntFile string) {
	merged := func(s beam.Scope, merge any, keyed beam.PCollection) beam.PCollection {
		partial := beam.DropKey(s, beam.CombinePerKey(s, merge, keyed))
		if parts <= mergeFanIn {
			return partial // there was one key
		}
		return beam.Combine(s, merge, partial)
	}
	counts := beam.ParDo(s, &parseStep{work}, partNumbers(s, parts, beam.Impulse(s)))
	learnt := beam.ParDo(s, &learnStep{work}, merged(s.Scope("Counts"), mergeCounts, counts))
	if learntFile == networksFile {
		samples := beam.ParDo(s, &sampleStep{work}, partNumbers(s, parts, learnt))
		learnt = beam.ParDo(s, &adaptStep{work}, merged(s.Scope("Samples"), mergeSamples, samples))
	}
	finish(s, beam.ParDo(s, &resolveStep{work, learntFile}, partNumbers(s, parts, learnt)))
}

// These elements hide their fields from Beam, whose own coder cannot carry them.
type (
	countsElement struct{ all *extractor.Counts }
	sampleElement struct{ all *extractor.Sample }
)

func init() {
	beam.RegisterCoder(reflect.TypeFor[countsElement](), encodeCounts, decodeCounts)
	beam.RegisterCoder(reflect.TypeFor[sampleElement](), encodeSample, decodeSample)
	beam.RegisterFunction(mergeCounts)
	beam.RegisterFunction(mergeSamples)
	beam.RegisterDoFn(&parseStep{})
	beam.RegisterDoFn(&learnStep{})
	beam.RegisterDoFn(&sampleStep{})
	beam.RegisterDoFn(&adaptStep{})
	beam.RegisterDoFn(&resolveStep{})
}

func encodeCounts(c countsElement) ([]byte, error) { return encode(c.all) }

func encodeSample(s sampleElement) ([]byte, error) { return encode(s.all) }

func decodeCounts(data []byte) (countsElement, error) {
	all, err := decode[extractor.Counts](data)
	return countsElement{&all}, err
}

func decodeSample(data []byte) (sampleElement, error) {
	all, err := decode[extractor.Sample](data)
	return sampleElement{&all}, err
}

func mergeCounts(a, b countsElement) countsElement {
	a.all.Merge(b.all)
	return a
}

func mergeSamples(a, b sampleElement) sampleElement {
	a.all.Merge(b.all)
	return a
}

// parseStep parses the reviews of a part, keeps them in a file, and returns their counts.
type parseStep struct{ Work workFolder }

func (p *parseStep) ProcessElement(ctx context.Context, part int) (key int, total countsElement, err error) {
	defer markError(ctx, &err)
	e, err := parserOf(ctx, p.Work)
	if err != nil {
		return 0, total, err
	}
	shards, err := get[[][]extractor.Review](ctx, p.Work, partName(reviewParts, part))
	if err != nil {
		return 0, total, err
	}
	type parsedShard struct {
		encoded []byte
		counts  *extractor.Counts
	}
	var parsed [][]byte
	total.all = new(extractor.Counts)
	err = onAllCores(ctx, slices.Values(shards), func(shard []extractor.Review) (parsedShard, error) {
		reviews, more := e.Parse(shard)
		encoded, err := extractor.Shard(reviews).MarshalBinary()
		return parsedShard{encoded, more}, err
	}, func(shard parsedShard) error {
		total.all.Merge(shard.counts)
		parsed = append(parsed, shard.encoded)
		return nil
	})
	if err != nil {
		return 0, total, err
	}
	return part / mergeFanIn, total, p.Work.put(ctx, partName(parsedParts, part), parsed)
}

// mapParsed calls work with each parsed shard of a part, on all cores, and take with the results, in order.
func mapParsed[T any](ctx context.Context, w workFolder, part int, work func(extractor.Shard) (T, error), take func(T)) error {
	shards, err := get[[][]byte](ctx, w, partName(parsedParts, part))
	if err != nil {
		return err
	}
	return onAllCores(ctx, slices.Values(shards), func(encoded []byte) (result T, err error) {
		var shard extractor.Shard
		if err := shard.UnmarshalBinary(encoded); err != nil {
			return result, err
		}
		return work(shard)
	}, func(result T) error {
		take(result)
		return nil
	})
}

// learnStep learns from the counts of the whole corpus.
type learnStep struct{ Work workFolder }

func (l *learnStep) ProcessElement(ctx context.Context, total countsElement) (signal []byte, err error) {
	defer markError(ctx, &err)
	settings, err := extractSettingsOf(ctx, l.Work)
	if err != nil {
		return nil, err
	}
	return nil, putLearnt(ctx, l.Work, rulesFile, total.all.Learn(settings.Custom))
}

// sampleStep samples the sentences of a part.
type sampleStep struct{ Work workFolder }

func (s *sampleStep) ProcessElement(ctx context.Context, part int) (key int, total sampleElement, err error) {
	defer markError(ctx, &err)
	e, err := extractorOf(ctx, s.Work, rulesFile)
	if err != nil {
		return 0, total, err
	}
	total.all = new(extractor.Sample)
	err = mapParsed(ctx, s.Work, part, func(shard extractor.Shard) (*extractor.Sample, error) { return e.SampleShard(shard), nil }, total.all.Merge)
	return part / mergeFanIn, total, err
}

// adaptStep trains the networks over the encoder, on the sample of the whole corpus.
type adaptStep struct{ Work workFolder }

func (a *adaptStep) ProcessElement(ctx context.Context, total sampleElement) (signal []byte, err error) {
	defer markError(ctx, &err)
	settings, err := extractSettingsOf(ctx, a.Work)
	if err != nil {
		return nil, err
	}
	e, err := extractorOf(ctx, a.Work, rulesFile)
	if err != nil {
		return nil, err
	}
	encoder, err := encoderOf(ctx, a.Work)
	if err != nil {
		return nil, err
	}
	if e, err = e.Adapt(ctx, encoder, total.all, settings.Labels...); err != nil {
		return nil, err
	}
	// This worker goes on with e itself, which need not encode the sample's sentences again.
	_, _ = extractors.get(a.Work.path(networksFile), func() (*extractor.Extractor, error) { return e, nil })
	return nil, putLearnt(ctx, a.Work, networksFile, e.Learnt())
}

// resolveStep finds the mentions of a part, and keeps them in a file.
type resolveStep struct {
	Work       workFolder
	LearntFile string
}

func (r *resolveStep) ProcessElement(ctx context.Context, part int) (done int, err error) {
	defer markError(ctx, &err)
	e, err := extractorOf(ctx, r.Work, r.LearntFile)
	if err != nil {
		return 0, err
	}
	var all []foundReview
	err = mapParsed(ctx, r.Work, part, func(shard extractor.Shard) ([]foundReview, error) {
		found, err := e.ExtractShard(ctx, shard)
		encoded := make([]foundReview, len(found))
		for i, review := range found {
			encoded[i] = foundReview{extraction.EncodeMentions(review.Mentions), review.Omitted}
		}
		return encoded, err
	}, func(shard []foundReview) { all = append(all, shard...) })
	if err != nil {
		return 0, err
	}
	return part, r.Work.put(ctx, partName(mentionParts, part), all)
}

// putLearnt writes what was learnt as JSON, in which form a model holds it too.
func putLearnt(ctx context.Context, w workFolder, name string, learnt extractor.Learnt) error {
	encoded, err := json.Marshal(learnt)
	if err != nil {
		return err
	}
	return w.put(ctx, name, encoded)
}
