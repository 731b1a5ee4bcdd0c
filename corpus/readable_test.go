package corpus

import "testing"

func TestReadableKeepsSpansOnTheirWords(t *testing.T) {
	m := Mention{Text: "Tone &amp; &#34;finish&#34; are great", AspectSpan: Span{16, 22}, OpinionSpan: Span{32, 37}}.Readable()
	if m.Text != `Tone & "finish" are great` || m.AspectSpan.Of(m.Text) != "finish" || m.OpinionSpan.Of(m.Text) != "great" {
		t.Errorf("got %+v", m)
	}
}
