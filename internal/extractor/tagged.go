package extractor

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/judge"
	"github.com/seer-toolkit/seer/internal/labels"
	"github.com/seer-toolkit/seer/internal/tagger"
	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

const (
	// The judge's scale is that of the rules' verdicts. So the confidence of any other is at most
	// the tagger's probability, and without labels ownCeiling times that.
	ownCeiling = 0.9
	// After a user's labels, the log odds of the tagger's probability are added too, up to this size.
	maxTaggerOdds = 3
)

// taggedBytes is how much text is encoded for the tagger alone, which is about 1,700 sentences.
const taggedBytes = 150_000

// taggedShare returns the Networks.TaggedShare of a corpus. A user's labels apply to all of it, whatever that costs.
func (e *Extractor) taggedShare(s *Sample) float64 {
	unread := s.AllBytes
	if !e.judge.Student {
		unread -= s.Bytes
	}
	if e.tagger.Labelled {
		return 1
	}
	return taggedBytes / float64(max(unread, taggedBytes))
}

// taggerEncoder returns the tagger's encoder. That is the judge's, with the sentences that it has
// encoded already, unless the judge is a student and reads no context.
func taggerEncoder(encoder *infer.Encoder, j *judge.Judge) tagger.Encoder {
	if j.Student {
		return tagger.NewEncoder(encoder)
	}
	return tagger.Encoder{EncoderInfo: encoder.Info(), Encode: j.Read}
}

// tag returns the verdicts of a review as the tagger leaves them, with its own among them, and
// how many of the rules' it overruled. It notes the sentences that the judge need not read again.
func (e *Extractor) tag(ctx context.Context, p Parsed, verdicts []verdict, read map[string]infer.Encoding) (all []verdict, overruled int, err error) {
	whole := float64(xxhash.Sum64String(p.Text)) <= e.learnt.Networks.TaggedShare*math.MaxUint64
	for _, sentence := range p.Sentences {
		n := 0
		for n < len(verdicts) && verdicts[n].Sentence == sentence {
			n++
		}
		rules, text := verdicts[:n:n], sentence.Of(p.Text)
		if verdicts = verdicts[n:]; whole || n > 0 && !e.judge.Student {
			encoding, err := e.encoder.Encode(ctx, text)
			if err != nil {
				return nil, 0, err
			}
			if rules, n = e.tagSentence(p, sentence, encoding, rules); !e.judge.Student {
				read[text] = encoding
			}
			overruled += n
		}
		all = append(all, rules...)
	}
	return all, overruled, nil
}

// tagSentence is tag for one sentence, of which the rules have these verdicts.
func (e *Extractor) tagSentence(p Parsed, sentence english.Span, encoding infer.Encoding, rules []verdict) (verdicts []verdict, overruled int) {
	var proposed, unattached []verdict
	var proposals []labels.Triplet
	for _, v := range rules {
		if v.aspect.Name == "" {
			unattached = append(unattached, v)
			continue
		}
		proposed = append(proposed, v)
		proposals = append(proposals, labels.Triplet{Aspect: within(sentence, v.aspect.Span), Opinion: within(sentence, v.opinion.Span), Polarity: v.Polarity})
	}
	overruled = len(proposed)
	for _, m := range e.tagger.Tag(sentence.Of(p.Text), encoding, proposals) {
		odds, ceiling := 0.0, ownCeiling*m.Probability
		if e.tagger.Labelled {
			odds, ceiling = min(max(math.Log(float64(m.Probability/(1-m.Probability))), -maxTaggerOdds), maxTaggerOdds), m.Probability
		}
		if m.Proposal >= 0 {
			v := proposed[m.Proposal]
			v.Polarity, v.taggerOdds = m.Polarity, odds
			verdicts, overruled = append(verdicts, v), overruled-1
		} else if v, ok := e.ownVerdict(p, sentence, m); ok {
			v.taggerOdds, v.ceiling = odds, ceiling
			verdicts = append(verdicts, v)
			// The opinion has found its aspect.
			unattached = slices.DeleteFunc(unattached, func(u verdict) bool {
				return max(u.opinion.Span.Start, v.opinion.Span.Start) < min(u.opinion.Span.End, v.opinion.Span.End)
			})
		}
	}
	verdicts = append(verdicts, unattached...)
	slices.SortStableFunc(verdicts, func(a, b verdict) int { return cmp.Compare(a.opinion.Span.Start, b.opinion.Span.Start) })
	return verdicts, overruled
}

