// Package table reads files as people save them: compressed or not, in any
// encoding, and as CSV, TSV, JSON or Parquet with columns found by name. Its
// errors give the file and the line.
package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Options says how to read a file. The zero Options are the defaults.
type Options struct {
	// Stdin is what the path "-" reads; nil stands for os.Stdin.
	Stdin io.Reader
}

// Name returns what messages call the file at path.
func Name(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

// Error is a fault at one place in a file.
type Error struct {
	File string
	// Line counts from 1. In a Parquet file it counts rows.
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

const bufferSize = 64 << 10

// stream is an open file with its compression undone.
type stream struct {
	*bufio.Reader
	name    string
	closers []io.Closer
}

func (s *stream) Close() (err error) {
	for _, c := range s.closers {
		err = errors.Join(err, c.Close())
	}
	return err
}

func (s *stream) startsWith(magic string) bool {
	head, _ := s.Peek(len(magic)) // a failed read fails again later
	return bytes.Equal(head, []byte(magic))
}

func open(path string, opts Options) (*stream, error) {
	s, source := &stream{name: Name(path)}, opts.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		source, s.closers = file, []io.Closer{file}
	} else if source == nil {
		source = os.Stdin
	}
	s.Reader = bufio.NewReaderSize(source, bufferSize)
	if err := s.unpack(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", s.name, err), s.Close())
	}
	return s, nil
}

func (s *stream) unpack() error {
	switch {
	case s.startsWith("\x1f\x8b"):
		r, err := gzip.NewReader(s.Reader)
		if err != nil {
			return err
		}
		s.Reader = bufio.NewReaderSize(r, bufferSize)
	case s.startsWith("\x28\xb5\x2f\xfd"):
		r, err := zstd.NewReader(s.Reader, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		s.Reader, s.closers = bufio.NewReaderSize(r, bufferSize), append(s.closers, r.IOReadCloser())
	}
	return nil
}

// decode makes s yield UTF-8 with no byte-order mark.
func (s *stream) decode() {
	s.Reader = bufio.NewReaderSize(transform.NewReader(s.Reader, unicode.BOMOverride(transform.Nop)), bufferSize)
}

// Open returns the text of the file at path, or of standard input for "-", with
// gzip or zstd undone and no byte-order mark.
func Open(path string, opts Options) (io.ReadCloser, error) {
	s, err := open(path, opts)
	if err != nil {
		return nil, err
	}
	s.decode()
	return s, nil
}
