package jsonl

import (
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	"github.com/seer-toolkit/seer/internal/plain"
)

// Write writes value as one line of JSON that is safe to show on a terminal.
func Write(w io.Writer, value any) error {
	encoder := json.NewEncoder(escaper{w})
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// escaper escapes the controls that encoding/json leaves as they are: those from
// U+007F on. An Encoder hands it a whole value at a time.
type escaper struct{ w io.Writer }

func (e escaper) Write(text []byte) (int, error) {
	var escaped []byte
	rest := text
	for at := firstControl(rest); at >= 0; at = firstControl(rest) {
		r, size := utf8.DecodeRune(rest[at:])
		escaped, rest = fmt.Appendf(escaped, `%s\u%04x`, rest[:at], r), rest[at+size:]
	}
	if escaped != nil {
		rest = append(escaped, rest...)
	}
	if _, err := e.w.Write(rest); err != nil {
		return 0, err
	}
	return len(text), nil
}

func firstControl(text []byte) int {
	for i, b := range text {
		if b >= unicode.MaxASCII {
			if r, _ := utf8.DecodeRune(text[i:]); plain.IsControl(r) {
				return i
			}
		}
	}
	return -1
}
