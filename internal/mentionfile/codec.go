package mentionfile

import (
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bincode"
	"github.com/seer-toolkit/seer/internal/extraction"
)

// codec turns the mentions of a review into bytes and back. They are read many times, so unlike
// an extraction it numbers the names, and keeps a sentence once for all its mentions.
type codec struct {
	// names has each aspect and opinion, by its number.
	names []string
	ids   map[string]int
}

// record is a mention as it is stored.
type record struct {
	corpus.Mention
	aspect, opinion int
	// sameSentence is set where Text and Vector are those of the record before.
	sameSentence bool
}

func (r *record) code(c *bincode.Coder) {
	bincode.Int(c, &r.aspect)
	bincode.Int(c, &r.opinion)
	if c.Flag(&r.sameSentence); !r.sameSentence {
		c.Text(&r.Text)
		c.Text(&r.Vector)
	}
	extraction.CodeNumbers(c, &r.Mention)
}

func (c *codec) id(name string) int {
	id, ok := c.ids[name]
	if !ok {
		name, id = strings.Clone(name), len(c.names) // a copy, since name may be part of a long text
		c.ids[name], c.names = id, append(c.names, name)
	}
	return id
}

// encode appends the mentions of a review, after first, the number of all before them.
func (c *codec) encode(dst []byte, mentions []corpus.Mention, first int) []byte {
	return bincode.Append(dst, func(coder *bincode.Coder) {
		bincode.Int(coder, &first)
		bincode.Int(coder, new(len(mentions)))
		for i, m := range mentions {
			r := record{m, c.id(m.Aspect), c.id(m.Opinion), i > 0 && m.Text == mentions[i-1].Text && m.Vector == mentions[i-1].Vector}
			r.code(coder)
		}
	})
}

// decode undoes encode, and appends the mentions to dst. Only this process has had the bytes, so they are sound.
func (c *codec) decode(dst []corpus.Mention, data []byte, review int) (_ []corpus.Mention, first int) {
	bincode.Decode(data, func(coder *bincode.Coder) {
		r, count := record{Mention: corpus.Mention{Review: review}}, 0
		bincode.Int(coder, &first)
		bincode.Int(coder, &count)
		for range count {
			r.code(coder)
			r.Aspect, r.Opinion = c.names[r.aspect], c.names[r.opinion]
			dst = append(dst, r.Mention)
		}
	})
	return dst, first
}
