package clean

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestText(t *testing.T) {
	for raw, want := range map[string]string{
		// Markup and escapes.
		`It is <B>not</B> <a href="/x?a=1">good</a><!-- ad -->.`:   "It is not good.",
		"<p>Light</p><ul><li>cheap</li></ul>":                      "\n\nLight\n\ncheap\n\n",
		"fine<script>if (a < b) go()</script> lid":                 "fine lid",
		"2 < 3, <grin> <jo@a.example> <a dollar or so> <b":         "2 < 3, <grin> <jo@a.example> <a dollar or so> <b",
		"isn&amp;#39;t &lt;i&gt;it&lt;/i&gt; tone&notes &notes;":   "isn't it tone&notes &notes;",
		"[[VIDEOID:ab]]like my [[ASIN:B01 Acme Lid]] [b]too[/b]":   "like my Acme Lid too",
		`One.\r\n\r\nIt doesn\'t \"fit\" \u2014 see C:\new and/or`: "One.\n\nIt doesn't \"fit\" — see C:\\new and/or",
		"no\u200bt\u00a0good\x00":                                  "not good",
		// Wrong decodings.
		"isnâ€™t cafÃ© ðŸ˜\u008d pâté":                           "isn’t café 😍 pâté",
		"isn t, DON?T, won\ufffdt, is'nt it, won T, can t-shirt": "isn't, DON'T, won't, isn't it, won T, can t-shirt",
		// Line breaks.
		"The lid\r\nnever closes.":                       "The lid never closes.",
		"I do not<br />\nlike the\nAcme lid":             "I do not like the Acme lid",
		"THE LID\nNEVER CLOSES.":                         "THE LID NEVER CLOSES.",
		"good lid<br>bad base.":                          "good lid\n\nbad base.",
		"good lid\nbad base\nlight":                      "good lid\n\nbad base\n\nlight",
		"Great kettle\nBoils fast.":                      "Great kettle\n\nBoils fast.",
		"Pros:\n- light\n- cheap.":                       "Pros:\n\n- light\n\n- cheap.",
		"Leaks: no\ngood lid":                            "Leaks: no\n\ngood lid",
		"I would not\n \n\nlike it":                      "I would not\n\nlike it",
		"Nobody would call\nAcme lids sturdy\nor light.": "Nobody would call Acme lids sturdy or light.",
	} {
		if got := Text(raw); got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestCleaningTwiceChangesNothing(t *testing.T) {
	pieces := []string{"isn", "t", "'nt", "not", "Lid", ".", " ", "\n", "\r", "<br>", "<p>", "<b>", "<", ">", "b", "&", "amp;", "lt;", `\`, "n", "â€™", "Ã", "\xff", "😬", "- "}
	rapid.Check(t, func(t *rapid.T) {
		once := Text(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), ""))
		if twice := Text(once); twice != once {
			t.Fatalf("%q became %q", once, twice)
		}
	})
}

func TestGarbled(t *testing.T) {
	for text, want := range map[string]bool{
		"caf\ufffd": true, "caf\xe9": true, "a â€ b": true, "it‚Äôs": true, "it\u0092s": true,
		"plain": false, "pâté, São Paulo, “naïve” 😍": false,
	} {
		if Garbled(text) != want {
			t.Errorf("Garbled(%q) is not %v", text, want)
		}
	}
}
