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
	sample.trim()
	j := &Judge{encoder: encoder, encoded: map[string]infer.Encoding{}}
	j.Student = sample.Bytes > maxEncodedBytes
	few := sample.Sentences[:min(len(sample.Sentences), adaptSentences)]
	texts := textsOf(few)
	encodings, err := j.fitVectors(ctx, texts)
	if err != nil {
		return nil, err
	}
	cases := make([][]example, len(few))
	parallel.For(len(few), func(i int) {
		for _, m := range few[i].Mentions {
			f := pool(encodings[i], m.AspectSpan, m.OpinionSpan)
			cases[i] = append(cases[i], example{f, weakLabel(base.predict(f), m)})
		}
	})
	if j.Heads, err = base.trained(ctx, slices.Concat(cases...), fineTuning); err != nil {
		return nil, err
	}
	if j.Student {
		j.Heads, err = distil(ctx, encoder, j.Heads, sample.Sentences)
		return j, err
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

// weakLabel is what a mention of the user's corpus teaches: the heads' own answers, with the
// share of the rules' verdict set to the confidence that they reach together with the
// rules and the review's rating. A mention that is surely right is seldom a fragment either.
func weakLabel(a answers, m corpus.Mention) answers {
	if m.Polarity == 0 {
		return a
	}
	right, verdict := confidence(a, m), praise
	if m.Polarity < 0 {
		verdict = complaint
	}
	rest := max(1-a[verdict], minProbability)
	for i := range irrealis + 1 {
		a[i] *= (1 - right) / rest
	}
	a[verdict] = right
	a[fragment] *= 1 - right/2
	a[standalone] = 1 - a[fragment]
	return a
}

// distil trains heads over the input embeddings, on the teacher's answers about the
// sentences and on the model-written examples, which have the rare faults.
func distil(ctx context.Context, encoder *infer.Encoder, teacher heads, sentences []SampledSentence) (heads, error) {
	texts, cases := textsOf(sentences), make([][]example, len(sentences)+1)
	err := encoder.EncodeSubwords(ctx, texts, func(i int, encoding infer.Encoding) {
		embeddings := encoder.Lookup(texts[i])
		for _, m := range sentences[i].Mentions {
			cases[i] = append(cases[i], example{pool(embeddings, m.AspectSpan, m.OpinionSpan), teacher.predict(pool(encoding, m.AspectSpan, m.OpinionSpan))})
		}
	})
	if err != nil {
		return heads{}, err
	}
	for _, e := range examples.All() {
		cases[len(sentences)] = append(cases[len(sentences)], labelled(e, encoder.Lookup(e.Text)))
	}
	return newHeads(ctx, slices.Concat(cases...), encoder.Info().Width)
}
