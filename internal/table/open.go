// Package table reads files as people save them: compressed or not, and as CSV,
// TSV, JSON, Parquet or xlsx, alone or in a folder or a zip archive, with columns
// found by name. Its errors give the file and the line.
package table

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/seer-toolkit/seer/internal/scratch"
)

// Options says how to read a file. The zero Options are the defaults.
type Options struct {
	// Stdin is what the path "-" reads; nil stands for os.Stdin.
	Stdin io.Reader
	// Encoding is the text's encoding by its WHATWG name, UTF-8 if empty. A
	// byte-order mark overrides it.
	Encoding string
	// MaxLine, unless 0, is the most bytes that Lines takes in a line.
	MaxLine int
	// Bad is given each *Error that concerns one row alone. Reading goes on if
	// it returns nil. Without it the first such error stops the reading.
	Bad func(error) error
	// BackslashEscapes reads \" and \\ in a quoted cell of a CSV file as " and \.
	BackslashEscapes bool
	// PythonDicts reads lines of Python's dicts as JSON. Without it they are refused.
	PythonDicts bool
	// ReadMagic, unless nil, reads a file that starts with Magic and so is no table. It is not given those in folders.
	Magic     string
	ReadMagic func(io.Reader) error

	inFolder bool // the file is one of a folder's, or of a zip archive's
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

// ErrEncoding is the cause of an error about bytes that are not in the encoding.
var ErrEncoding = errors.New("bytes that are not")

const (
	bufferSize = 64 << 10
	zipMagic   = "PK\x03\x04"
	gzipMagic  = "\x1f\x8b"
	zstdMagic  = "\x28\xb5\x2f\xfd"
	pzstdMagic = "\x50\x2a\x4d\x18" // the skippable frame that parallel zstd puts first
	// A tar archive has its mark after the name and the numbers of its first file.
	tarMagic, tarMagicEnd = "\x00ustar", 262
)

// stream is an open file with its compression undone.
type stream struct {
	*bufio.Reader
	name    string
	opts    Options
	file    *os.File // nil unless the stream is a file's own bytes
	closers []io.Closer
	// lossy is set where the decoder turns bytes that it does not know into
	// U+FFFD, and nothing else into it.
	lossy bool
	// utf8Score is the count of multi-byte UTF-8 characters less that of invalid bytes,
	// in the text that has been checked.
	utf8Score int
}

// Open returns the text of the file at path, or of standard input for "-", with
// gzip or zstd undone and no byte-order mark.
func Open(path string, opts Options) (io.ReadCloser, error) {
	s, err := open(path, opts)
	if err != nil {
		return nil, err
	}
	if err := s.decode(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func open(path string, opts Options) (*stream, error) {
	if path == "-" {
		return newStream(Name(path), cmp.Or[io.Reader](opts.Stdin, os.Stdin), opts)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return newStream(path, file, opts, file)
}

// newStream starts to read source. The stream's Close calls the closers, as does a failure.
func newStream(name string, source io.Reader, opts Options, closers ...io.Closer) (*stream, error) {
	s := &stream{Reader: bufio.NewReaderSize(source, bufferSize), name: name, opts: opts, closers: closers}
	s.file, _ = source.(*os.File)
	if err := s.unpack(); err != nil {
		return nil, errors.Join(s.fail(err), s.Close())
	}
	return s, nil
}

// randomAccess returns all of the stream's bytes, for formats that are read from
// their end. It first copies a pipe, or what was compressed, to a temporary file.
func (s *stream) randomAccess() (*io.SectionReader, error) {
	if s.file != nil {
		if size, err := s.file.Seek(0, io.SeekEnd); err == nil {
			return io.NewSectionReader(s.file, 0, size), nil
		}
	}
	file, err := scratch.File()
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, file)
	size, err := io.Copy(file, s.Reader)
	return io.NewSectionReader(file, 0, size), err
}

// recoverPanic runs a call into a format's library, which may panic on a damaged file.
func (s *stream) recoverPanic(format string, call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = fmt.Errorf("%s: cannot be read as %s: %w", s.name, format, err)
		}
	}()
	return call()
}

func (s *stream) unpack() error {
	var unpacked io.ReadCloser
	switch {
	case s.startsWith(gzipMagic):
		r, err := gzip.NewReader(s.Reader)
		if err != nil {
			return err
		}
		unpacked = r
	case s.startsWith(zstdMagic), s.startsWith(pzstdMagic):
		r, err := zstd.NewReader(s.Reader, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		unpacked = r.IOReadCloser()
	case s.startsWith("\xd0\xcf\x11\xe0"):
		return errors.New("this is an old Excel workbook, or one with a password; save it as xlsx or CSV")
	case s.startsWith("BZh9"), s.startsWith("\xfd7zXZ"):
		return errors.New("this is compressed with bzip2 or xz, and only gzip and zstd are read; unpack it")
	default:
		return nil
	}
	s.Reader, s.file, s.closers = bufio.NewReaderSize(unpacked, bufferSize), nil, append(s.closers, unpacked)
	return nil
}

// head returns up to n of the coming bytes without using them up.
func (s *stream) head(n int) string {
	head, _ := s.Peek(n) // a read that failed fails again when the bytes are used
	return string(head)
}

func (s *stream) startsWith(magic string) bool { return s.head(len(magic)) == magic }

// fail returns an error about the whole file.
func (s *stream) fail(err error) error { return fmt.Errorf("%s: %w", s.name, explainTruncation(err)) }

// failAt returns an error at a line, after which the file cannot be read on.
func (s *stream) failAt(line int, err error) error {
	return &Error{s.name, line, explainTruncation(err)}
}

func explainTruncation(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the file is cut short: %w", err)
	}
	return err
}

// handleRowError passes a row's error, if any, to Options.Bad. It returns nil if
// the reading goes on.
func (s *stream) handleRowError(line int, err error) error {
	if err == nil {
		return nil
	}
	if err = (&Error{s.name, line, err}); s.opts.Bad != nil {
		return s.opts.Bad(err)
	}
	return err
}

func (s *stream) Close() (err error) {
	for _, c := range s.closers {
		err = errors.Join(err, c.Close())
	}
	return err
}
