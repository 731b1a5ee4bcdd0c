package corpus

import (
	"bufio"
	"fmt"
	"os"
	"slices"

	"github.com/seer-toolkit/seer/internal/scratch"
)

const spoolBuffer = 256 << 10

// spool keeps the reviews' texts in a temporary file, since they are most of a corpus's size.
type spool struct {
	file   *os.File
	writer *bufio.Writer
	size   int64
}

// extent is the byte range of one text in a spool.
type extent struct {
	start  int64
	length int
}

func newSpool() (*spool, error) {
	file, err := scratch.File()
	if err != nil {
		return nil, spoolError(err)
	}
	return &spool{file: file, writer: bufio.NewWriterSize(file, spoolBuffer)}, nil
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("keeping the reviews' text in a temporary file (TMPDIR says where): %w", err)
}

// add appends a text. A failure to write it is reported by flush.
func (s *spool) add(text string) extent {
	at := extent{s.size, len(text)}
	_, _ = s.writer.WriteString(text)
	s.size += int64(len(text))
	return at
}

func (s *spool) flush() error { return spoolError(s.writer.Flush()) }

// read returns a text that has been flushed, in buffer if it fits there.
func (s *spool) read(at extent, buffer []byte) ([]byte, error) {
	buffer = slices.Grow(buffer[:0], at.length)[:at.length]
	_, err := s.file.ReadAt(buffer, at.start)
	return buffer, spoolError(err)
}
