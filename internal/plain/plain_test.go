package plain

import "testing"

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
