package jsonl

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestWriteEscapesEveryControl(t *testing.T) {
	const text = "<é’\x1b\x7f\u009b2J\\\u202e!"
	var out strings.Builder
	if err := Write(&out, text); err != nil {
		t.Fatal(err)
	}
	if want := `"<é’\u001b\u007f\u009b2J\\\u202e!"` + "\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
	var back string
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil || back != text {
		t.Errorf("it reads back as %q, %v", back, err)
	}
}