// ownVerdict puts a mention that only the tagger found through the checks that the rules' candidates pass.
func (e *Extractor) ownVerdict(p Parsed, sentence english.Span, m tagger.Mention) (v verdict, ok bool) {
	place := func(w *parse.Words) {
		w.Span.Start, w.Span.End = w.Span.Start+sentence.Start, w.Span.End+sentence.Start
	}
	opinion, vetoes := parse.Name(m.Opinion), e.learnt.Custom.NotOpinions
	place(&opinion)
	reading, sure := parse.ReadingOf(m.Aspect, opinion)
	for i := range reading.Aspect {
		place(&reading.Aspect[i])
	}
	if !e.tagger.Labelled && !sure ||
		slices.ContainsFunc(m.Opinion, func(w parse.Word) bool { return slices.Contains(vetoes, w.Word) || slices.Contains(vetoes, w.Base) }) {
		return v, false
	}
	c := parse.Candidate{
		Sentence: sentence, Readings: []parse.Reading{reading}, Opinion: opinion, Base: cmp.Or(m.Opinion[0].Base, opinion.Name), Polarity: m.Polarity,
		Attributive: m.Opinion[0].Unit == m.Aspect[0].Unit && m.Opinion[0].Is(lexicon.Opinions), Negated: m.Negated, Certainty: parse.Doubtful,
	}
	if m.Negated {
		c.Polarity = -c.Polarity
	}
	if e.tagger.Labelled {
		c.Certainty = parse.Likely
	} else if e.learnt.ratingsContradict(c) {
		return v, false
	}
	p.Candidates = []parse.Candidate{c}
	if found := e.verdicts(p); len(found) > 0 && found[0].aspect.Name != "" && !found[0].ofProduct {
		return found[0], true
	}
	return v, false
}

// ratingsContradict reports whether the ratings gave a candidate's adjective another polarity, or none.
func (l *Learnt) ratingsContradict(c parse.Candidate) bool {
	effect, ok := l.Effects[pairOf(c, c.Readings[0].Aspect[0].Name).key(c.Attributive)]
	return ok && effect != c.Polarity || !ok && listed(l.Neutral, c.Base)
}

// limitConfidence holds the judged mentions of a review to the ceilings of its verdicts.
func limitConfidence(mentions []corpus.Mention, verdicts []verdict) {
	type place struct {
		sentence        int
		aspect, opinion corpus.Span
	}
	ceilings := map[place]float32{}
	for _, v := range verdicts {
		if v.ceiling > 0 {
			const hundredths = 100 // keep a profile's cells short
			ceilings[place{v.Sentence.Start, within(v.Sentence, v.aspect.Span), within(v.Sentence, v.opinion.Span)}] = float32(int(v.ceiling*hundredths)) / hundredths
		}
	}
	for i, m := range mentions {
		if ceiling, ok := ceilings[place{m.Offset, m.AspectSpan, m.OpinionSpan}]; ok {
			mentions[i].Scores.Confidence = min(m.Scores.Confidence, ceiling)
		}
	}
}

// sureConfidence is the rules' confidence from which a mention teaches the tagger.
const sureConfidence = 0.8

// sureSentences returns the first sentences of a sample that have sure mentions, with those alone.
func sureSentences(s *Sample) (sentences []labels.Sentence) {
	for _, sampled := range s.Sentences {
		sure := slices.DeleteFunc(slices.Clone(sampled.Mentions), func(m corpus.Mention) bool { return m.Aspect == "" || m.Scores.Confidence < sureConfidence })
		if len(sure) == 0 {
			continue
		}
		sentence := labels.Sentence{Text: sure[0].Text}
		for _, m := range sure {
			sentence.Triplets = append(sentence.Triplets, labels.Triplet{Aspect: m.AspectSpan, Opinion: m.OpinionSpan, Polarity: m.Polarity})
		}
		if sentences = append(sentences, sentence); len(sentences) == tagger.SureSentences {
			break
		}
	}
	return sentences
}
