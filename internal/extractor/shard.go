package extractor

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/text/english"
)

// Shard is parsed reviews with a binary encoding, which is several times quicker than gob's own.
// It serves between the steps of one run, and may change with any release.
type Shard []Parsed

// MarshalBinary encodes s. It never fails.
func (s Shard) MarshalBinary() ([]byte, error) {
	size := 0
	for i := range s {
		size += len(s[i].Text)
	}
	c := coder{data: make([]byte, 0, 2*size)}
	codeList(&c, (*[]Parsed)(&s), c.parsed)
	return c.data, nil
}

// UnmarshalBinary undoes MarshalBinary.
func (s *Shard) UnmarshalBinary(data []byte) error {
	c := coder{data: data, decoding: true}
	if codeList(&c, (*[]Parsed)(s), c.parsed); c.damaged || len(c.data) > 0 {
		return errors.New("the parsed reviews are damaged")
	}
	return nil
}

// coder appends values to data, or else decodes them from its start. So one list of fields serves both ways.
type coder struct {
	data              []byte
	decoding, damaged bool
}

func (c *coder) parsed(p *Parsed) {
	c.text(&p.User)
	c.text(&p.Item)
	c.float(&p.Rating)
	c.flag(&p.Rated)
	codeInt(c, &p.Time)
	codeInt(c, &p.Split)
	c.text(&p.Text)
	codeList(c, &p.Candidates, c.candidate)
	codeList(c, &p.Sentences, c.span)
	c.flag(&p.NotEnglish)
	codeInt(c, &p.Garbled)
	c.text(&p.Title.Head)
	codeList(c, &p.Title.Words, c.text)
	codeList(c, &p.AfterThis, c.text)
}

func (c *coder) candidate(v *parse.Candidate) {
	c.span(&v.Sentence)
	codeList(c, &v.Readings, c.reading)
	c.words(&v.Opinion)
	c.text(&v.Base)
	codeInt(c, &v.Polarity)
	c.flag(&v.Relative)
	c.flag(&v.Attributive)
	c.flag(&v.Negated)
	codeInt(c, &v.Certainty)
}

func (c *coder) reading(r *parse.Reading) {
	codeList(c, &r.Aspect, c.words)
	c.words(&r.Opinion)
}

func (c *coder) words(w *parse.Words) {
	c.text(&w.Name)
	c.span(&w.Span)
}

func (c *coder) span(s *english.Span) {
	codeInt(c, &s.Start)
	codeInt(c, &s.End)
}

// number encodes n and returns it, or else returns the number that it decodes.
func (c *coder) number(n uint64) uint64 {
	if !c.decoding {
		c.data = binary.AppendUvarint(c.data, n)
		return n
	}
	n, size := binary.Uvarint(c.data)
	c.data, c.damaged = c.data[max(size, 0):], c.damaged || size <= 0
	return n
}

// length is number for a count of things that take a byte or more each.
func (c *coder) length(n int) int {
	coded := c.number(uint64(n))
	if c.decoding && (c.damaged || coded > uint64(len(c.data))) {
		c.damaged = true
		return 0
	}
	return int(coded)
}

func codeInt[T ~int | ~int8 | ~uint8 | ~int64](c *coder, value *T) {
	if n := c.number(uint64(*value)); c.decoding {
		*value = T(n)
	}
}

func (c *coder) float(value *float64) {
	if bits := c.number(math.Float64bits(*value)); c.decoding {
		*value = math.Float64frombits(bits)
	}
}

func (c *coder) flag(value *bool) {
	var n uint64
	if *value {
		n = 1
	}
	if n = c.number(n); c.decoding {
		*value = n == 1
	}
}

func (c *coder) text(value *string) {
	if n := c.length(len(*value)); c.decoding {
		*value, c.data = string(c.data[:n]), c.data[n:]
	} else {
		c.data = append(c.data, *value...)
	}
}

func codeList[T any](c *coder, list *[]T, codeItem func(*T)) {
	if n := c.length(len(*list)); c.decoding {
		if *list = nil; n > 0 {
			*list = make([]T, n)
		}
	}
	for i := range *list {
		codeItem(&(*list)[i])
	}
}
