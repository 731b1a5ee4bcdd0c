package extractor

import (
	"errors"

	"github.com/seer-toolkit/seer/internal/bincode"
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
	return bincode.Append(make([]byte, 0, 2*size), s.fields), nil
}

// UnmarshalBinary undoes MarshalBinary.
func (s *Shard) UnmarshalBinary(data []byte) error {
	if !bincode.Decode(data, s.fields) {
		return errors.New("the parsed reviews are damaged")
	}
	return nil
}

func (s *Shard) fields(c *bincode.Coder) { bincode.List(c, (*[]Parsed)(s), coder{c}.parsed) }

// coder lists the fields of each part of a shard.
type coder struct{ *bincode.Coder }

func (c coder) parsed(p *Parsed) {
	c.Text(&p.User)
	c.Text(&p.Item)
	c.Float(&p.Rating)
	c.Flag(&p.Rated)
	bincode.Int(c.Coder, &p.Time)
	bincode.Int(c.Coder, &p.Split)
	c.Text(&p.Text)
	bincode.List(c.Coder, &p.Candidates, c.candidate)
	bincode.List(c.Coder, &p.Sentences, c.span)
	c.Flag(&p.NotEnglish)
	bincode.Int(c.Coder, &p.Garbled)
	c.Text(&p.Title.Head)
	bincode.List(c.Coder, &p.Title.Words, c.Text)
	bincode.List(c.Coder, &p.AfterThis, c.Text)
}

func (c coder) candidate(v *parse.Candidate) {
	c.span(&v.Sentence)
	bincode.List(c.Coder, &v.Readings, c.reading)
	c.words(&v.Opinion)
	c.Text(&v.Base)
	bincode.Int(c.Coder, &v.Polarity)
	c.Flag(&v.Relative)
	c.Flag(&v.Attributive)
	c.Flag(&v.Negated)
	bincode.Int(c.Coder, &v.Certainty)
}

func (c coder) reading(r *parse.Reading) {
	bincode.List(c.Coder, &r.Aspect, c.words)
	c.words(&r.Opinion)
}

func (c coder) words(w *parse.Words) {
	c.Text(&w.Name)
	c.span(&w.Span)
}

func (c coder) span(s *english.Span) {
	bincode.Int(c.Coder, &s.Start)
	bincode.Int(c.Coder, &s.End)
}
