package judge

import (
	"context"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/judge/examples"
	"github.com/seer-toolkit/seer/internal/parallel"
)

// Fit adapts the pretrained heads to a sample of a corpus. For a corpus that is too large
// to encode, it distils them into a student.
func Fit(ctx context.Context, encoder *infer.Encoder, sample *Sample) (*Judge, error) {
	base, err := pretrainedHeads(ctx, encoder)
	if err != nil {
		return nil, err
	}
	return fitFrom(ctx, encoder, base, sample)
}

func fitFrom(ctx context.Context, encoder *infer.Encoder, base heads, sample *Sample) (*Judge, error) {
	j := &Judge{Weights{Student: sample.Bytes > maxEncodedBytes, Heads: base}, encoder, map[string]infer.Encoding{}}
	sample.trim()
	few := sample.Sentences[:min(len(sample.Sentences), adaptSentences)]
	texts := textsOf(few)
	encodings, err := j.fitVectors(ctx, texts)
	if err != nil {
		return nil, err
	}
	if err := j.adapt(ctx, few, encodings); err != nil {
		return nil, err
	}
	if j.Student {
		return j, j.distil(ctx, sample.Sentences, encodings)
	}
	for i, text := range texts {
		j.encoded[text] = encodings[i]
	}
	return j, nil
}

func textsOf(sentences []SampledSentence) []string {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.Mentions[0].Text
	}
	return texts
}

// adapt learns what is typical of the sentences, and fine-tunes the heads on their weak labels.
func (w *Weights) adapt(ctx context.Context, sentences []SampledSentence, encodings []infer.Encoding) (err error) {
	var mentions []corpus.Mention
	var cases []example
	for i, s := range sentences {
		for _, m := range s.Mentions {
			mentions, cases = append(mentions, m), append(cases, example{features: pool(encodings[i], m.AspectSpan, m.OpinionSpan)})
		}
	}
	w.Typicality = newTypicality(w.Heads.standardiser, cases)
	parallel.For(len(cases), func(i int) { cases[i].target = w.weakLabel(cases[i].features, mentions[i]) })
	w.Heads, err = w.Heads.trained(ctx, cases, fineTuning)
	return err
}

// weakLabel is what a mention of the user's corpus teaches: the heads' own answers, with the
// share of the rules' verdict set to the mention's Confidence, which also knows the rules,
// the rest of the review and its rating.
func (w *Weights) weakLabel(f features, m corpus.Mention) answers {
	scores, a := w.scores(f, m)
	if m.Polarity == 0 {
		return a
	}
	verdict := praise
	if m.Polarity < 0 {
		verdict = complaint
	}
	rest := max(1-a[verdict], minProbability)
	for i := range irrealis + 1 {
		a[i] *= (1 - scores.Confidence) / rest
	}
	a[verdict] = scores.Confidence
	return a
}

// distil replaces the heads by ones over the input embeddings. These learn the old ones' answers
// about the sentences, and the model-written examples, which have the rare faults. encoded has the first sentences' encodings.
func (j *Judge) distil(ctx context.Context, sentences []SampledSentence, encoded []infer.Encoding) error {
	texts, answered := textsOf(sentences), make([][]example, len(sentences))
	answer := func(i int, encoding infer.Encoding) {
		embeddings := j.encoder.Lookup(texts[i])
		for _, m := range sentences[i].Mentions {
			target := j.Heads.predict(j.Heads.standardised(pool(encoding, m.AspectSpan, m.OpinionSpan)))
			answered[i] = append(answered[i], example{pool(embeddings, m.AspectSpan, m.OpinionSpan), target})
		}
	}
	known := len(encoded)
	parallel.For(known, func(i int) { answer(i, encoded[i]) })
	err := j.encoder.EncodeSubwords(ctx, texts[known:], func(i int, encoding infer.Encoding) { answer(known+i, encoding) })
	if err != nil {
		return err
	}
	cases := slices.Concat(answered...)
	sampled := len(cases)
	for _, e := range examples.All() {
		cases = append(cases, labelled(e, j.encoder.Lookup(e.Text)))
	}
	// Typicality needs features that are centred on the examples, as the teacher's are, and not on the corpus itself.
	student := heads{standardiser: newStandardiser(cases[sampled:], j.encoder.Info().Width)}
	j.Typicality = newTypicality(student.standardiser, cases[:sampled])
	j.Heads, err = student.trained(ctx, cases, fromScratch)
	return err
}
