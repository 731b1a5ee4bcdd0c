package mentionfile

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
)

// codec turns the mentions of a review into bytes and back. Only the process that wrote
// the bytes reads them, so they have no version and no checks.
type codec struct {
	// names has each aspect and opinion, by the number that stands for it.
	names []string
	ids   map[string]int
	// text and vector are those of the review's last mention, which the next often shares.
	text, vector string
}

// The flags of a mention.
const (
	negated = 1 << iota
	sameSentence
)

// startReview appends what precedes a review's mentions: the number of all before them.
func (c *codec) startReview(b []byte, first int) []byte {
	c.text, c.vector = "", ""
	return binary.AppendVarint(b, int64(first))
}

func (c *codec) id(name string) int {
	id, ok := c.ids[name]
	if !ok {
		name, id = strings.Clone(name), len(c.names) // a copy, since name may be part of a long text
		c.ids[name], c.names = id, append(c.names, name)
	}
	return id
}

func (c *codec) encode(b []byte, m *corpus.Mention) []byte {
	flags := 0
	if m.Negated {
		flags |= negated
	}
	if m.Text == c.text && m.Vector == c.vector {
		flags |= sameSentence
	}
	for _, n := range [...]int{
		flags, int(m.Polarity), c.id(m.Aspect), c.id(m.Opinion), m.Offset,
		m.AspectSpan.Start, m.AspectSpan.End, m.OpinionSpan.Start, m.OpinionSpan.End,
	} {
		b = binary.AppendVarint(b, int64(n))
	}
	for _, score := range [...]float32{m.Scores.Confidence, m.Scores.Standalone, m.Scores.Specific, m.Scores.Unsafe} {
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(score))
	}
	if c.text, c.vector = m.Text, m.Vector; flags&sameSentence == 0 {
		b = append(binary.AppendVarint(b, int64(len(m.Text))), m.Text...)
		b = append(binary.AppendVarint(b, int64(len(m.Vector))), m.Vector...)
	}
	return b
}

// decode appends the mentions in a review's bytes to dst. It keeps no part of data.
func (c *codec) decode(dst []corpus.Mention, data cursor, review int) (_ []corpus.Mention, first int) {
	first = data.number()
	for m := (corpus.Mention{Review: review}); len(data) > 0; dst = append(dst, m) {
		flags := data.number()
		m.Negated, m.Polarity = flags&negated != 0, int8(data.number())
		m.Aspect, m.Opinion, m.Offset = c.names[data.number()], c.names[data.number()], data.number()
		m.AspectSpan = corpus.Span{Start: data.number(), End: data.number()}
		m.OpinionSpan = corpus.Span{Start: data.number(), End: data.number()}
		m.Scores = corpus.Scores{Confidence: data.float(), Standalone: data.float(), Specific: data.float(), Unsafe: data.float()}
		if flags&sameSentence == 0 {
			m.Text, m.Vector = data.text(), data.text()
		}
	}
	return dst, first
}

// cursor is the bytes that are left to read.
type cursor []byte

func (c *cursor) next(n int) (data []byte) {
	data, *c = (*c)[:n], (*c)[n:]
	return data
}

func (c *cursor) number() int {
	n, size := binary.Varint(*c)
	c.next(size)
	return int(n)
}

func (c *cursor) float() float32 { return math.Float32frombits(binary.LittleEndian.Uint32(c.next(4))) }

func (c *cursor) text() string { return string(c.next(c.number())) }
