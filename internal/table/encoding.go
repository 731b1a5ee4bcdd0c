package table

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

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
	if s.startsWith(zipMagic) {
		return s.fail(errors.New("this is a zip archive or a workbook, where text is needed; unpack it"))
	}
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
	if utf8.ValidString(text) && utf8.RuneCountInString(text) == len(text) {
		return 0 // ASCII, found the quick way
	}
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
