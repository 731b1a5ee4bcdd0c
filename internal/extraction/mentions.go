package extraction

import (
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bincode"
	"github.com/seer-toolkit/seer/internal/extraction/records"
)

// EncodeMentions returns the mentions of one review as a file holds them, which is without their Review.
func EncodeMentions(mentions []corpus.Mention) []byte {
	return bincode.Append(nil, mentionFields(&mentions))
}

// DecodeMentions undoes EncodeMentions.
func DecodeMentions(encoded []byte) (mentions []corpus.Mention, err error) {
	if !bincode.Decode(encoded, mentionFields(&mentions)) || slices.ContainsFunc(mentions, isImpossible) {
		return nil, records.ErrDamaged
	}
	return mentions, nil
}

func isImpossible(m corpus.Mention) bool {
	inside := func(s corpus.Span) bool { return 0 <= s.Start && s.Start <= s.End && s.End <= len(m.Text) }
	return m.Offset < 0 || m.Polarity < -1 || m.Polarity > 1 || !inside(m.AspectSpan) || !inside(m.OpinionSpan)
}

// mentionFields lists what a file holds of each mention, in order.
func mentionFields(mentions *[]corpus.Mention) func(*bincode.Coder) {
	return func(c *bincode.Coder) {
		bincode.List(c, mentions, func(m *corpus.Mention) {
			for _, text := range [...]*string{&m.Text, &m.Vector, &m.Aspect, &m.Opinion} {
				c.Text(text)
			}
			CodeNumbers(c, m)
		})
	}
}

// CodeNumbers codes all of a mention but its strings and its Review.
func CodeNumbers(c *bincode.Coder, m *corpus.Mention) {
	for _, place := range [...]*int{&m.Offset, &m.AspectSpan.Start, &m.AspectSpan.End, &m.OpinionSpan.Start, &m.OpinionSpan.End} {
		bincode.Int(c, place)
	}
	bincode.Int(c, &m.Polarity)
	c.Flag(&m.Negated)
	for _, score := range [...]*float32{&m.Scores.Confidence, &m.Scores.Standalone, &m.Scores.Specific, &m.Scores.Unsafe} {
		c.Float32(score)
	}
}
