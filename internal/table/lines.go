package table

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// MaxLine is the most bytes that a line or a row may have.
const MaxLine = 16 << 20

// ErrTooLong is the cause of an error about a row that is past the limit.
var ErrTooLong = errors.New("the row is longer than the limit")

// tooLong returns errTooLong with a limit in bytes.
func tooLong(limit int) error { return fmt.Errorf("%w of %d MiB", ErrTooLong, limit>>20) }

// Lines calls yield with each line of the file at path that is not blank,
// without its line ending. An error from yield stops the reading, and comes back
// with the file and the line before it.
func Lines(path string, opts Options, yield func(line int, text string) error) error {
	s, err := open(path, opts)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.decode(); err != nil {
		return err
	}
	lines := newLineReader(s)
	for l, ok := lines.nextNonBlank(); ok; l, ok = lines.nextNonBlank() {
		if l.fault == nil {
			l.fault = yield(l.number, l.content())
		}
		if err := s.handleRowError(l.number, l.fault); err != nil {
			return err
		}
	}
	return lines.err
}

// line is one line of a file.
type line struct {
	number int
	text   string // with its line ending
	fault  error  // why the text cannot be used
	row    int    // its place among the rows, from 1, where several may share a line
}

// locate adds the row's number to an error, where several rows may share a line.
func (l line) locate(err error) error {
	if err == nil || l.row == 0 {
		return err
	}
	return fmt.Errorf("row %d: %w", l.row, err)
}

func (l line) content() string { return strings.TrimRight(l.text, "\r\n") }

// lineReader cuts a stream into lines, and takes back lines that were read ahead.
type lineReader struct {
	s                *stream
	end              byte
	longest          int
	count            int
	ahead            []line // the next line is the last
	skippingLongLine bool   // the rest of a line that was too long is still to come
	err              error  // why the lines stopped, unless the file was at its end
}

func newLineReader(s *stream) *lineReader {
	r, head := &lineReader{s: s, end: '\n', longest: cmp.Or(s.opts.MaxLine, MaxLine)}, ""
	// The writer of a pipe may await an answer, so nothing past a line feed is waited for.
	for !strings.Contains(head, "\n") && len(s.head(len(head)+1)) > len(head) {
		head = s.head(s.Buffered())
	}
	if at := strings.IndexAny(head, "\r\n"); at >= 0 && !strings.HasPrefix(strings.TrimLeft(head[at:], "\r"), "\n") {
		r.end = '\r'
	}
	return r
}

func (r *lineReader) unread(lines []line) {
	for _, l := range slices.Backward(lines) {
		r.ahead = append(r.ahead, l)
	}
}

func (r *lineReader) next() (line, bool) {
	if n := len(r.ahead) - 1; n >= 0 {
		l := r.ahead[n]
		r.ahead = r.ahead[:n]
		return l, true
	}
	var text strings.Builder
	for r.err == nil {
		part, err := r.s.ReadSlice(r.end)
		unfinished := errors.Is(err, bufio.ErrBufferFull)
		switch {
		case err != nil && !unfinished && !errors.Is(err, io.EOF):
			r.err = r.s.failAt(r.count+1, err)
		case r.skippingLongLine:
			r.skippingLongLine = unfinished
		case text.Len()+len(part) > r.longest:
			r.count, r.skippingLongLine = r.count+1, unfinished
			return line{number: r.count, fault: tooLong(r.longest)}, true
		case unfinished:
			text.Write(part)
		case text.Len()+len(part) == 0:
			return line{}, false
		default:
			text.Write(part)
			r.count++
			return line{number: r.count, text: text.String(), fault: r.s.checkText(text.String())}, true
		}
	}
	return line{}, false
}

// nextNonBlank returns the next line that is not blank.
func (r *lineReader) nextNonBlank() (line, bool) {
	for {
		if l, ok := r.next(); !ok || l.fault != nil || strings.TrimSpace(l.text) != "" {
			return l, ok
		}
	}
}

// peek returns up to n of the coming lines that are not blank, and leaves them
// to be read. It stops early where they are long.
func (r *lineReader) peek(n int) (filled []line) {
	var all []line
	for size := 0; len(filled) < n && size < MaxLine; {
		l, ok := r.next()
		if !ok {
			break
		}
		all, size = append(all, l), size+len(l.text)
		if l.fault != nil || strings.TrimSpace(l.text) != "" {
			filled = append(filled, l)
		}
		if errors.Is(l.fault, ErrTooLong) {
			break
		}
	}
	r.unread(all)
	return filled
}
