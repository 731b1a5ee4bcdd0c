package scratch

import (
	"bufio"
	"fmt"
	"os"
	"slices"
)

const spoolBuffer = 256 << 10

// Spool keeps byte strings in a temporary file, in place of memory. One goroutine adds
// them, and after Flush any number can read them. It must be closed.
type Spool struct {
	contents string // what they are, for errors
	file     *os.File
	writer   *bufio.Writer
	size     int64
}

// Extent is a byte range of a Spool.
type Extent struct {
	Start  int64
	Length int
}

// NewSpool returns an empty Spool. Its errors say that it was keeping contents, such as "the reviews' text".
func NewSpool(contents string) (*Spool, error) {
	file, err := File()
	s := &Spool{contents: contents, file: file, writer: bufio.NewWriterSize(file, spoolBuffer)}
	if err != nil {
		return nil, s.wrap(err)
	}
	return s, nil
}

func (s *Spool) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("keeping %s in a temporary file (TMPDIR says where): %w", s.contents, err)
}

// Add appends data. A failure to write it is reported by Err and Flush.
func (s *Spool) Add(data []byte) Extent {
	_, _ = s.writer.Write(data)
	return s.grow(len(data))
}

// AddString is Add for a text.
func (s *Spool) AddString(text string) Extent {
	_, _ = s.writer.WriteString(text)
	return s.grow(len(text))
}

func (s *Spool) grow(length int) Extent {
	s.size += int64(length)
	return Extent{s.size - int64(length), length}
}

// Size returns how many bytes have been added.
func (s *Spool) Size() int64 { return s.size }

// Err returns the first failure to write.
func (s *Spool) Err() error {
	_, err := s.writer.Write(nil)
	return s.wrap(err)
}

// Flush makes all that was added readable.
func (s *Spool) Flush() error { return s.wrap(s.writer.Flush()) }

// Read returns bytes that have been flushed, in buffer if they fit there.
func (s *Spool) Read(at Extent, buffer []byte) ([]byte, error) {
	buffer = slices.Grow(buffer[:0], at.Length)[:at.Length]
	_, err := s.file.ReadAt(buffer, at.Start)
	return buffer, s.wrap(err)
}

// Close frees the file.
func (s *Spool) Close() error { return s.file.Close() }
