package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"os"
)

// spool keeps texts in a temporary file that has no name, so that it is gone
// however the process ends.
type spool struct {
	file   *os.File
	writer *bufio.Writer
	size   int64
}

// extent is where a spool has one text.
type extent struct {
	start  int64
	length int
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "seer-texts-")
	if err != nil {
		return nil, spoolError(err)
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, spoolError(errors.Join(err, file.Close()))
	}
	return &spool{file: file, writer: bufio.NewWriterSize(file, 256<<10)}, nil
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("keeping the reviews' text in a temporary file (TMPDIR says where): %w", err)
}

// add appends a text. A failure to write it comes out of flush.
func (s *spool) add(text string) extent {
	at := extent{s.size, len(text)}
	_, _ = s.writer.WriteString(text)
	s.size += int64(len(text))
	return at
}

func (s *spool) flush() error { return spoolError(s.writer.Flush()) }

// read returns a text that has been flushed, in buffer if it fits there.
func (s *spool) read(at extent, buffer []byte) ([]byte, error) {
	buffer = append(buffer[:0], make([]byte, at.length)...)
	_, err := s.file.ReadAt(buffer, at.start)
	return buffer, spoolError(err)
}
