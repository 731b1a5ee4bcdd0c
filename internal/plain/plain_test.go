package plain

import (
	"strings"
	"testing"
)

func TestTextStaysText(t *testing.T) {
	if got, want := Line("é\tb\r\n\x1b]0;x\a\u009b\u202e"), "é b  \ufffd]0;x\ufffd\ufffd\ufffd"; got != want {
		t.Errorf("Line gave %q, want %q", got, want)
	}
	for text, want := range map[string]string{"": "", "tone": "tone", "=1+1": "'=1+1", "@sum": "'@sum", "-x": "'-x", "a=b": "a=b"} {
		if got := Cell(text); got != want {
			t.Errorf("Cell(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLinesTakesTextInAnyPieces(t *testing.T) {
	var out strings.Builder
	w := Lines(&out)
	for _, b := range []byte("é\x1b[2J\n\u202e’\n") {
		if _, err := w.Write([]byte{b}); err != nil {
			t.Fatal(err)
		}
	}
	if want := "é\ufffd[2J\n\ufffd’\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
