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
const mergeFanIn = 256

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

// extractPipeline takes the steps of package extractor. Its elements are the numbers of parts,
// and each step that needs what was learnt waits for the name of its file, as a side input.
func extractPipeline(s beam.Scope, work workFolder, parts int, withEncoder bool) {
	merged := func(s beam.Scope, merge any, keyed beam.PCollection) beam.PCollection {
		return beam.Combine(s, merge, beam.DropKey(s, beam.CombinePerKey(s, merge, keyed)))
	}
	numbers := partNumbers(s, parts)
	allCounts := merged(s.Scope("Counts"), mergeCounts, beam.ParDo(s, &parseStep{work}, numbers))
	learnt := beam.ParDo(s, &learnStep{work}, allCounts)
	if withEncoder {
		samples := beam.ParDo(s, &sampleStep{work}, numbers, beam.SideInput{Input: learnt})
		learnt = beam.ParDo(s, &adaptStep{work}, merged(s.Scope("Samples"), mergeSamples, samples))
	}
	beam.ParDo0(s, &resolveStep{work}, numbers, beam.SideInput{Input: learnt})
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

func (l *learnStep) ProcessElement(ctx context.Context, total countsElement) (file string, err error) {
	defer markError(ctx, &err)
	settings, err := extractSettingsOf(ctx, l.Work)
	if err != nil {
		return "", err
	}
	return rulesFile, putLearnt(ctx, l.Work, rulesFile, total.all.Learn(settings.Custom))
}

// sampleStep samples the sentences of a part.
type sampleStep struct{ Work workFolder }

func (s *sampleStep) ProcessElement(ctx context.Context, part int, learntFile string) (key int, total sampleElement, err error) {
	defer markError(ctx, &err)
	e, err := extractorOf(ctx, s.Work, learntFile)
	if err != nil {
		return 0, total, err
	}
	total.all = new(extractor.Sample)
	err = mapParsed(ctx, s.Work, part, func(shard extractor.Shard) (*extractor.Sample, error) { return e.SampleShard(shard), nil }, total.all.Merge)
	return part / mergeFanIn, total, err
}

// adaptStep trains the networks over the encoder, on the sample of the whole corpus.
type adaptStep struct{ Work workFolder }

func (a *adaptStep) ProcessElement(ctx context.Context, total sampleElement) (file string, err error) {
	defer markError(ctx, &err)
	settings, err := extractSettingsOf(ctx, a.Work)
	if err != nil {
		return "", err
	}
	e, err := extractorOf(ctx, a.Work, rulesFile)
	if err != nil {
		return "", err
	}
	encoder, err := encoderOf(ctx, a.Work)
	if err != nil {
		return "", err
	}
	if e, err = e.Adapt(ctx, encoder, total.all, settings.Labels...); err != nil {
		return "", err
	}
	return networksFile, putLearnt(ctx, a.Work, networksFile, e.Learnt())
}

// resolveStep finds the mentions of a part, and keeps them in a file.
type resolveStep struct{ Work workFolder }

func (r *resolveStep) ProcessElement(ctx context.Context, part int, learntFile string) (err error) {
	defer markError(ctx, &err)
	e, err := extractorOf(ctx, r.Work, learntFile)
	if err != nil {
		return err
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
		return err
	}
	return r.Work.put(ctx, partName(mentionParts, part), all)
}

// putLearnt writes what was learnt as JSON, in which form a model holds it too.
func putLearnt(ctx context.Context, w workFolder, name string, learnt extractor.Learnt) error {
	encoded, err := json.Marshal(learnt)
	if err != nil {
		return err
	}
	return w.put(ctx, name, encoded)
}
