// Package table reads files as people save them: compressed or not, and as CSV,
// TSV, JSON or Parquet with columns found by name. Its errors give the file and
// the line.
package table

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	s, source := &stream{name: Name(path), opts: opts}, opts.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		source, s.file, s.closers = file, file, []io.Closer{file}
	} else if source == nil {
		source = os.Stdin
	}
	s.Reader = bufio.NewReaderSize(source, bufferSize)
	if err := s.unpack(); err != nil {
		return nil, errors.Join(s.fail(err), s.Close())
	}
	return s, nil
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
	case s.startsWith("PK\x03\x04"):
		return errors.New("this is a zip archive or a workbook; unpack it, or save it as CSV")
	case s.startsWith("BZh9"), s.startsWith("\xfd7zXZ"):
		return errors.New("this is compressed with bzip2 or xz, and only gzip and zstd are read; unpack it")
	default:
		return nil
	}
	s.Reader, s.file, s.closers = bufio.NewReaderSize(unpacked, bufferSize), nil, append(s.closers, unpacked)
	return nil
}

// CheckEncoding reports whether name will do for Options.Encoding.
func CheckEncoding(name string) error {
	_, err := findEncoding(name)
	return err
}

func findEncoding(name string) (encoding.Encoding, error) {
	// Python's spellings "latin-1" and "shift-jis" differ from WHATWG's in hyphens.
	for _, label := range []string{cmp.Or(name, "utf-8"), strings.ReplaceAll(name, "-", "")} {
		if e, err := htmlindex.Get(label); err == nil && e != encoding.Replacement {
			return e, nil
		}
	}
	return nil, fmt.Errorf("encoding %q is not one such as utf-8, windows-1252, utf-16le or shift_jis", name)
}

// decode makes s yield UTF-8 with no byte-order mark. It leaves invalid UTF-8 as
// it is, for checkText to find.
func (s *stream) decode() error {
	e, err := findEncoding(s.opts.Encoding)
	if err != nil {
		return err
	}
	if e == unicode.UTF8 {
		e = encoding.Nop
	}
	_, err = e.NewEncoder().String(string(utf8.RuneError))
	s.lossy = err != nil
	s.Reader = bufio.NewReaderSize(transform.NewReader(s.Reader, unicode.BOMOverride(e.NewDecoder())), bufferSize)
	return nil
}

// checkText reports whether text was made of bytes that are in the encoding.
func (s *stream) checkText(text string) error {
	if utf8.ValidString(text) {
		if s.lossy && strings.ContainsRune(text, utf8.RuneError) {
			return s.encodingError()
		}
		if s.utf8Score < decisiveScore {
			s.utf8Score += utf8Score(text)
		}
		return nil
	}
	// Another encoding would garble the rest of a file that is mostly UTF-8.
	if s.utf8Score += utf8Score(text); s.utf8Score > -decisiveScore && s.utf8Score+utf8Score(s.head(s.Buffered())) >= 0 {
		return errStrayBytes
	}
	return s.encodingError()
}

// decisiveScore is the utf8Score past which no more text is counted to tell UTF-8
// from another encoding.
const decisiveScore = 100

var errStrayBytes = errors.New("the line has bytes that are not UTF-8, although the rest of the file is; mend the line")

func utf8Score(text string) (lead int) {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(r)) {
			lead--
		} else if r >= utf8.RuneSelf {
			lead++
		}
	}
	return lead
}

func (s *stream) encodingError() error {
	return fmt.Errorf("%w %s text", ErrEncoding, cmp.Or(s.opts.Encoding, "UTF-8"))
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
