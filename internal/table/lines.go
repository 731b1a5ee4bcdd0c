package table

import (
	"bufio"
	"errors"
	"io"
	"strings"
)

// MaxLine is the most bytes that a line or a row may have.
const MaxLine = 16 << 20

// Lines calls yield with each line of the file at path that is not blank,
// without its line ending. An error from yield stops the reading, and comes back
// with the file and the line before it.
func Lines(path string, opts Options, yield func(line int, text string) error) error {
	r, err := Open(path, opts)
	if err != nil {
		return err
	}
	defer r.Close()
	return scan(r, Name(path), yield)
}

func scan(r io.Reader, name string, yield func(line int, text string) error) error {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, MaxLine)
	line := 1
	for ; scanner.Scan(); line++ {
		if text := scanner.Text(); strings.TrimSpace(text) != "" {
			if err := yield(line, text); err != nil {
				return &Error{name, line, err}
			}
		}
	}
	if err := scanner.Err(); err != nil {
		return &Error{name, line, errors.Join(err)}
	}
	return nil
}
