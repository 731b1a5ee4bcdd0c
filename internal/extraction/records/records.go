// Package records reads and writes the records of an extraction file, whose layout is in
// docs/extraction.md. It knows nothing of package corpus, which imports it.
package records

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/seer-toolkit/seer/internal/bincode"
)

// Magic starts every extraction file. The format's version follows, and ends the line.
const (
	Magic   = "seer extraction "
	version = "1\n"
)

// maxRecord is in bytes. The largest record is the last, which has all the titles.
const maxRecord = 4 << 30

// ErrDamaged is the error for bytes that no Writer wrote.
var ErrDamaged = errors.New("the extraction is damaged; copy it, or extract, again")

// Header is the first record.
type Header struct {
	// Reviews is how many records of reviews follow.
	Reviews int `json:"reviews"`
	// Input is a corpus.Summary.
	Input json.RawMessage `json:"input"`
}

// Review is a corpus.Review with its raw text and its encoded mentions.
type Review struct {
	User, Item string
	Rating     float64
	Rated      bool
	Time       int64
	Split      uint8
	Text       string
	Mentions   []byte
}

func (r *Review) fields(c *bincode.Coder) {
	c.Text(&r.User)
	c.Text(&r.Item)
	c.Float(&r.Rating)
	c.Flag(&r.Rated)
	bincode.Int(c, &r.Time)
	bincode.Int(c, &r.Split)
	c.Text(&r.Text)
	c.Bytes(&r.Mentions)
}

// Writer writes a Header, its number of reviews and then the Findings.
type Writer struct {
	stream *zstd.Encoder
	buffer []byte
}

// NewWriter starts an extraction on w.
func NewWriter(w io.Writer, header Header) (*Writer, error) {
	if _, err := io.WriteString(w, Magic+version); err != nil {
		return nil, err
	}
	stream, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	writer := &Writer{stream: stream}
	return writer, writer.writeJSON(header)
}

// Write adds the next review.
func (w *Writer) Write(r *Review) error {
	w.buffer = bincode.Append(w.buffer[:0], r.fields)
	return w.write(w.buffer)
}

// Finish ends the file.
func (w *Writer) Finish(findings *Findings) error {
	if err := w.writeJSON(findings); err != nil {
		return err
	}
	return w.stream.Close()
}

func (w *Writer) writeJSON(value any) error {
	record, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return w.write(record)
}

func (w *Writer) write(record []byte) error {
	if _, err := w.stream.Write(binary.AppendUvarint(nil, uint64(len(record)))); err != nil {
		return err
	}
	_, err := w.stream.Write(record)
	return err
}

// Read calls yield with each review of the extraction in r. The checksum is at the
// end, so nothing that it yields may be used unless it returns no error.
func Read(r io.Reader, yield func(*Review) error) (header Header, findings *Findings, err error) {
	start := make([]byte, len(Magic+version))
	if _, err := io.ReadFull(r, start); err != nil {
		return header, nil, explain(err)
	}
	if string(start) != Magic+version {
		return header, nil, fmt.Errorf("this release reads only extractions of format 1, and the file starts with %q", start)
	}
	stream, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return header, nil, err
	}
	defer stream.Close()
	records, findings := &reader{stream: bufio.NewReader(stream)}, new(Findings)
	if err := records.next(func(record []byte) bool { return json.Unmarshal(record, &header) == nil }); err != nil {
		return header, nil, err
	}
	var review Review
	for range header.Reviews {
		if err := records.next(func(record []byte) bool { return bincode.Decode(record, review.fields) }); err != nil {
			return header, nil, err
		}
		if err := yield(&review); err != nil {
			return header, nil, err
		}
	}
	if err := records.next(func(record []byte) bool { return json.Unmarshal(record, findings) == nil }); err != nil {
		return header, nil, err
	}
	if _, err := records.stream.ReadByte(); err != io.EOF { //nolint:errorlint // a reader's end is io.EOF itself
		return header, nil, explain(err)
	}
	return header, findings, nil
}

type reader struct {
	stream *bufio.Reader
	record bytes.Buffer
}

// next hands the next record to decode, which reports whether it is well formed.
func (r *reader) next(decode func(record []byte) bool) error {
	size, err := binary.ReadUvarint(r.stream)
	if r.record.Reset(); err == nil && size <= maxRecord {
		_, err = io.CopyN(&r.record, r.stream, int64(size))
	}
	if err != nil || !decode(r.record.Bytes()) {
		return explain(err)
	}
	return nil
}

// explain returns the error for a failure to read, or if that is nil, for wrong content.
func explain(err error) error {
	switch {
	case err == nil:
		return ErrDamaged
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the extraction is cut short; copy it, or extract, again")
	}
	return fmt.Errorf("%w (%w)", ErrDamaged, err)
}
